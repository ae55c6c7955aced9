"""Local Law 144's scoring rate: the exact median, and the audit of a tool that only scores."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand import auditing
from evenhand.auditing import Audit, Tally
from evenhand.errors import InputError
from evenhand.governance._cells import Cells, Counts, middle_two
from evenhand.governance._result import ScoringGap
from evenhand.i18n import msg
from evenhand.options import DECIDING, DECISIONS, READING, Options
from evenhand.stats import Floats
from evenhand.tables import CountSpec, CountTable, OffScaleError, Progress, count_table, read_rows


def audit_with_median(source: Any, options: Mapping[str, Any], progress: Progress | None) -> tuple[Audit, Cells, bool]:
    """The audit, its people split at the median score, and whether the tool only scores.

    Such a tool is audited as if a score above the median were an approval. It has no threshold, or one that decides
    nothing, which users were once told to make up.
    """
    deciding = [name for name in DECIDING if name in options]
    may_only_score = "score" in options and deciding in ([], ["approve_at"])
    audit = None
    try:
        audit = auditing.audit_decisions(source, options, progress) if deciding or not may_only_score else None
    except OffScaleError:
        if not may_only_score:
            raise
    if audit is None or (may_only_score and len(set(audit.table.decision.tolist())) == 1):
        rest = {name: value for name, value in options.items() if name != "approve_at"}
        scores, people = _scores(source, rest, progress)
        lower, upper = middle_two(scores, people)
        if (above := scores[scores > lower]).size:
            rest["approve_at"] = float(above.min())
            audit = auditing.audit_decisions(source, rest, progress)
            # At most half are above the median, so the decisions split people as the scores do.
            cells = Cells.of_table(audit.table, audit.table.decision.astype(float))
            return audit, replace(cells, median=(lower + upper) / 2), True
    if audit is None:
        message = msg(
            "Most people have the highest score, so nobody is above the median and no scoring rate has a ratio. Say "
            "what the decision is, with --approve-at or --approved."
        )
        raise InputError(message, "approve_at")
    return audit, _cells(audit.table, source, options, progress), False


def scoring_gaps(audit: Audit, cells: Cells) -> tuple[ScoringGap, ...]:
    """For a tool that also decides: the breakdowns whose scoring ratio is under the limit, worst first."""
    table, found = audit.table, []
    if cells.median is None:
        return ()
    high_is_good = (table.direction == "approve") != table.below
    for positions, breakdown in zip(auditing.breakdown_keys(table), audit.breakdowns, strict=True):
        sums = cells.summed(positions)
        people = np.zeros((len(sums), 2, 3))
        people[:, :, 2] = [counts.sum(axis=(0, 2)) for counts in sums.values()]
        # As if a person's rows always agreed.
        squared = people * table.people.sum() / table.persons
        tally = Tally(tuple(sums), people, people, squared, "approve" if high_is_good else "flag", has_outcome=False)
        ratio = auditing.judge(tally, audit.settings, names=["four_fifths"], advise=False)["four_fifths"]
        if ratio.observed is False and (pair := ratio.clearest or ratio.widest):
            found.append(ScoringGap(breakdown.by, ratio.verdict, tally.groups[pair.lower], tally.groups[pair.higher]))
    return tuple(sorted(found, key=lambda gap: gap.verdict != "violated"))


def _spec(options: Mapping[str, Any]) -> CountSpec:
    return CountSpec.from_options(**Options(DECISIONS, READING).among(options))


def _scores(source: Any, options: Mapping[str, Any], progress: Progress | None) -> tuple[Floats, Counts]:
    table = count_table(source, _spec(options), needs=["groups"], progress=progress)
    if table.bins and table.bins.exact:
        return table.bins.edges[table.bin], table.people
    rows = read_rows(source, _spec(options), progress=progress)
    assert rows.score is not None
    return rows.score, rows.people


def _cells(table: CountTable, source: Any, options: Mapping[str, Any], progress: Progress | None) -> Cells:
    if table.bins is None:
        return Cells.of_table(table)
    if table.bins.exact:
        return Cells.of_table(table, table.bins.edges[table.bin])
    # A bin may straddle the median, so the scores themselves are needed.
    if "score" not in options:
        raise InputError(
            msg("The scoring rate needs the exact median, which saved counts have lost. Audit the original table.")
        )
    cells = Cells.of_rows(read_rows(source, _spec(options), progress=progress))
    if cells.people.sum() != table.people.sum():
        raise InputError(msg("The table changed while it was being read. Save it to a file, and read that."))
    return cells
