"""The tables of New York City's Local Law 144 (6 RCNY 5-301)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from evenhand.auditing import Group, breakdown_keys, is_unstated
from evenhand.errors import InputError
from evenhand.governance._cells import Cells
from evenhand.governance._suppression import Pattern
from evenhand.i18n import msg
from evenhand.result import as_json
from evenhand.tables import CountTable, find_column, fold, heading_words

#: A category under this share of the people may be excluded.
RARE_CATEGORY = Fraction(2, 100)
_SEX = {"sex", "gender", "cinsiyet", "cinsiyeti"}
_RACE = {"race", "racial", "ethnicity", "ethnic", "irk", "irki", "etnik", "etnisite"}
#: A label this short is an abbreviation.
_SHORT = 4


@dataclass(frozen=True)
class Category:
    group: Group
    n: int
    #: People who were selected, or who scored above the median.
    count: int
    #: Under 2% of the people, and so left out of the ratios.
    excluded: bool
    #: None if it is excluded, or if the highest rate is 0.
    impact_ratio: float | None

    @property
    def rate(self) -> float:
        return self.count / self.n


@dataclass(frozen=True)
class RateTable:
    by: tuple[str, ...]
    categories: tuple[Category, ...]
    reference: Group | None
    #: People who lack a value in any of the columns. None if that is withheld.
    unknown: int | None
    #: False if suppression withholds a category, which may be the one with the highest rate.
    complete: bool

    def to_dict(self) -> dict[str, Any]:
        categories = [as_json(each) | {"rate": each.rate} for each in self.categories]
        return {**as_json(self), "categories": categories}


@dataclass(frozen=True)
class Law144:
    #: Empty for a tool that only scores.
    selection: tuple[RateTable, ...]
    #: Empty without a score, or if suppression withholds them.
    scoring: tuple[RateTable, ...]
    #: None without a score, and under suppression, since it is one person's score.
    median: float | None
    exclude_rare: bool
    #: The tool decides nothing, so the verdicts are on who scores above the median.
    scores_only: bool
    #: The columns that hold sex and race or ethnicity, where that is known.
    sex: str | None
    race: str | None

    @property
    def tables(self) -> tuple[RateTable, ...]:
        """Those that the verdicts are about."""
        return self.selection or self.scoring

    @property
    def excludes(self) -> bool:
        return any(category.excluded for table in self.tables for category in table.categories)

    def to_dict(self) -> dict[str, Any]:
        tables = {name: [table.to_dict() for table in getattr(self, name)] for name in ("selection", "scoring")}
        return vars(self) | tables


def category_columns(table: CountTable, sex: str | None, race: str | None) -> tuple[str | None, str | None]:
    """The group columns of sex and of race or ethnicity: those that the user names, or whose own names say so."""
    columns = [key.column for key in table.groups]
    given = [
        name and columns[find_column(name, columns, field=field)]
        for name, field in ((sex, "sex_column"), (race, "race_column"))
    ]
    if given[0] and given[0] == given[1]:
        raise InputError(msg("--sex-column and --race-column name the same column. Name one for each."), "race_column")

    def by_name(words: set[str], others: set[str]) -> str | None:
        named = {column: set(heading_words(column).split()) for column in columns if column not in given}
        found = [column for column, own in named.items() if own & words and not own & others]
        return found[0] if len(found) == 1 else None

    return given[0] or by_name(_SEX, _RACE), given[1] or by_name(_RACE, _SEX)


def law144_tables(
    table: CountTable,
    cells: Cells,
    columns: tuple[str | None, str | None],
    *,
    exclude_rare: bool,
    scores_only: bool,
    pattern: Pattern | None,
) -> Law144:
    """Selection and scoring rates for each group column and their intersection, with ratios to the highest.

    Selection is the favourable decision. The scoring rate is the share strictly above the median of the full sample.
    The reference is the highest category that is not excluded, whatever its size. Where the rule is silent: people of
    unknown category count in the median and in the base of the 2%, and sampling weights are ignored.
    """
    _refuse_named_unknowns(table, columns[0])
    if pattern:
        cells = cells.where([pattern.counts(group) for group in cells.groups])
    fewest = RARE_CATEGORY * int(cells.people.sum()) if exclude_rare else 0
    favourable = int(table.direction == "approve")
    ranks = [{label: rank for rank, label in enumerate(key.labels)} for key in table.groups]

    def rate_table(positions: Sequence[int], scoring: bool) -> RateTable:
        sums = cells.summed(positions)
        unknown = sum(int(people.sum()) for group, people in sums.items() if None in group)
        told = not (pattern and pattern.lacks(positions, unknown=True))
        shown = [g for g in sums if None not in g and not (pattern and pattern.level(positions, g) == "nothing")]
        shown.sort(key=lambda group: [ranks[at][label or ""] for at, label in zip(positions, group, strict=True)])
        sizes = {group: int(sums[group].sum()) for group in shown}
        counts = {group: int((sums[group][:, 1] if scoring else sums[group][favourable]).sum()) for group in shown}
        rates = {group: Fraction(counts[group], sizes[group]) for group in shown if sizes[group] >= fewest}
        reference = max(rates, key=lambda group: (rates[group], sizes[group]), default=None)
        top = rates[reference] if reference else 0

        def category(group: Group) -> Category:
            ratio = float(rates[group] / top) if group in rates and top else None
            return Category(group, sizes[group], counts[group], group not in rates, ratio)

        by = tuple(cells.columns[at] for at in positions)
        complete = not (pattern and pattern.lacks(positions))
        return RateTable(by, tuple(map(category, shown)), reference, unknown if told else None, complete)

    keys, scored = breakdown_keys(table), cells.median is not None and not (pattern and pattern.scoring_withheld)
    return Law144(
        selection=tuple(rate_table(positions, False) for positions in keys if not scores_only),
        scoring=tuple(rate_table(positions, True) for positions in keys if scored),
        median=None if pattern else cells.median,
        exclude_rare=exclude_rare,
        scores_only=scores_only,
        sex=columns[0],
        race=columns[1],
    )


def _refuse_named_unknowns(table: CountTable, sex: str | None) -> None:
    """Taken for a category, they could be the reference, and the count of unknowns would be wrong."""
    for key in table.groups:
        # NA is Native American only among other abbreviations of races. Elsewhere it is R's empty cell.
        bare = key.column == sex or all(len(label) >= _SHORT for label in key.labels if fold(label) != "na")
        if labels := [label for label in key.labels if is_unstated(label) or (bare and fold(label) == "na")]:
            message = msg(
                "Local Law 144 counts people of unknown category apart, and the column {column:q} has {values:q}. "
                "Name each such value with --missing.",
                column=key.column,
                values=labels,
            )
            raise InputError(message, "missing")
