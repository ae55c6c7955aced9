"""``evenhand simulate``: how people respond to a rule, how a rule shapes its own data, and two lessons."""

from typing import Any

from cyclopts import App

from evenhand import simulation
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output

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
