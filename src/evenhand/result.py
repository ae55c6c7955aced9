"""What every result can do: become JSON, a frame, a summary, a report or a notebook cell."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from evenhand.files import REPORT, PathLike
from evenhand.i18n import Message

if TYPE_CHECKING:
    import pandas


def as_json(part: Any, **keys: str) -> Any:
    """A part of a result as JSON holds it. Exact numbers, dates and messages become text.

    A record's keys are its fields, but for those that ``keys`` rename.
    """
    if part is None or type(part) in (str, int, float, bool):
        return part
    if isinstance(part, Mapping):
        return {name: as_json(value) for name, value in part.items()}
    if isinstance(part, list | tuple):
        return list(map(as_json, part))
    if isinstance(part, Fraction):
        # Python refuses to write a whole number of over 4,300 digits, and `Decimal` does not.
        return f"{Decimal(part.numerator)}/{Decimal(part.denominator)}".removesuffix("/1")
    if isinstance(part, date | Message):
        return str(part)
    if is_dataclass(part):
        return {keys.get(field.name, field.name): as_json(getattr(part, field.name)) for field in fields(part)}
    return part


def frame_of(table: Any) -> "pandas.DataFrame":
    try:
        import pandas
    except ModuleNotFoundError as error:
        error.add_note("to_frame() needs pandas: pip install pandas.")
        raise
    return pandas.DataFrame(table)


class Result(ABC):
    """A computed result. Subclasses are frozen dataclasses, and hold data rather than sentences."""

    #: The module under ``evenhand.reports`` that has ``summary(result, t)`` and ``report(result, t)``.
    view: ClassVar[str]

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The document that ``--json`` prints."""

    def __init_subclass__(cls) -> None:
        # A dataclass would otherwise write its own, with every array in full.
        cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    @abstractmethod
    def to_records(self) -> list[dict[str, Any]]:
        """The main table, as a flat mapping for each row."""

    def to_frame(self) -> "pandas.DataFrame":
        """The main table, as a pandas frame. For exact fractions or another library, take `to_records`."""
        rows = self.to_records()
        # To pandas a fraction is no number, and it would write 333.33 as 33333/100.
        return frame_of([{name: float(v) if isinstance(v, Fraction) else v for name, v in row.items()} for row in rows])

    def summary(self, lang: str = "en") -> str:
        """The terminal summary, as plain text."""
        from evenhand.reports.render import summary_text

        return summary_text(self, lang)

    def to_html(self, lang: str = "en") -> str:
        """The report, as one self-contained page."""
        from evenhand.reports.render import report_page

        return report_page(self, lang)

    def save_report(self, path: PathLike, lang: str = "en") -> None:
        """Write the report to an HTML file."""
        REPORT.check(path)
        REPORT.write(path, self.to_html(lang))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: see summary(), to_frame() or to_dict()>"

    def __str__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        from evenhand.reports.render import notebook_cell

        return notebook_cell(self, "en")


class PersonalResult(Result):
    """A division among people. Its view also has ``pages(result, t)``, which gives each name its document."""

    def save_pages(self, folder: PathLike, lang: str = "en") -> dict[str, Path]:
        """Write a private page for each person, named after them, with nothing of the others' answers in it.

        Parameters
        ----------
        folder
            Where to write. It is made if it does not exist.
        lang
            The language of the pages.

        Returns
        -------
        dict
            Each person's file.
        """
        from evenhand.reports.render import write_pages

        return write_pages(self, folder, lang)
