"""Gaps at the same controls, in the same words and tables for decisions and for amounts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from evenhand.auditing import (
    AdjustedGap,
    AuditSettings,
    Control,
    Estimate,
    Group,
    GroupAmounts,
    GroupResult,
)
from evenhand.i18n import Translator
from evenhand.reports.document import Block, Cell, Intervals, Mark, Noted, Panel, Paragraph, Table
from evenhand.reports.words import REASONS
from evenhand.tables import FEW_VALUES

_MOST_NAMED = 4
_MOST_ROWS = 12
_MOST_COLUMNS = 6


@dataclass(frozen=True, kw_only=True)
class AdjustedView:
    controls: Sequence[Control]
    settings: AuditSettings
    #: A group's name in a sentence, and a gap as it is written.
    name: Callable[[Group], str]
    write: Callable[[float | None], str]
    t: Translator

    @property
    def alike(self) -> str:
        """The controls, to follow "alike in"."""
        names = (self.settings.display_names.column(control.column) for control in self.controls)
        return self.t.join(names, most=_MOST_NAMED + 2, kept=_MOST_NAMED)

    def shown(self, gaps: Sequence[AdjustedGap]) -> list[AdjustedGap]:
        """Without those that rest on a handful, once the people who lack a number are left out."""
        least = self.settings.min_shown
        return [each for each in gaps if not (o := each.overlap) or not 0 < min(o.people, o.reference_people) < least]

    def refusal(self, gap: AdjustedGap) -> str:
        words = {"a": self.name(gap.group), "b": self.name(gap.reference), "by": self.alike}
        reason = REASONS[gap.gap.reason or "no_overlap"]
        return self.t("{a:q} and {b:q} people cannot be compared at the same {by}: {reason}.", reason=reason, **words)

    def largest_part(self, gap: AdjustedGap) -> Iterator[str]:
        before = gap.before.value or 0
        column = max(gap.parts, key=lambda each: gap.parts[each] * before, default=None)
        if column and len(gap.parts) > 1 and is_clear(gap.before) and gap.parts[column] / before >= 0.1:
            yield self.t("Of the controls, {by} accounts for the most.", by=self.settings.display_names.column(column))

    def coverage(self, gap: AdjustedGap) -> Iterator[str]:
        if overlap := gap.overlap:
            words = {"n": overlap.comparable, "total": overlap.people, "a": self.name(gap.group)}
            if overlap.comparable == overlap.people > 0:
                yield self.t("All {total} {a:q} people have somebody to be compared with.", **words)
            elif overlap.people:
                yield self.t("{n} of {total} {a:q} people have somebody to be compared with.", **words)

    def lacking(self, gap: AdjustedGap, people: int) -> Iterator[str]:
        if 0 < gap.people < people:
            words = {"n": gap.people, "total": people}
            yield self.t(
                "The comparison uses {n} of {total} rows. The others lack a group, or a control's number.", **words
            )

    def entered(self) -> Iterator[str]:
        """A job's code is digits too, and only the reader can tell."""
        names = self.settings.display_names
        if numbers := [names.column(each.column) for each in self.controls if each.categories is None]:
            yield self.t("Entered as a number: {columns}. For a code, use --as-category.", columns=numbers)

    def caution(self) -> str:
        return self.t("A control can itself carry bias, so what it accounts for may still be unfair.")

    def cell(self, figure: Estimate) -> Cell:
        if figure.low is None:
            return self.write(figure.value)
        return Noted(
            self.write(figure.value),
            self.t("{first} to {last}", first=self.write(figure.low), last=self.write(figure.high)),
        )

    def evidence(
        self, gaps: Sequence[AdjustedGap], title: str, scale: float, further: tuple[str, Callable[[AdjustedGap], Cell]]
    ) -> list[Block]:
        """``title`` and ``scale`` are those of the chart's axis, and ``further`` is one more column of the table."""
        t = self.t
        gaps = sorted(gaps, key=lambda each: -each.overlap.people if each.overlap else 0)[:_MOST_ROWS]
        made = [each for each in gaps if each.gap.value is not None]
        refused = [each for each in gaps if each.gap.value is None]
        blocks: list[Block] = [Paragraph(self.refusal(each)) for each in refused[:3]]
        if made:
            marks = [
                Mark(
                    row,
                    scale * figure.value,
                    figure.low and scale * figure.low,
                    figure.high and scale * figure.high,
                    shade=order,
                )
                for row, each in enumerate(made)
                for order, figure in enumerate((each.before, each.gap))
                if figure.value is not None
            ]
            headers, names = [t("Gap before"), t("At the same controls")], [self.name(each.group) for each in made]
            caption = t("Each group less {b:q}. Bars are intervals.", b=self.name(made[0].reference))
            rows = [
                [name, self.cell(each.before), self.cell(each.gap), further[1](each), _comparable(each, t)]
                for name, each in zip(names, made, strict=True)
            ]
            blocks += [
                Intervals(names, [Panel(title, marks, percent=False, line=0)], caption, legend=headers),
                Table(["", *headers, further[0], t("Comparable")], rows),
            ]
        return [*blocks, self._parts(made[:_MOST_COLUMNS]), Paragraph(self._key(), "muted")]

    def _parts(self, gaps: Sequence[AdjustedGap]) -> Table:
        t = self.t

        def entered(control: Control) -> str:
            if gaps and control.column in gaps[0].redundant:
                return t("adds nothing to the others")
            return (
                t("a number")
                if control.categories is None
                else t.plural("{n} category", "{n} categories", control.categories)
            )

        rows = [
            [
                self.settings.display_names.column(each.column),
                entered(each),
                *(self.write(gap.parts.get(each.column)) for gap in gaps),
            ]
            for each in self.controls
        ]
        headers = [t("Control"), t("Entered as"), *(self.name(gap.group) for gap in gaps)]
        return Table(headers, rows, t("How much of the gap each control accounts for"), text_columns=(1,))

    def _key(self) -> str:
        words = self.t(
            "Somebody is comparable if the other group has people in their categories, and with controls like theirs. "
            "A "
            "control with more than {n} different numbers enters as a number; --as-number and --as-category change "
            "that.",
            n=FEW_VALUES,
        )
        return f"{words} {self.caution()}"


def beside_shown(
    gap: AdjustedGap, both: Sequence[GroupResult | GroupAmounts], plain: Estimate, least: int
) -> AdjustedGap:
    """Where the regression's people and the two groups' differ by a few, so would their gaps before the controls.

    The groups' ``plain`` gap then stands for it, and the parts that add up to it are withheld.
    """
    used = (gap.overlap.people, gap.overlap.reference_people) if gap.overlap else ()
    apart = sum(abs(own.n - n) * own.persons / own.n for own, n in zip(both, used, strict=False))
    return replace(gap, before=plain, parts={}) if 0 < apart < least and least > 1 else gap


def _comparable(gap: AdjustedGap, t: Translator) -> str:
    return f"{t.number(gap.overlap.comparable)}/{t.number(gap.overlap.people)}" if gap.overlap else ""


def is_clear(gap: Estimate) -> bool:
    """Whether its interval leaves out 0."""
    return gap.low is not None and gap.high is not None and (gap.low > 0 or gap.high < 0)


def evidence_for(gap: Estimate) -> float:
    """How many times its margin a gap is from 0."""
    if gap.value is None or gap.low is None or gap.high is None:
        return 0
    return abs(gap.value) / max(gap.high - gap.value if gap.value < 0 else gap.value - gap.low, 1e-300)
