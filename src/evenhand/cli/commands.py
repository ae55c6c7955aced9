"""The list of commands, and the running of one."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from cyclopts import App, CycloptsError, Group, Parameter

from evenhand._version import __version__
from evenhand.cli import ends, progress
from evenhand.cli.output import Exit
from evenhand.errors import InputError

# By job: the name, "module:function or App", and the line that the help shows.
JOBS = {
    "Audit": (
        ("demo", "demo:demo", "Audit a real example and write its report."),
        ("audit", "audit:audit", "Audit a table of yes/no decisions."),
        ("amounts", "kinds:amounts", "Audit amounts, such as pay, prices or a model's predictions."),
        ("classes", "kinds:classes", "Audit a decision with more than two values, or a classifier."),
        ("ranking", "kinds:ranking", "Audit rankings, such as search results or shortlists."),
        ("funnel", "kinds:funnel", "Audit several stages, and see where a gap arises."),
        ("twins", "models:twins", "Write twin rows that differ in one thing, to test a system with."),
        ("pairs", "models:pairs", "Audit the answers given to twins."),
        ("counts", "counts:app", "Save and merge count tables, to pool evidence or audit later."),
        ("serve", "serve:serve", "Open the web app on this machine."),
    ),
    "Explain": (
        ("thresholds", "thresholds:thresholds", "Show every rate and criterion across all thresholds."),
        ("proxies", "proxies:proxies", "Find the columns that stand in for a protected attribute."),
        ("subgroups", "subgroups:subgroups", "Search for hidden subgroups that are treated worst."),
        ("similar", "similar:similar", "Check that similar people get similar scores."),
        ("labels", "labels:labels", "Check a label against a second measure of what was meant."),
    ),
    "Mend": (
        ("mitigate", "mitigate:app", "Mend a gap: fit and apply a policy, or reweigh training data."),
        ("alternatives", "alternatives:alternatives", "Search for a less discriminatory model."),
        ("compare", "models:compare", "Compare two versions of a model on the same people."),
    ),
    "Govern": (
        ("init", "init:init", "Look at a table and write an audit plan to fill in."),
        ("monitor", "monitor:monitor", "Follow decisions over time and raise alarms."),
        ("reasons", "reasons:reasons", "Give the principal reasons for one person's refusal."),
        ("notices", "reasons:notices", "Write a notice of reasons for everybody who is refused."),
    ),
    "Divide": (
        ("assign", "assign:assign", "Assign places from ranked choices."),
        ("divide", "divide:divide", "Divide indivisible goods, with proof."),
        ("rent", "rent:rent", "Give everybody a room, and split the rent without envy."),
        ("chores", "chores:chores", "Share chores or shifts, so that the heaviest burden is light."),
        ("forms", "forms:forms", "Write a blank form for each person, to collect values in private."),
        ("cake", "cake:cake", "Divide a resource on a line, such as hours or land."),
    ),
    "Teach": (
        ("simulate", "simulate:app", "Simulate how people respond to a rule."),
        ("play", "play:play", "Play the picking game."),
    ),
}
COMMANDS = tuple(command for commands in JOBS.values() for command in commands)


def _default_text(default: object) -> str | None:
    """Only a default that is worth reading: a switch is plainly off, and a list plainly empty."""
    return None if default is None or default is False or default == () else str(default)


def application() -> App:
    app = App(
        name="evenhand",
        help="Is this decision system fair, and how do we divide this fairly?",
        version=__version__,
        default_parameter=Parameter(negative=(), json_list=False, json_dict=False, show_default=_default_text),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for place, (job, commands) in enumerate(JOBS.items()):
        group = Group(job, sort_key=place)
        for order, (name, target, summary) in enumerate(commands):
            app.command(f"evenhand.cli.{target}", name=name, help=summary, group=group, sort_key=order)
    about = Group("About", sort_key=len(JOBS))
    app["--help"].group = app["--version"].group = about
    return app


def run_command(arguments: Sequence[str] | None) -> int:
    """With no ``arguments``, the command is the whole process."""
    tokens = list(sys.argv[1:] if arguments is None else arguments)
    cancellation = ends.Cancellation()
    try:
        if arguments is None:
            cancellation.listen()
        status = _run(tokens)
    except BaseException as error:
        # Also where telling of the mishap fails in its turn.
        status = int(Exit.CRASHED)
        with suppress(Exception):
            status = cancellation.status or ends.mishap(error, tokens)
    if arguments is None:
        ends.drop_unwritten()
        ends.leave_solver(int(cancellation.status or status))
    return int(cancellation.status or status)


def _run(tokens: Sequence[str]) -> int:
    try:
        try:
            status = application()(tokens, exit_on_error=False, print_error=False)
        finally:
            progress.stop()
        sys.stdout.flush()
        return int(status or Exit.DONE)
    except CycloptsError as error:
        from evenhand.cli.usage import explain

        return ends.refuse(explain(error), tokens)
    except InputError as error:
        return ends.refuse(error.message, tokens)
