"""Names of protocols, and places and values as a reader would write them."""

from dataclasses import dataclass
from fractions import Fraction

from evenhand.cake import Axis, Piece, ProtocolName
from evenhand.i18n import Message, Translator, msg

_MOST_INTERVALS = 4

#: Each protocol's name, and how it works.
PROTOCOL_WORDS: dict[ProtocolName, tuple[Message, Message]] = {
    "cut-and-choose": (
        msg("Cut-and-choose"),
        msg(
            "One person cuts the cake into two parts that they value equally, and the other chooses. Neither can envy "
            "the other."
        ),
    ),
    "last-diminisher": (
        msg("Last diminisher"),
        msg(
            "One person marks off a fair share. Anyone who thinks it too large shortens it, and the last to cut takes "
            "it (Steinhaus 1948). Everyone gets a fair share in one piece, but may prefer someone else's."
        ),
    ),
    "moving-knife": (
        msg("Moving knife"),
        msg(
            "A knife moves along the cake, and the first to see a fair share behind it calls out and takes it (Dubins "
            "and Spanier 1961). Everyone gets a fair share in one piece, but may prefer someone else's."
        ),
    ),
    "even-paz": (
        msg("Even–Paz protocol"),
        msg(
            "The people's marks split them into two groups, each with its own part of the cake, again and again (Even "
            "and Paz 1984). Everyone gets a fair share in one piece, but may prefer someone else's."
        ),
    ),
    "selfridge-conway": (
        msg("Selfridge–Conway protocol"),
        msg(
            "One person cuts three equal parts, the next trims the best of them to make a tie, and the third chooses "
            "first. The trimmings are then shared in an order that leaves nobody envious. It takes at most five cuts."
        ),
    ),
    "envy-free": (
        msg("Envy-free protocol"),
        msg(
            "In each round one person cuts equal parts, and the others trim them until everyone has a different "
            "favourite (the Core of Aziz and Mackenzie 2016). The trimmings go into the next round, until they matter "
            "to so few people that a classic protocol can finish (after Ye and Bai 2026, a preprint). For two people "
            "it is cut-and-choose, and for three Selfridge–Conway."
        ),
    ),
    "best-total": (
        msg("Best total"),
        msg("Each stretch goes to whoever values it most. No division has a greater total, but it need not be fair."),
    ),
    "best-proportional": (
        msg("Best proportional division"),
        msg(
            "A linear program finds the greatest total that gives everyone a fair share. It uses everyone's values, "
            "so it is only as good as they are honest."
        ),
    ),
    "best-envy-free": (
        msg("Best envy-free division"),
        msg(
            "A linear program finds the greatest total that leaves nobody envious. It uses everyone's values, so it "
            "is only as good as they are honest."
        ),
    ),
}


@dataclass(frozen=True)
class Wording:
    """Writes places on one axis, in one language."""

    axis: Axis
    t: Translator

    def place(self, point: Fraction) -> str:
        return self._with_unit(self._bare(point))

    def piece(self, piece: Piece, most: int = _MOST_INTERVALS) -> str:
        t, spans = self.t, (self._with_unit(f"{self._bare(start)} – {self._bare(end)}") for start, end in piece)
        return t.join(spans, most=most, kept=most) if piece else t("an empty piece")

    def share(self, value: Fraction) -> str:
        """A share of the whole cake's value. A crumb is never shown as nothing."""
        if 0 < value < Fraction(1, 10**4):
            return "< " + self.t.percent(Fraction(1, 10**4), 2)
        decimals = 2 if value < Fraction(1, 100) else 1
        return self.t.percent(value, 0 if (100 * value).denominator == 1 else decimals)

    def _bare(self, point: Fraction) -> str:
        if self.axis.clock:
            return self.axis.time(point)
        if self.axis.is_plain and point.denominator < 1000:
            return self.t.exact(point)
        # Nobody measures out 250/7 metres. Places are given to a ten-thousandth of the axis, or finer.
        position, span = self.axis.position(point), self.axis.end - self.axis.start
        decimals = next((places for places in range(12) if span * 10**places >= 10**4), 12)
        enough = next((places for places in range(decimals) if round(position, places) == position), decimals)
        return self.t.number(position, enough)

    def _with_unit(self, text: str) -> str:
        return f"{text} {self.axis.unit}" if self.axis.unit and not self.axis.clock else text
