"""Goods and payments chosen together, as a mixed-integer program. Its answers are only proposals, in floats."""

import math
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from evenhand import solver
from evenhand.goods._clock import Clock, UnsettledError
from evenhand.goods._money.estate import Estate
from evenhand.goods._pairs import Flags
from evenhand.goods._positions import Parts, exact_parts

#: The least envy; the largest total value; the largest smallest gain; the least cash changing hands.
Aim = Literal["envy", "value", "gain", "cash"]

# The solver is most accurate with numbers near this, and a cent in ten million must still count.
_SIZE = 1000
_EXACT: dict[str, bool | int | float | str] = {"mip_feasibility_tolerance": 1e-9}
# The last two aims only choose among equals. A limit on work, not on time, makes the choice repeatable.
_ROUGH = _EXACT | {"mip_max_nodes": 200, "mip_abs_gap": _SIZE / 10**4}
_MOST_ENTRIES = 2_000_000


class Program:
    """Each aim is reached in turn, and then held while the later ones are."""

    def __init__(self, estate: Estate, allowed: Flags, clock: Clock, *, envy_free: bool = False) -> None:
        from scipy import sparse

        people, goods = allowed.shape
        if 2 * people * people * goods > _MOST_ENTRIES:
            raise UnsettledError
        self._estate, self._clock = estate, clock
        unit = max(Fraction(int(estate.values.max()), estate.denominator), abs(estate.cash), Fraction(1)) / _SIZE
        values = estate.values.astype(float) / float(estate.denominator * unit)
        cash, shares = float(estate.cash / unit), np.array([w / sum(estate.weights) for w in estate.weights])
        # The columns: each pair, what each receives, what each pays beyond their part of the cash, and four aims.
        pairs = people * goods
        columns = sparse.eye_array(pairs + 2 * people + 4, format="csr")
        held, received, paid = columns[:pairs], columns[pairs : pairs + people], columns[pairs + people : -4]
        envy, value, gain, most = (columns[[at] * people] for at in range(-4, 0))

        def each(factors: Any) -> Any:
            return sparse.diags_array(factors)

        def total(rows: Any) -> Any:
            return sparse.csr_array(np.ones((1, people))) @ rows

        own = sparse.block_diag([row[None] for row in values], format="csr") @ held
        takers = sparse.kron(np.ones((1, people)), sparse.eye_array(goods), format="csr") @ held
        rows: list[tuple[Any, Any, Any]] = [
            (total(received), cash, cash),
            (total(own) + value[[0]], 0, 0),
            (own + received + each(shares * people) @ gain, (values.sum(1) + cash) * shares, math.inf),
            (received + paid, cash * shares, math.inf),
            (received - most, -math.inf, cash * shares),
        ]
        for holder in range(people):
            theirs = sparse.csr_array(values) @ held[holder * goods : (holder + 1) * goods]
            theirs = each(shares / shares[holder]) @ (theirs + received[[holder] * people])
            rows.append((theirs - own - received - envy, -math.inf, 0))
        if estate.places is None:
            rows.append((takers, allowed.any(0), allowed.any(0)))
        else:
            taken = sparse.kron(sparse.eye_array(people), np.ones((1, goods)), format="csr") @ held
            rows += [(takers, 0, estate.places), (taken, 1, 1)]
        self._matrix = sparse.csr_array(sparse.vstack([matrix for matrix, _, _ in rows]))
        self._row_lower, self._row_upper = (
            np.concatenate([np.broadcast_to(row[side], row[0].shape[0]) for row in rows]) for side in (1, 2)
        )
        floors = [-math.inf if budget is None else -float(budget / unit) for budget in estate.budgets]
        self._lower = np.concatenate([np.zeros(pairs), floors, np.zeros(people), [0, -math.inf, -math.inf, 0]])
        self._upper = np.concatenate([allowed.ravel(), np.full(2 * people + 4, math.inf)])
        self._upper[-4] = 0 if envy_free else math.inf
        self._integer = np.concatenate([np.tile(~estate.splittable, people), np.zeros(2 * people + 4, dtype=np.bool_)])

    def reach(self, aim: Aim, start: Parts) -> tuple[Parts, bool]:
        """The best allocation found, and whether the search finished."""
        objective = np.zeros(len(self._lower))
        column = {"envy": -4, "value": -3, "gain": -2, "cash": -1}[aim]
        if aim == "cash":
            # All that is paid counts most, and then the largest receipt, so that it is spread.
            objective[-4 - len(start) : -4], objective[column] = 1, 0.01
        else:
            objective[column] = 1
        program = solver.Program(
            objective=objective,
            matrix=self._matrix,
            row_lower=self._row_lower,
            row_upper=self._row_upper,
            lower=self._lower,
            upper=self._upper,
            integer=self._integer,
        )
        found = solver.solve(
            program,
            time_limit=self._clock.left,
            start=start.astype(float).ravel(),
            watch=self._watch,
            options=_EXACT if aim in ("envy", "value") else _ROUGH,
        )
        if found.x is None:
            raise UnsettledError
        self._upper[column] = max(found.x[column], self._lower[column]) + 1e-9
        return exact_parts(
            found.x[: start.size].reshape(start.shape), self._estate.splittable
        ), found.status == "optimal"

    def _watch(self, *_: object) -> bool:
        self._clock.report()
        return not self._clock.left
