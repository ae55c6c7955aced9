"""Arithmetic on rows, written once and worked out by NumPy or in SQL."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, Self

import numpy as np

#: Each operation in NumPy, and in the SQL that DuckDB and Spark share. A test is 1 or 0.
_OPERATIONS: dict[str, tuple[Callable[..., Any], str]] = {
    "+": (partial(np.add, dtype=float), "({} + {})"),
    "-": (partial(np.subtract, dtype=float), "({} - {})"),
    "*": (partial(np.multiply, dtype=float), "({} * {})"),
    "/": (np.divide, "({} / {})"),
    "<": (np.less, "coalesce(CAST({} < {} AS INT), 0)"),
    "<=": (np.less_equal, "coalesce(CAST({} <= {} AS INT), 0)"),
    "and": (np.logical_and, "CAST({} > 0 AND {} > 0 AS INT)"),
    "least": (np.minimum, "least({}, {})"),
    "greatest": (np.maximum, "greatest({}, {})"),
    "abs": (np.abs, "abs({})"),
    "sign": (np.sign, "CAST(sign({}) AS DOUBLE)"),
    "floor": (np.floor, "CAST(floor({}) AS DOUBLE)"),
    "log": (np.log, "ln({})"),
    "sqrt": (np.sqrt, "sqrt({})"),
    "exp": (np.exp, "exp({})"),
    "known": (lambda values: ~np.isnan(values), "CAST({} IS NOT NULL AS INT)"),
    "either": (lambda values, others: np.where(np.isnan(values), others, values), "coalesce({}, {})"),
}


@dataclass(frozen=True, eq=False)
class Term:
    """A number for each row. It must be defined wherever it is added up: no division by 0, nor log of it."""

    #: An operation on ``parts``, or else a leaf: "constant", "number" (a column) or "given" (an array by cell).
    operation: str
    parts: tuple["Term", ...] = ()
    value: Any = None

    @classmethod
    def of(cls, value: "Self | float") -> Self:
        return value if isinstance(value, Term) else cls("constant", value=float(value))

    @classmethod
    def sum(cls, terms: Iterable["Term | float"]) -> "Term":
        return reduce(Term.__add__, terms, cls.of(0))

    @classmethod
    def all(cls, tests: Iterable["Term"]) -> "Term":
        return reduce(Term.__and__, tests, cls.of(1))

    def _with(self, operation: str, *others: "Term | float") -> "Term":
        parts = (self, *map(Term.of, others))
        if (neutral := {"+": 0, "*": 1, "and": 1}.get(operation)) is not None:
            for one, other in (parts, parts[::-1]):
                if one.is_constant(neutral):
                    return other
        return Term(operation, parts)

    def is_constant(self, value: float) -> bool:
        return self.operation == "constant" and self.value == value

    def __add__(self, other: "Term | float") -> "Term":
        return self._with("+", other)

    def __sub__(self, other: "Term | float") -> "Term":
        return self._with("-", other)

    def __rsub__(self, other: float) -> "Term":
        return Term.of(other) - self

    def __mul__(self, other: "Term | float") -> "Term":
        return self._with("*", other)

    def __truediv__(self, other: "Term | float") -> "Term":
        return self._with("/", other)

    def __rtruediv__(self, other: float) -> "Term":
        return Term.of(other) / self

    def __lt__(self, other: "Term | float") -> "Term":
        return self._with("<", other)

    def __le__(self, other: "Term | float") -> "Term":
        return self._with("<=", other)

    def __gt__(self, other: "Term | float") -> "Term":
        return Term.of(other) < self

    def __ge__(self, other: "Term | float") -> "Term":
        return Term.of(other) <= self

    def __and__(self, other: "Term") -> "Term":
        return self._with("and", other)

    def __abs__(self) -> "Term":
        return self._with("abs")

    def sign(self) -> "Term":
        return self._with("sign")

    def floor(self) -> "Term":
        return self._with("floor")

    def log(self) -> "Term":
        return self._with("log")

    def sqrt(self) -> "Term":
        return self._with("sqrt")

    def exp(self) -> "Term":
        return self._with("exp")

    def clip(self, low: float = -math.inf, high: float = math.inf) -> "Term":
        raised = self._with("greatest", low) if low > -math.inf else self
        return raised._with("least", high) if high < math.inf else raised

    def known(self) -> "Term":
        return self._with("known")

    def otherwise(self, other: "Term | float") -> "Term":
        """With another value where this one is missing."""
        return self._with("either", other)

    def among(self, values: Iterable[float]) -> "Term":
        """Whether it is one of some whole numbers."""
        return Term("among", (self,), np.array(sorted(values), np.float64))

    def leaves(self) -> Iterator["Term"]:
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.leaves()

    def computed(self, leaf: Callable[["Term"], Any], done: dict["Term", Any]) -> Any:
        """Its values in NumPy. ``done`` keeps those of every part, so that a shared one is worked out once."""
        if self not in done:
            parts = [part.computed(leaf, done) for part in self.parts]
            if self.operation == "among":
                # Whole numbers are looked up faster, but an empty cell is none.
                with np.errstate(invalid="ignore"):
                    whole = np.asarray(parts[0]).astype(np.int64)
                done[self] = np.isin(whole, self.value.astype(np.int64)) & ~np.isnan(parts[0])
            elif parts:
                done[self] = _OPERATIONS[self.operation][0](*parts)
            else:
                done[self] = self.value if self.operation == "constant" else leaf(self)
        return done[self]

    def sql(self, leaf: Callable[["Term"], str]) -> str:
        parts = [part.sql(leaf) for part in self.parts]
        if self.operation == "among":
            return f"CAST({parts[0]} IN ({', '.join(map(literal, self.value))}) AS INT)"
        if parts:
            return _OPERATIONS[self.operation][1].format(*parts)
        return literal(self.value) if self.operation == "constant" else leaf(self)


def literal(value: float) -> str:
    return f"({value:.17e})"
