"""Paired tests from a table of answers: a vendor's, a language model's, or a field experiment's."""

from collections.abc import Sequence
from typing import Any

from evenhand.errors import InputError
from evenhand.explaining import People
from evenhand.i18n import Message, msg
from evenhand.models._options import PAIRS
from evenhand.models._pairs import Answers, PairedTest, compare_twins
from evenhand.options import TABLE, ByColumn, Column, Columns, YesNoColumn, takes
from evenhand.tables import UNKNOWN, CountSpec, Rows, limits


@takes(PAIRS)
def audit_pairs(
    data: Any = None,
    *,
    pair: Any,
    tolerance: float = 0.05,
    confidence: float = 0.95,
    require: str | Sequence[str] = (),
    groups: Columns | None = None,
    approved: YesNoColumn | None = None,
    flagged: YesNoColumn | None = None,
    score: Column | None = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> PairedTest:
    """Audit the answers given to twins: people, or applications, that are alike but for their group.

    The test is McNemar's, exact, on the pairs that got different decisions; with only a score, the sign test.
    Pairs must be independent of each other. Passing does not rule out proxies.

    Parameters
    ----------
    data
        A file or frame with a row for each twin.

    Returns
    -------
    PairedTest

    Examples
    --------
    >>> table = {"job": [n // 2 for n in range(40)], "sex": ["F", "M"] * 20, "called": [0, 1] * 8 + [1, 1] * 12}
    >>> found = audit_pairs(table, pair="job", groups="sex", approved="called")
    >>> found.verdict, found.p
    ('violated', 0.0078125)
    """
    options = TABLE.among(locals())
    spec = CountSpec.from_options(**options)
    if spec.score is None:
        spec.require_decision()
    people = everybody(data, spec, [pair])
    people.keep(people.rows.texts[pair].as_ids().codes != UNKNOWN, msg("no value for {column:q}", column=pair))
    codes, groups = people.known_groups()
    rows, pairs = people.rows, people.rows.texts[pair].as_ids()
    favoured = None if rows.decision is None else (rows.decision != spec.flags).astype(float)
    if len(groups) == 1 < len(pairs.labels) == len(rows):
        problem = msg("No two rows share a value of {column:q}. Write it in the row of each twin.", column=pairs.column)
        raise InputError(problem, "pair")
    if pairs.column in (spec.score, spec.decision and spec.decision.column):
        raise InputError(msg("--pair must name the column that twins share, and not their answer."), "pair")
    answers = Answers(
        pair=pairs.codes,
        pair_names=[label.removesuffix(".0") for label in pairs.labels],
        group=codes,
        group_names=[" · ".join(map(str, group)) for group in groups],
        favoured=favoured,
        scores=rows.score,
        some_unanswered=any(left.reason != "filtered" for left in rows.account.left_out),
    )
    by = " × ".join(column.column for column in rows.groups)
    return PairedTest(
        by=by,
        comparisons=compare_twins(answers, tolerance, 1 - confidence),
        direction=None if favoured is None else rows.direction,
        subject=(
            msg("Twins share {pair:q}, and differ in {column:q}.", pair=pairs.column, column=by),
            reading(rows, spec),
        ),
        tolerance=tolerance,
        confidence=confidence,
        required=bool(require),
        source=people.source(),
    )


def everybody(data: Any, spec: CountSpec, texts: Sequence[str]) -> People:
    """Every row that has an answer. A sample would part twins."""
    return People.read(data, spec, sample=limits.PEOPLE, seed=0, among="loaded", texts=texts)


def reading(rows: Rows, spec: CountSpec) -> Message:
    """How the decision was read."""
    if rows.decision is None:
        return msg("Only the scores in {column:q} are compared, since no decision was named.", column=spec.score)
    if column := rows.decision_column:
        yes, no = (
            msg("{column} = {values:or}", column=column.column, values=list(values))
            if values
            else msg("{column} = anything else", column=column.column)
            for values in (column.yes or column.values or ("1",), column.no)
        )
        if spec.flags:
            return msg("Being flagged harms a person, and here means {yes}; not flagged means {no}.", yes=yes, no=no)
        return msg("Being approved helps a person, and here means {yes}; refused means {no}.", yes=yes, no=no)
    sign = "<" if spec.below else "≥"
    rule = msg("{column} {sign} {threshold}", column=spec.score, sign=sign, threshold=spec.threshold)
    if spec.flags:
        return msg("Being flagged harms a person, and here means {yes}.", yes=rule)
    return msg("Being approved helps a person, and here means {yes}.", yes=rule)
