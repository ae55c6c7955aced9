"""Whom a refused person is compared with."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from evenhand.errors import InputError
from evenhand.i18n import msg

#: All applicants, or those at or slightly above the passing score: the two that Regulation B names (comment
#: 9(b)(2)-5). Only when asked for: all who passed, or the best points there are.
Against = Literal["average", "marginal", "passed", "best"]
#: An average over fewer people says more about them than about applicants, and could give their values away.
LEAST_AVERAGED = 10
#: The rule does not say how far "slightly above" reaches. We take the lowest tenth of those who pass.
_MARGINAL_PART = 10


class Benchmark(NamedTuple):
    against: Against
    #: The rows that it averages, or none where the scorecard gives it.
    rows: Sequence[int] = ()


def crowds(merits: Sequence[Fraction] | Sequence[float], refused: Sequence[bool]) -> Iterator[Benchmark]:
    """The benchmarks that a table offers. A higher merit is better for the person."""
    if len(merits) >= LEAST_AVERAGED:
        yield Benchmark("average", range(len(merits)))
    passed = [row for row, is_refused in enumerate(refused) if not is_refused]
    if len(passed) >= LEAST_AVERAGED:
        ranked = sorted(passed, key=merits.__getitem__)
        last = merits[ranked[max(LEAST_AVERAGED, len(passed) // _MARGINAL_PART) - 1]]
        yield Benchmark("marginal", [row for row in passed if merits[row] <= last])
        yield Benchmark("passed", passed)


def choose(offered: Sequence[Benchmark], against: Against | None, passes: Callable[[Benchmark], bool]) -> Benchmark:
    """The one asked for, or else the first of Regulation B's two that would itself pass."""
    for found in offered:
        if found.against == against or (against is None and found.against in ("average", "marginal") and passes(found)):
            return found
    if against == "best":
        message = msg("Only a scorecard without weights has best points. Leave out --against, or choose another.")
    elif against == "average":
        message = msg(
            "There is no average applicant to compare with. Give a table of at least {n} applicants, "
            "or give every factor of the scorecard its average.",
            n=LEAST_AVERAGED,
        )
    elif against is None and any(found.against == "best" for found in offered):
        message = msg(
            "There is nobody to compare with who would pass. Give a table of applicants in which at least {n} pass, "
            "or compare with the best points by --against best, a method that Regulation B does not name.",
            n=LEAST_AVERAGED,
        )
    else:
        message = msg(
            "There is nobody to compare with who would pass. Give a table of applicants in which at least {n} pass, "
            "or give every factor of the scorecard an average, such that the averages pass.",
            n=LEAST_AVERAGED,
        )
    raise InputError(message, "against")
