"""What the audit would say at another threshold. It needs only the counts, so the file is not read again."""

from dataclasses import dataclass
from fractions import Fraction

from evenhand.auditing import Audit, RateName, worst
from evenhand.explaining import AtThreshold, Sweep, SweptBreakdown, sweep
from evenhand.i18n import Message, Translator
from evenhand.reports import words
from evenhand.reports.document import Badge, Block, Cell, Paragraph, Shaded, Table
from evenhand.reports.thresholds import without_few
from evenhand.web._sheet import spelled

_STEPS = 100
_MOST_ROWS = 12
_ERROR_RATES: tuple[RateName, ...] = ("tpr", "fpr", "ppv")


@dataclass(frozen=True)
class Slider:
    swept: Sweep
    #: The position of the audited threshold or, for decisions from a column, of the one that selects as many people.
    start: int
    #: On the figures that are withheld.
    notes: list[Message]

    @property
    def steps(self) -> tuple[AtThreshold, ...]:
        return self.swept.breakdowns[0].steps

    def typed(self, position: int) -> str:
        """A threshold as the form takes it."""
        return spelled(Fraction(repr(self.steps[position].threshold)))

    def plan_name(self, position: int) -> str:
        return f"plan-at-{self.typed(position).replace('/', '_')}.toml"

    def verdicts(self, position: int, t: Translator) -> list[tuple[str, Badge]]:
        """Each criterion's worst verdict over the breakdowns, as in the report."""
        steps = [breakdown.steps[position] for breakdown in self.swept.breakdowns]
        found = {name: worst(step.criteria[name].verdict for step in steps) for name in steps[0].criteria}
        return [(t(words.CRITERION_NAMES[name]), words.verdict_badge(verdict, t)) for name, verdict in found.items()]

    def tables(self, position: int, t: Translator) -> list[Block]:
        blocks = [block for breakdown in self.swept.breakdowns for block in self._table(breakdown, position, t)]
        return [*blocks, *(Paragraph(t(note), "muted") for note in self.notes)]

    def _table(self, breakdown: SweptBreakdown, position: int, t: Translator) -> list[Block]:
        table, rates = self.swept.table, breakdown.steps[position].rates
        errors = _ERROR_RATES if table.outcome_column else ()
        largest = sorted(range(len(breakdown.groups)), key=lambda group: -breakdown.sizes[group])[:_MOST_ROWS]
        rows: list[list[Cell]] = [
            [
                words.group_name(breakdown.groups[group], t),
                t.number(breakdown.sizes[group]),
                Shaded(t.percent(rates["selection"][group].value, 1), rates["selection"][group].value or 0),
                *(words.rate_cell(rates[name][group], t) for name in errors),
            ]
            for group in sorted(largest)
        ]
        headers = [words.breakdown_name(breakdown.by), t("People"), words.decision_names(table.direction, t)[0]]
        blocks: list[Block] = [Table([*headers, *(t(words.RATE_NAMES[name]) for name in errors)], rows)]
        if len(largest) < len(breakdown.groups):
            blocks.append(Paragraph(t("Only the {n} largest groups are shown.", n=_MOST_ROWS), "muted"))
        return blocks


def slider_for(audit: Audit) -> Slider | None:
    """None without a score, or where everybody has the same one."""
    table = audit.table
    if table.bins is None or table.bins.lowest == table.bins.highest:
        return None
    most = _STEPS if len(audit.breakdowns[-1].groups) <= 2 * _STEPS else None
    swept, notes = without_few(sweep(table, audit.settings, most))
    selected = table.weight[table.decision == 1].sum() / table.weight.sum()
    steps = swept.breakdowns[0].steps

    def distance(position: int) -> tuple[bool, float]:
        return steps[position].threshold != table.threshold, abs(steps[position].selection - selected)

    return Slider(swept, min(range(len(steps)), key=distance), notes)
