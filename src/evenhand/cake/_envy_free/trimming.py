"""Trimming pieces until everyone has a different favourite."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TypeVar

from evenhand.cake._oracle import Oracle
from evenhand.cake._pieces import Piece, length

_Item = TypeVar("_Item")
_People = tuple[str, ...]
_Pieces = tuple[int, ...]


class Offer:
    """What is left of a piece after ``trimmer`` has cut ``trimmings`` off its front."""

    def __init__(self, oracle: Oracle, trimmer: str | None, trimmings: Piece, piece: Piece) -> None:
        self.trimmer = trimmer
        self.trimmings = trimmings
        self.piece = piece
        self.price = length(trimmings)
        self._oracle = oracle
        self._worth: dict[str, Fraction] = {}

    def worth(self, person: str) -> Fraction:
        if person not in self._worth:
            self._worth[person] = self._oracle.worth(person, self.piece)
        return self._worth[person]


class _Market:
    """The highest prices at which a market clears, after Alaei, Jain and Malekian (2010). A price is a trim.

    A piece's highest price is the most that anyone would pay rather than do without it, and a person's lot without
    it is their best buy at the highest prices of the market that lacks them too. The two recursions share their
    answers, which leaves about 4^n of them.
    """

    def __init__(self, oracle: Oracle, pieces: Sequence[Piece]) -> None:
        self._oracle = oracle
        self._whole = [Offer(oracle, None, (), piece) for piece in pieces]
        self._highest: dict[tuple[_People, _Pieces], list[Offer]] = {}
        self._best: dict[tuple[str, _People, _Pieces], Offer] = {}
        self._bids: dict[tuple[str, int, Offer], Offer] = {}

    def highest(self, people: _People, pieces: _Pieces) -> list[Offer]:
        if (people, pieces) not in self._highest:
            self._oracle.deadline.check()
            offers = []
            for piece, others in _each_and_rest(pieces):
                bids = (self._bid(i, piece, self._best_buy(i, rivals, others)) for i, rivals in _each_and_rest(people))
                offers.append(max(bids, key=lambda bid: bid.price, default=self._whole[piece]))
            self._highest[people, pieces] = offers
        return self._highest[people, pieces]

    def _best_buy(self, person: str, rivals: _People, pieces: _Pieces) -> Offer:
        key = person, rivals, pieces
        if key not in self._best:
            self._best[key] = max(self.highest(rivals, pieces), key=lambda offer: offer.worth(person))
        return self._best[key]

    def _bid(self, person: str, piece: int, alternative: Offer) -> Offer:
        """The piece, trimmed until this person likes it no better than the alternative."""
        key = person, piece, alternative
        if key not in self._bids:
            whole = self._whole[piece]
            excess = whole.worth(person) - alternative.worth(person)
            self._bids[key] = (
                Offer(self._oracle, person, *self._oracle.split(person, whole.piece, excess)) if excess > 0 else whole
            )
        return self._bids[key]


def trim(
    oracle: Oracle, trimmers: Sequence[str], pieces: Sequence[Piece], cutter: str | None = None
) -> dict[str, Offer] | None:
    """Trim one piece for each person, the cutter included, so that each has a different favourite.

    The prices are those of the market without one of the trimmers, so one piece stays whole, and another for the
    cutter. Such a trimming exists when densities are positive. With stretches worth nothing it can fail whoever is
    left out, and then the answer is None. This replaces Aziz and Mackenzie's SubCore, which can fail on ties.
    """
    market = _Market(oracle, pieces)
    everyone = [*trimmers, *([] if cutter is None else [cutter])]
    for _, bidders in _each_and_rest(tuple(trimmers)):
        offers = market.highest(bidders, tuple(range(len(pieces))))
        if sum(bool(offer.trimmings) for offer in offers) <= len(bidders) and (match := _match(everyone, offers)):
            return match
    return None


def _match(people: Sequence[str], offers: Sequence[Offer]) -> dict[str, Offer] | None:
    """Give everyone a favourite of their own, by augmenting paths."""
    best = {person: max(offer.worth(person) for offer in offers) for person in people}
    holders: dict[Offer, str] = {}

    def seat(person: str, tried: set[Offer]) -> bool:
        for offer in offers:
            if offer not in tried and offer.worth(person) == best[person]:
                tried.add(offer)
                if offer not in holders or seat(holders[offer], tried):
                    holders[offer] = person
                    return True
        return False

    if all(seat(person, set()) for person in people):
        return {holders[offer]: offer for offer in offers}
    return None


def _each_and_rest(items: tuple[_Item, ...]) -> Iterator[tuple[_Item, tuple[_Item, ...]]]:
    for index, item in enumerate(items):
        yield item, items[:index] + items[index + 1 :]
