"""The parts of an audit's JSON document, in which groups are named by their labels rather than by index."""

from typing import Any

from evenhand.auditing._breakdown import Breakdown, Confusion, GroupResult
from evenhand.auditing._comparison import Pair
from evenhand.auditing._judging import Criterion
from evenhand.auditing._segments import Judged, Segment, Within
from evenhand.auditing._strata import Controlled, ControlledPair
from evenhand.auditing._tradeoffs import TradeOffs
from evenhand.result import as_json
from evenhand.tables import RowAccount, YesNo

Json = dict[str, Any]
Labels = list[list[str | None]]


def within_json(within: Within) -> Json:
    def judged(found: Judged) -> Json:
        labels = [list(group) for group in found.tally.groups]
        return {
            "by": list(found.by),
            "criteria": {name: criterion_json(each, labels) for name, each in found.criteria.items()},
        }

    def segment(found: Segment) -> Json:
        def groups(each: Judged) -> list[Json]:
            rates = each.selection(1 - found.settings.confidence).items()
            return [
                {"group": list(group), "n": rate.total, "rates": as_json({"selection": rate})} for group, rate in rates
            ]

        head = {"segment": list(found.segment), "verdict": found.verdict, "n": int(found.table.people.sum())}
        return head | {"breakdowns": [judged(each) | {"groups": groups(each)} for each in found.breakdowns]}

    return {"segments": list(map(segment, within.segments)), "across_segments": list(map(judged, within.common))}


def rows_json(rows: RowAccount) -> Json:
    """What became of every row."""
    by_group = [{key: value for key, value in left.items() if key != "decided"} for left in as_json(rows.left_out)]
    return {"read": rows.read, "used": rows.used, "left_out": rows.by_reason(), "left_out_by_group": by_group}


def yes_no_json(column: YesNo | None) -> Json | None:
    if column is None:
        return None
    return {"column": column.column, "values": list(column.values), "yes": list(column.yes), "no": list(column.no)}


def breakdown_json(breakdown: Breakdown) -> Json:
    labels = [list(result.group) for result in breakdown.groups]
    return {
        "by": list(breakdown.by),
        "reference": None if breakdown.reference is None else labels[breakdown.reference],
        "groups": [_group(result) for result in breakdown.groups],
        "criteria": {name: criterion_json(criterion, labels) for name, criterion in breakdown.criteria.items()},
        "trade_offs": breakdown.trade_offs and _trade_offs(breakdown.trade_offs, labels),
        "controlled": breakdown.controlled and _controlled(breakdown.controlled, labels),
        "representation": as_json(breakdown.representation),
    }


def _group(result: GroupResult) -> Json:
    return {
        "group": list(result.group),
        "n": result.n,
        "persons": result.persons,
        "effective_n": result.effective_n,
        "compared": result.compared,
        "counts": result.counts._asdict() if result.counts else dict.fromkeys(Confusion._fields),
        "unknown_outcomes": result.unknown_outcomes,
        "rates": as_json(result.rates),
        "impact_ratio": result.impact_ratio.to_dict(),
        "ratio_range": as_json(result.ratio_range),
        "scores": as_json(result.scores),
    }


def criterion_json(criterion: Criterion, labels: Labels) -> Json:
    def pair(found: Pair | None) -> Json | None:
        return {"part": found.part, "higher": labels[found.higher], "lower": labels[found.lower]} if found else None

    return {name: getattr(criterion, name) for name in ("value", "low", "high", "observed", "verdict", "reason")} | {
        "widest": pair(criterion.widest),
        "clearest": pair(criterion.clearest),
        "lacking": [{"group": labels[index], "reason": reason} for index, reason in criterion.lacking.items()],
        "people_needed": criterion.people_needed,
        "held_open_by": [labels[index] for index in criterion.held_open_by],
        "follows_four_fifths": criterion.follows_four_fifths,
        "equally_off": criterion.equally_off,
    }


def _trade_offs(found: TradeOffs, labels: Labels) -> Json:
    groups = [{"group": labels[group.pop("index")], **group} for group in as_json(found.groups)]
    return {**as_json(found), "anchor": labels[found.anchor], "groups": groups}


def _controlled(controlled: Controlled, labels: Labels) -> Json:
    def pair(found: ControlledPair) -> Json:
        groups = {"lower": labels[found.lower], "higher": labels[found.higher]}
        return {**groups, **as_json(found.within), "reversal": found.reversal, "pooled": as_json(found.pooled)}

    pairs = [pair(found) for found in controlled.pairs]
    only = pairs[0] if len(pairs) == 1 else {}
    return {
        "by": list(controlled.by),
        **{name: only.get(name) for name in ("odds_ratio", "low", "high", "p", "agreement_p")},
        "reversal": any(found.reversal for found in controlled.pairs),
        "pairs": pairs,
        "strata": [
            {
                "stratum": list(stratum.values),
                "groups": [{"group": labels[index], "rates": as_json(rates)} for index, rates in stratum.rates.items()],
            }
            for stratum in controlled.strata
        ],
    }
