"""A pipe can be read only once."""

import os
from pathlib import Path

import pytest

from evenhand import rent


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="This system gives pipes no names.")
@pytest.mark.parametrize("named", [str, Path])
def test_budgets_from_a_pipe_limit_the_rent(named):
    values = {"Ann": {"Attic": 700, "Cellar": 300}, "Bo": {"Attic": 500, "Cellar": 500}}
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb"):
        with os.fdopen(writer, "w") as pipe:
            pipe.write("Tenant,Budget\nAnn,550\n")
        piped = rent(values, rent=1000, budgets=named(f"/dev/fd/{reader}"))
    assert piped.to_dict() == rent(values, rent=1000, budgets={"Ann": 550}).to_dict()
    assert piped.to_dict() != rent(values, rent=1000).to_dict()
