"""Ways to write the grouping of rows into cells. They give the same cells.

DuckDB spends much of its time on comparing each row's keys with its cell's, most of all in the 100,000 cells that a
score makes. The ways that only it runs compare numbers instead.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import prod

from evenhand.tables import limits

_LIMIT = f"LIMIT {limits.CELLS + 1}"


def hexadecimal(text: str) -> str:
    return text.encode(errors="backslashreplace").hex().upper()


@dataclass(frozen=True)
class CellGrouping:
    #: What follows FROM.
    rows: str
    keys: Sequence[str]
    #: What parts cells, beside their keys. The least values of a cell give what all its rows do.
    splits: Sequence[str]
    figures: Mapping[str, str]

    def by_keys(self) -> str:
        return self._cells(self.rows, self.keys)

    def by_digits(self, short: Collection[str]) -> str:
        """For keys of text of which some seem to be one byte ``short``. They were, if all the cells are ``sound``."""
        digits = {key: f"ascii({key})" for key in short}
        sound = " AND ".join(f"coalesce(max(strlen({key})), 1) = 1" for key in short)
        figures = {**self.figures, **{key: f"chr({digit})" for key, digit in digits.items()}, "sound": sound}
        others = [key for key in self.keys if key not in short]
        return CellGrouping(self.rows, others, [*digits.values(), *self.splits], figures).by_keys()

    def by_codes(self, usual: Mapping[str, Sequence[str]]) -> str:
        """For keys of text with no zero byte. A row whose keys are all ``usual`` or empty gets a number for them.

        Any other row keeps its keys, joined into one text.
        """
        sizes = [len(usual.get(key, ())) + 1 for key in self.keys]
        codes, decoded = [], []
        for at, key in enumerate(self.keys):
            step, texts = prod(sizes[:at]), [f"decode(unhex('{hexadecimal(text)}'))" for text in usual.get(key, ())]
            cases = "".join(f"WHEN {key} = {text} THEN {step * code} " for code, text in enumerate(texts, 1))
            codes.append(f"CASE {cases}WHEN {key} IS NULL THEN 0 END")
            listed = ", ".join(["CAST(NULL AS STRING)", *texts])
            decoded.append(
                f"CASE WHEN code IS NULL THEN nullif(split_part(joined, chr(0), {at + 1}), '') "
                f"ELSE [{listed}][1 + code // {step} % {sizes[at]}] END AS {key}"
            )
        coded = f"SELECT *, {' + '.join(codes)} AS code FROM {self.rows}"
        joined = f"CASE WHEN code IS NULL THEN concat({', chr(0), '.join(self.keys)}) END"
        cells = self._cells(f"(SELECT *, {joined} AS joined FROM ({coded}))", ["code", "joined"])
        return f"SELECT {', '.join([*decoded, *self.figures])} FROM ({cells})"

    def by_hash(self, counted: str) -> str:
        """For a file whose keys are quickly read alone. They are counted apart, and each cell finds its own again.

        The cells hold only if all are ``sound``: their rows, which the figure ``counted`` has, add up to those counts.
        """
        keys = ", ".join(self.keys)
        # Twice, so that a key and a split cannot cancel each other.
        of_keys, of_splits = f"hash({keys})", f"hash(hash({', '.join(self.splits)}))"
        hashed = f"(SELECT *, xor({of_keys}, {of_splits}) AS cell FROM {self.rows})"
        cells = CellGrouping(hashed, ["cell"], [], self.figures).by_keys()
        kinds = f"SELECT {keys}, count(*) AS n FROM {self.rows} GROUP BY {keys} {_LIMIT}"
        return (
            f"SELECT {', '.join([keys, *self.figures])}, "
            f"coalesce(sum({counted}) OVER (PARTITION BY {keys}), 0) = n AS sound "
            f"FROM ({kinds}) LEFT JOIN ({cells}) ON {of_keys} = xor(cell, {of_splits})"
        )

    def _cells(self, rows: str, keys: Sequence[str]) -> str:
        shown = [*keys, *(f"{figure} AS {name}" for name, figure in self.figures.items())]
        return f"SELECT {', '.join(shown)} FROM {rows} GROUP BY {', '.join([*keys, *self.splits])} {_LIMIT}"
