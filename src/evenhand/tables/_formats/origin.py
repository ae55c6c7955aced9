"""What a table's source knows of its cells beyond their text."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple


class Merged(NamedTuple):
    text: str
    heading: str
    lines: range


class Origin:
    """By default a frame or the like, whose cells have types and no formats."""

    from_spreadsheet = False

    def written(self, texts: Sequence[str]) -> Sequence[str]:
        """Those of some cells that are text, and not numbers that were spelled here with a decimal point."""
        # No number is spelled with a final zero.
        return texts if any(re.search(r"\.[0-9]{2}0$", text) for text in texts) else ()

    def is_bare_among_quoted(self, text: str, column: int) -> bool:
        """Whether it alone has no quotation marks in its column, which is how R tells an empty cell from a name."""
        return False

    @property
    def merged(self) -> Sequence[Merged]:
        """The cells that are merged down several rows, and so are read in each."""
        return ()

    @property
    def repeated_headers(self) -> Collection[int]:
        """The lines, among those read so far, on which the header stands again."""
        return ()

    @property
    def titles(self) -> Sequence[str]:
        """The lines above the header, which may give the unit."""
        return ()

    @property
    def summed(self) -> Collection[str]:
        """The names of the rows and columns in which a formula adds up others."""
        return ()

    @property
    def currencies(self) -> Mapping[str, str]:
        """The currency that a cell's format shows, by the cell's text."""
        return {}

    @property
    def percentages(self) -> Collection[str]:
        """The texts of the cells whose format shows them in percent."""
        return ()
