"""Sparse linear equations in whole numbers, solved exactly."""

from collections.abc import Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import isqrt

from evenhand.cake._deadline import Deadline

_PRIME = 2**127 - 1

Sparse = Mapping[int, int]


class Equations:
    """A square, non-singular system, given by its rows.

    Elimination in fractions spends its time on ever longer numbers. So, after Dixon (1982), we eliminate once
    modulo a prime, find the solution's digits in that base one by one, and recover the fractions from them.
    """

    def __init__(self, rows: Sequence[Sparse], deadline: Deadline) -> None:
        self._rows = rows
        self._deadline = deadline
        #: For each pivot: its row and column, its inverse, the rest of its row, and the multiples taken from others.
        self._pivots: list[tuple[int, int, int, Sparse, Sparse]] = []
        self._eliminate()

    def solve(self, targets: Sequence[int]) -> tuple[list[int], int]:
        """The solution's numerators, and their positive common denominator."""
        remainder, solution, modulus = list(targets), [0] * len(targets), 1
        next_attempt = 0
        while True:
            self._deadline.check()
            digits = self._solve_modulo(remainder)
            solution = [so_far + modulus * digit for so_far, digit in zip(solution, digits, strict=True)]
            remainder = [(was - made) // _PRIME for was, made in zip(remainder, self._times(digits), strict=True)]
            modulus *= _PRIME
            if modulus.bit_length() > next_attempt:
                next_attempt = modulus.bit_length() * 3 // 2
                found = _fractions(solution, modulus)
                if found and self._times(found[0]) == [target * found[1] for target in targets]:
                    return found

    def _times(self, vector: Sequence[int]) -> list[int]:
        return [sum(entry * vector[column] for column, entry in row.items()) for row in self._rows]

    def _eliminate(self) -> None:
        """Gaussian elimination that keeps rows sparse: the emptiest column first, and its shortest row."""
        rows = [{column: entry % _PRIME for column, entry in row.items() if entry % _PRIME} for row in self._rows]
        users: dict[int, set[int]] = {column: set() for column in range(len(rows))}
        for index, row in enumerate(rows):
            for column in row:
                users[column].add(index)
        queue = [(len(found), column) for column, found in users.items()]
        heapify(queue)
        while users:
            count, column = heappop(queue)
            if column not in users or count != len(users[column]):
                continue
            self._deadline.check()
            others = users.pop(column)
            index = min(others, key=lambda other: len(rows[other]))
            others.remove(index)
            inverse = pow(rows[index].pop(column), -1, _PRIME)
            multiples = {other: rows[other].pop(column) * inverse % _PRIME for other in others}
            for later, entry in rows[index].items():
                sharers = users[later]
                sharers.remove(index)
                for other, multiple in multiples.items():
                    if changed := (rows[other].pop(later, 0) - multiple * entry) % _PRIME:
                        rows[other][later] = changed
                        sharers.add(other)
                    else:
                        sharers.remove(other)
                heappush(queue, (len(sharers), later))
            self._pivots.append((index, column, inverse, rows[index], multiples))

    def _solve_modulo(self, targets: Sequence[int]) -> list[int]:
        reduced, solution = list(targets), [0] * len(targets)
        for index, _, _, _, multiples in self._pivots:
            reduced[index] %= _PRIME
            for other, multiple in multiples.items():
                reduced[other] -= multiple * reduced[index]
        for index, column, inverse, row, _ in reversed(self._pivots):
            known = sum(entry * solution[later] for later, entry in row.items())
            solution[column] = (reduced[index] - known) * inverse % _PRIME
        return solution


def _fractions(residues: Sequence[int], modulus: int) -> tuple[list[int], int] | None:
    """Small fractions with these residues, over one denominator, by Euclid's algorithm stopped half way."""
    bound, denominator = isqrt(modulus // 2), 1
    for residue in residues:
        previous, remainder, before, factor = modulus, residue * denominator % modulus, 0, 1
        while remainder > bound:
            quotient, rest = divmod(previous, remainder)
            previous, remainder, before, factor = remainder, rest, factor, before - quotient * factor
        denominator *= abs(factor)
        if denominator > bound:
            return None
    return [(residue * denominator + bound) % modulus - bound for residue in residues], denominator
