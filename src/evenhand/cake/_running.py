"""Running a protocol, and holding it to its promise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from evenhand.cake import _protocols as protocols
from evenhand.cake._catalogue import PROTOCOLS, Fairness, ProtocolName
from evenhand.cake._checks import Checks, check
from evenhand.cake._cutter import CutterAnalysis
from evenhand.cake._deadline import Deadline
from evenhand.cake._envy_free import StuckError, envy_free
from evenhand.cake._instance import Instance
from evenhand.cake._oracle import Oracle, Query
from evenhand.cake._pieces import ZERO, Division, joined
from evenhand.cake._result import Approximation, CakeResult
from evenhand.cake._steps import Step, Trace
from evenhand.cake._valuations import Bisected, Interpolated, PiecewiseConstant, Valuation
from evenhand.cake._welfare import Prices, best_division
from evenhand.errors import InputError
from evenhand.i18n import msg

_ASKING: dict[ProtocolName, Callable[[Oracle, Trace, Sequence[str]], Division]] = {
    "cut-and-choose": protocols.cut_and_choose,
    "last-diminisher": protocols.last_diminisher,
    "moving-knife": protocols.moving_knife,
    "even-paz": protocols.even_paz,
    "selfridge-conway": protocols.selfridge_conway,
    "envy-free": envy_free,
}


def run(instance: Instance, protocol: ProtocolName, deadline: Deadline) -> CakeResult:
    valuations, fairness = instance.valuations, PROTOCOLS[protocol].fairness
    oracle = Oracle(_with_exact_ties(valuations) if protocol == "envy-free" else valuations, deadline)
    trace: Trace = []
    division = None
    if protocol in _ASKING:
        try:
            division = _ASKING[protocol](oracle, trace, oracle.people)
        except StuckError:
            trace.append(Step("fallback"))
    if division is None:
        optimum = best_division(valuations, fairness, deadline)
        division = optimum.pieces
        trace.append(Step("solve", count=optimum.stretches, gives=division))

    pieces = {person: joined([division[person]]) for person in valuations}
    checks = check(valuations, pieces, deadline)
    approximation = _approximation(valuations, pieces, oracle.log)
    _hold_to(fairness, checks, approximation)
    result = CakeResult(
        protocol=protocol,
        valuations=valuations,
        axis=instance.axis,
        notes=instance.notes,
        pieces=pieces,
        checks=checks,
        trace=tuple(trace),
        log=tuple(oracle.log),
        approximation=approximation,
    )
    known = [valuation for valuation in valuations.values() if isinstance(valuation, PiecewiseConstant)]
    if protocol == "cut-and-choose" and len(known) == 2:
        return replace(result, cutter=CutterAnalysis(*known))
    return result


def find_prices(valuations: Mapping[str, Valuation], deadline: Deadline) -> Prices:
    # The largest program goes first, so that a refusal comes before any work.
    kinds: tuple[Fairness, ...] = ("envy_free", "proportional", "none")
    best = {fairness: best_division(valuations, fairness, deadline) for fairness in kinds}
    for fairness, optimum in best.items():
        checks = check(valuations, optimum.pieces, deadline)
        _hold_to(fairness, checks, None)
        if optimum.total != sum(checks.utilities.values()):
            raise AssertionError("The pieces do not add up to the optimum.")
    return Prices({fairness: best[fairness] for fairness in reversed(kinds)})


def _with_exact_ties(valuations: Mapping[str, Valuation]) -> dict[str, Valuation]:
    return {person: Interpolated(v) if isinstance(v, Bisected) else v for person, v in valuations.items()}


def _approximation(valuations: Mapping[str, Valuation], pieces: Division, log: Sequence[Query]) -> Approximation | None:
    """Value can be misplaced at a person's own cuts and at the ends of pieces; a comparison has two sides."""
    bisected = {person: valuation for person, valuation in valuations.items() if isinstance(valuation, Bisected)}
    if not bisected:
        return None
    ends = {point for piece in pieces.values() for interval in piece for point in interval}
    misplaced = {person: sum(map(valuation.blur, ends), ZERO) for person, valuation in bisected.items()}
    for query in log:
        if query.kind == "cut" and query.person in bisected:
            misplaced[query.person] += bisected[query.person].blur(query.end)
    return Approximation(max(valuation.cut_error for valuation in bisected.values()), 2 * max(misplaced.values()))


def _hold_to(fairness: Fairness, checks: Checks, approximation: Approximation | None) -> None:
    """Never hand back a division that breaks its promise."""
    witnesses = {"none": [], "proportional": [checks.shortfall], "envy_free": [checks.shortfall, checks.envy]}[fairness]
    slack = approximation.slack if approximation else ZERO
    if checks.disjoint and checks.complete and all(witness.amount <= slack for witness in witnesses if witness):
        return
    if approximation is None:
        raise AssertionError("The division fails its own check.")
    raise InputError(
        msg(
            "A valuation contradicted itself, so the division is not fair. It must give the same answer each time, "
            "and never value a longer stretch less."
        ),
        field="values",
    )
