from collections.abc import Sequence

from evenhand.cake._oracle import Oracle
from evenhand.cake._pieces import WHOLE, Division, Piece
from evenhand.cake._protocols.moves import choose, cut_and_pick, cut_evenly
from evenhand.cake._steps import Step, Trace


def selfridge_conway(oracle: Oracle, trace: Trace, people: Sequence[str], cake: Piece = WHOLE) -> Division:
    """Selfridge and Conway's protocol (in Brams and Taylor 1996): envy-free for three, with at most five cuts.

    The first person cuts thirds, the second trims a favourite to tie with the next best, and the third chooses
    first. The cutter would not envy whoever has the trimmed piece even with all the trimmings, so that person may
    pick first among them.
    """
    cutter, trimmer, third = people
    parts = cut_evenly(oracle, trace, cutter, cake, 3)
    values = [oracle.worth(trimmer, part) for part in parts]
    best, second, _ = sorted(range(3), key=lambda index: -values[index])
    trimmings, parts[best] = oracle.split(trimmer, parts[best], values[best] - values[second])
    if not trimmings:
        trace.append(Step("tie", trimmer, cake))
        return {person: choose(oracle, trace, person, parts) for person in (third, trimmer, cutter)}

    trimmed = parts[best]
    trace.append(Step("trim", trimmer, trimmings, marks=((trimmer, trimmings[-1][1]),)))
    main = {third: choose(oracle, trace, third, parts)}
    if main[third] == trimmed:
        holder, other = third, trimmer
        main[trimmer] = choose(oracle, trace, trimmer, parts)
    else:
        holder, other = trimmer, third
        main[trimmer] = trimmed
        parts.remove(trimmed)
        trace.append(Step("take-trimmed", trimmer, trimmed, gives={trimmer: trimmed}))
    main[cutter] = choose(oracle, trace, cutter, parts)
    extra = cut_and_pick(oracle, trace, [holder, cutter, other], trimmings)
    return {person: main[person] + extra[person] for person in people}
