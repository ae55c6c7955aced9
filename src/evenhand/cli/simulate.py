"""``evenhand simulate``: how people respond to a rule, how a rule shapes its own data, and two lessons."""

from typing import Any

from cyclopts import App

from evenhand import simulation
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.spelling import flag

app = App(name="simulate", help="Simulate how people respond to a rule.")


@app.command
@flags(simulation.STRATEGIC)
def strategic(file: str | None = None, /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Find who would game a threshold, what that costs whom, and what would help.

    Example: `evenhand simulate strategic scores.csv --group sex --score score --outcome repaid --approve-at 0.6
    --budget F=0.03 --budget M=0.15`

    Parameters
    ----------
    file
        A table of people's scores before any gaming. Without one, a made-up example is used.
    """
    output.check(input_paths(file) if file else [])
    for name in given.keys() & {"features", "budget", "cost", "subsidy", "feature_cost"}:
        given[name] = _named(given[name], flag(name))
    output.show(simulation.simulate_strategic(file, **given))


@app.command
@flags(simulation.FEEDBACK)
def feedback(*, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Send patrols by the records, and watch the records drift from the truth.

    Example: `evenhand simulate feedback --records 7,5 --true-rates 2,4`
    """
    output.check([])
    output.show(simulation.simulate_feedback(**given))


@app.command
@flags(simulation.LOTTERY)
def lottery(*, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Close a made-up loan model's gap by lot, and see what that costs.

    Example: `evenhand simulate lottery --chance 0.6`
    """
    output.check([])
    output.show(simulation.simulate_lottery(**given))


@app.command
@flags(simulation.BISECTION)
def bisection(*, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Find where to cut a cake by halving, and show each step.

    Example: `evenhand simulate bisection --worths 1,3 --steps 8`
    """
    output.check([])
    output.show(simulation.simulate_bisection(**given))


def _named(words: tuple[str, ...], flag: str) -> dict[str | None, str] | None:
    """NAME=NUMBER words as a mapping, in which a bare number has the name None."""
    values: dict[str | None, str] = {}
    for word in words:
        # "A=1,B=2" is two values, but a name may hold a comma or an equals sign.
        pieces = word.split(",")
        for piece in pieces if all("=" in piece for piece in pieces) else [word]:
            name, _, value = piece.rpartition("=")
            if (name or None) in values:
                raise InputError(
                    msg("{flag} is given twice for {name:q}. Keep one.", flag=flag, name=name)
                    if name
                    else msg("{flag} takes only one bare number. Write the others as NAME=NUMBER.", flag=flag)
                )
            values[name or None] = value
    return values or None
