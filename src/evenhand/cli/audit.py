"""``evenhand audit``."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.cli.progress import progress_bar
from evenhand.cli.table_options import DEFAULT_DECISIONS, DEFAULT_READING, Decisions, Reading, Repeated, input_paths
from evenhand.files import PathLike, write_text

_GATE_STATUS = {None: Exit.DONE, "passed": Exit.DONE, "failed": Exit.VIOLATED, "unsettled": Exit.UNSETTLED}


@Parameter(name="*", group="Verdicts")
@dataclass(frozen=True, kw_only=True)
class Verdicts:
    """How the groups are judged.

    Parameters
    ----------
    tolerance
        The widest gap between two groups that counts as none. Default 0.05, which is five percentage points.
    confidence
        The confidence of every interval. Default 0.95.
    min_group
        Leave groups of fewer people out of the criteria. They are still shown. Default 1.
    reference
        COL=VALUE: the group that impact ratios are taken against. By default, the most favoured.
    require
        A criterion that must be met in every breakdown: exit 1 if violated, 3 if not settled. Repeatable.
    control
        Also compare the groups within each value of this column, such as department. Repeatable.
    population
        COL=GROUP:SIZE,... or COL=FILE: compare each group's share of the table with its share of a population.
    outcome_words
        Two phrases for the findings, such as "repaid" "did not repay".
    """

    tolerance: float | None = None
    confidence: float | None = None
    min_group: int | None = None
    reference: Repeated = ()
    require: Repeated = ()
    control: Repeated = ()
    population: Repeated = ()
    outcome_words: tuple[str, str] | None = None

    def options(self) -> dict[str, Any]:
        """The flags that were given, as keyword arguments."""
        return {name: value for name, value in asdict(self).items() if value not in (None, ())}


DEFAULT_VERDICTS = Verdicts()


@Parameter(name="*", group="Governance")
@dataclass(frozen=True, kw_only=True)
class Governing:
    """What a report for others needs.

    Parameters
    ----------
    profile
        Add a legal profile: ll144, eu-ai-act, gdpr, kvkk or oecd. Repeatable.
    exclude_rare
        With --profile ll144, leave categories under 2% of the people out of the ratios.
    suppress
        For publishing: withhold every count below this, such as 10, and whatever would give one back.
    """

    profile: Repeated = ()
    exclude_rare: bool = False
    suppress: int | None = None

    def options(self) -> dict[str, Any]:
        """The flags that were given, as keyword arguments."""
        given = {"profile": self.profile or None, "exclude_rare": self.exclude_rare or None, "suppress": self.suppress}
        return {name: value for name, value in given.items() if value is not None}


DEFAULT_GOVERNING = Governing()


def audit(
    *files: Annotated[str, Parameter(allow_leading_hyphen=False)],
    decisions: Decisions = DEFAULT_DECISIONS,
    verdicts: Verdicts = DEFAULT_VERDICTS,
    plan: Annotated[Path | None, Parameter(group="Governance")] = None,
    governing: Governing = DEFAULT_GOVERNING,
    reading: Reading = DEFAULT_READING,
    output: Output = DEFAULT_OUTPUT,
    model_card: Annotated[Path | None, Parameter(group="Output")] = None,
    dataset_card: Annotated[Path | None, Parameter(group="Output")] = None,
) -> Exit:
    """Audit a table of yes/no decisions.

    Name the groups with --group, and the decision with --approved, --flagged, or --score and a threshold.
    Or give --plan, which names them all.

    Parameters
    ----------
    files
        CSV, xlsx, Parquet or JSON Lines files, read as one table; a saved count table; or - for standard input.
    plan
        Run this audit plan, and gate on its criteria. Files and flags beside it replace its own. See evenhand init.
    model_card
        Write a model card to this Markdown file.
    dataset_card
        Write a dataset card to this Markdown file.
    """
    from evenhand import governance
    from evenhand.auditing import population_files

    inputs: list[PathLike] = [*input_paths(files), *population_files(verdicts.population)]
    if plan:
        inputs += governance.read_plan(plan).inputs
    output.check(inputs, model_card, dataset_card)
    options: dict[str, Any] = {**decisions.options(reading), **verdicts.options(), **governing.options()}
    t = output.translator
    with progress_bar(t("Reading")) as progress:
        result = governance.audit(list(files) or None, plan=plan, progress=progress, **options)
    if model_card or dataset_card:
        from evenhand.reports import cards

        for path, card in ((model_card, cards.model_card), (dataset_card, cards.dataset_card)):
            if path:
                write_text(path, card(result, output.lang))
    output.show(result, model_card, dataset_card)
    return _GATE_STATUS[result.gate]
