"""The help names every flag."""

import pytest

from evenhand.goods._options import DIVIDE, FORMS, RENT


@pytest.mark.parametrize(("command", "options"), [("divide", DIVIDE), ("rent", RENT), ("forms", FORMS)])
def test_the_help_lists_every_flag(run, command, options):
    panels = run(command, "--help").out.partition("╭")[2].split()
    assert [option.flag for option in options if option.only != "python" and option.flag not in panels] == []
