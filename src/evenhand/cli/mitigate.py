"""``evenhand mitigate``: fit, apply and show a policy on scores."""

from pathlib import Path
from typing import Any

from cyclopts import App

from evenhand import mitigation
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.cli.progress import reading
from evenhand.cli.rebalance import resample, reweigh
from evenhand.files import POLICY

app = App(name="mitigate", help="Mend a gap: fit and apply a policy, or reweigh training data.")


@app.command(sort_key=0)
@flags(mitigation.FIT_POLICY)
def fit(files: list[str], /, *, out: Path | None = None, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Find the cheapest rule for each group that meets a criterion.

    The threshold of --approve-at or --flag-at is today's rule, which the policy is compared with. Use rows that the
    model behind the scores was not trained on.

    Parameters
    ----------
    files
        Tables with a group, a score and an outcome for each person.
    """
    output.check(input_paths(files), (out, POLICY))
    result = reading(mitigation.fit_policy, files, **given)
    if out:
        result.policy.save(out)
    output.show(result, out)


@app.command(sort_key=1)
@flags(mitigation.APPLY_POLICY)
def apply(policy: Path, files: list[str], /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Decide each person's case by a policy.

    Parameters
    ----------
    policy
        The file that fit wrote.
    files
        Tables with the policy's group and score columns.
    """
    output.check([policy, *input_paths(files)], (given["out"], None))
    result = reading(mitigation.apply_policy, mitigation.Policy.load(policy), files, **given)
    output.show(result, given["out"])


@app.command(sort_key=2)
def show(policy: Path, /, *, output: Output = DEFAULT_OUTPUT) -> None:
    """Put a saved policy into words.

    Parameters
    ----------
    policy
        The file that fit wrote.
    """
    output.check([policy])
    output.show(mitigation.Policy.load(policy))


app.command(reweigh, sort_key=3)
app.command(resample, sort_key=4)
