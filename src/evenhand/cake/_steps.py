"""The trace of a run."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from evenhand.cake._pieces import Division, Piece

StepKind = Literal[
    # Any protocol
    "cut",  # `person` cuts `piece` into `count` parts of equal value
    "choose",  # `person` takes a favourite
    "rest",  # `person` gets what is left
    # Last diminisher, moving knife and Even–Paz
    "propose",  # `person` marks off `piece`, worth 1/`count`
    "pass",  # `people` leave `piece` as it is
    "diminish",  # `person` shortens the piece to `piece`, worth 1/`count`
    "take",  # `person` was the last to cut `piece`, and takes it
    "stop",  # `person` stops the knife when `piece` is worth 1/`count`
    "halve",  # `people` mark `piece`; the first `count` of them share the left part
    # Selfridge–Conway
    "trim",  # `person` trims `piece` off a favourite, to tie with the next best
    "tie",  # `person` has two favourites already
    "take-trimmed",  # `person` must take the piece that they trimmed
    # Envy-free for any number
    "core",  # the pieces that `person` cut are trimmed and handed out; `piece` is the new residue
    "retry",  # no trimming of the pieces that `person` cut leaves everyone a different favourite
    "dominate",  # only `people` still have a claim on the residue, `piece`
    "snapshots",  # stage 1 is over, with `count` snapshots
    "sink",  # stage 2 found that `people` are ahead of all the others
    "exchange",  # stage 3 swapped pieces among `count` classes; `piece` is the new residue
    "fallback",  # the Core cannot go on, and all that was handed out is taken back
    # With valuations known
    "solve",  # a linear program shares out `count` stretches
]


@dataclass(frozen=True, repr=False)
class Step:
    """One move. ``marks`` says who marked where, and ``gives`` who receives what."""

    kind: StepKind
    person: str | None = None
    piece: Piece = ()
    people: tuple[str, ...] = ()
    count: int | None = None
    marks: tuple[tuple[str, Fraction], ...] = ()
    gives: Division = field(default_factory=dict)

    def __repr__(self) -> str:
        # Not the points: Python refuses to print a fraction of thousands of digits.
        return f"<Step {self.kind} by {self.person!r}>"


Trace = list[Step]
