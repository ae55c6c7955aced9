"""What calamine does not tell of a sheet: what is hidden or struck through, its currencies, and how far it reaches."""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables import limits
from evenhand.tables._currencies import format_currency, shown_unit, with_scale
from evenhand.tables._formats import footnotes

Attributes = dict[str, str]
#: The first and last cells of a range, each as its row and column from 0.
Span = tuple[tuple[int, int], tuple[int, int]]

_CELL = re.compile(rb'c [^<>]*?\br="([A-Z]{1,3})([0-9]+)"[^<>/]*>')
_HIDING = re.compile(rb"""hidden=["'][1t]|ht=["']0["']|width=["']0["']""")
# A library writes a formula without working it out. An empty result is marked as text, which this does not match.
_UNWORKED = re.compile(rb'c r="([A-Z]{1,3})([0-9]+)"(?: s="[0-9]+"| t="n")*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
#: XlsxWriter gives each formula the result 0, and asks for the book to be worked out when it is opened.
_AT_ZERO = re.compile(rb'c r="([A-Z]{1,3})([0-9]+)"[^<>/]*><f[^<]*(?:</f>)?(?:<v>0</v>|<v ?/>|<v></v>)?</c>')
_TO_BE_WORKED = re.compile(rb'fullCalcOnLoad="(1|true)"')
_STYLED = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,10})"[^<>/]*? s="([0-9]+)"[^<>/]*>')
_FORMULA = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,10})"[^<>/]*><f[^<>]*>([^<]+)')
#: Gnumeric pads the hours, and calamine then leaves the time unread.
_PADDED_TIME = re.compile(r"PT0(\d\d)H(\d\d)M(\d\d)S")
#: The first two cells of SUM(B2:D2) or B2+C2, without dollar signs or OpenDocument's brackets.
_SUM = re.compile(r"(?:of:)?=?(?:SUM\(|SUBTOTAL\(\d+[,;])?([A-Z]+)([0-9]+)[:+,;]([A-Z]+)([0-9]+)")
_FIGURES = "0123456789.,'’()+-− \xa0\u202f"
#: A larger sheet is no table of goods, so its one currency meets no other.
_SMALL_BYTES = 1 << 20


@dataclass
class Outline:
    """Rows and columns count from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    #: The merged cells of an OpenDocument sheet. Calamine gives those of the other formats.
    merged: list[Span] = field(default_factory=list)
    #: For each column that has formulas without a saved result, the last row that has one.
    unworked: dict[int, int] = field(default_factory=dict)
    #: The currency that a cell's format shows, by its row and column.
    currencies: dict[tuple[int, int], str] = field(default_factory=dict)
    struck: set[tuple[int, int]] = field(default_factory=set)
    #: What a cell shows, such as 700¹ or 10:30:00, under the other text that calamine gives for it.
    respelled: Mapping[str, str] = field(default_factory=dict)
    #: Those in which a formula adds up other rows, or other columns.
    summed_rows: set[int] = field(default_factory=set)
    summed_columns: set[int] = field(default_factory=set)

    def note_formula(self, row: int, column: int, formula: str) -> None:
        if not (found := formula and _SUM.match(re.sub(r"[$\[\].]", "", formula))):
            return
        if found[2] == found[4] == str(row + 1):
            self.summed_columns.add(column)
        elif found[1] == found[3] and _column_number(found[1].encode()) == column + 1:
            self.summed_rows.add(row)


def read_outlines(path: Path, name: str) -> dict[str, Outline]:
    """Each sheet's outline, by its title. Call it first, since it refuses a workbook that would exhaust memory."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return _of_xls(path)
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(
                msg(
                    "{path:q} unpacks to more than the limit of {n} MB. Save the sheet as CSV.",
                    path=name,
                    n=limits.WORKBOOK_BYTES // 10**6,
                )
            )
        if "xl/workbook.bin" in archive.namelist():
            raise InputError(
                msg("{path:q} is a binary workbook, in which hidden rows cannot be seen. Save it as xlsx.", path=name)
            )
        return _of_ods(archive, name) if "content.xml" in archive.namelist() else _of_xlsx(archive, name)


def _check_extent(rows: int, columns: int, name: str) -> None:
    """Calamine holds a sheet's whole rectangle in memory, so one stray cell in a far corner would exhaust it."""
    if rows * columns > limits.WORKBOOK_CELLS:
        raise InputError(
            msg(
                "A sheet of {path:q} spans {rows} rows and {columns} columns, over the limit of {n} cells. "
                "Delete any stray cell far from the table, or save the sheet as CSV.",
                path=name,
                rows=rows,
                columns=columns,
                n=limits.WORKBOOK_CELLS,
            )
        )


def _walk(
    archive: zipfile.ZipFile,
    member: str,
    visit: Callable[[str, Attributes], None],
    read: Callable[[str], None] | None = None,
) -> None:
    """Visit each element's start, with its tag free of any prefix, and ``read`` the text between tags."""
    parser = expat.ParserCreate()
    parser.buffer_text, parser.CharacterDataHandler = True, read
    parser.StartElementHandler = lambda tag, attributes: visit(tag.rpartition(":")[2], attributes)
    with archive.open(member) as stream:
        parser.ParseFile(stream)


def _of_xlsx(archive: zipfile.ZipFile, name: str) -> dict[str, Outline]:
    members = [member for member in archive.namelist() if "worksheets/" in member and member.endswith(".xml")]
    styles = _styles(archive)
    is_pending = "xl/workbook.xml" in archive.namelist() and _TO_BE_WORKED.search(archive.read("xl/workbook.xml"))
    no_result = _AT_ZERO if is_pending else _UNWORKED
    found = {posixpath.basename(member): _survey(archive, member, name, styles, no_result) for member in members}
    footnoted = footnotes.in_xlsx(archive)
    for outline in found.values():
        outline.respelled = footnoted
    if all(outline == Outline() for outline in found.values()):
        return {}
    titles: dict[str, str] = {}
    targets: dict[str, str] = {}

    def visit(tag: str, attributes: Attributes) -> None:
        if tag == "sheet":
            titles.update({value: attributes["name"] for key, value in attributes.items() if key.endswith(":id")})
        elif tag == "Relationship":
            targets[attributes["Id"]] = posixpath.basename(attributes["Target"])

    for member in archive.namelist():
        if re.search(r"(^|/)workbook\d*\.xml(\.rels)?$", member, re.IGNORECASE):
            _walk(archive, member, visit)
    return {title: found[targets[key]] for key, title in titles.items() if targets[key] in found}


class _Styles(NamedTuple):
    """By the number that cells know a style by."""

    currencies: Mapping[bytes, str]
    struck: Collection[bytes]


def _styles(archive: zipfile.ZipFile) -> _Styles:
    # The two built-in formats of percentages.
    codes = {"9": "0%", "10": "0.00%"}
    styles: list[Attributes] = []
    fonts: list[bool] = []
    section = ""

    def visit(tag: str, attributes: Attributes) -> None:
        nonlocal section
        if tag in ("numFmts", "fonts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            codes[attributes.get("numFmtId", "")] = attributes.get("formatCode", "")
        elif (section, tag) == ("cellXfs", "xf"):
            styles.append(attributes)
        elif (section, tag) == ("fonts", "font"):
            fonts.append(False)
        elif (section, tag) == ("fonts", "strike"):
            fonts[-1] = attributes.get("val", "1") in ("1", "true")

    if "xl/styles.xml" in archive.namelist():
        _walk(archive, "xl/styles.xml", visit)
    numbered = {b"%d" % at: style for at, style in enumerate(styles)}
    units = {key: format_currency(codes.get(style.get("numFmtId", ""), "")) for key, style in numbered.items()}
    lined = {str(at) for at, is_struck in enumerate(fonts) if is_struck}
    struck = {key for key, style in numbered.items() if style.get("fontId") in lined}
    return _Styles({key: unit for key, unit in units.items() if unit}, struck)


def _survey(archive: zipfile.ZipFile, member: str, name: str, styles: _Styles, no_result: re.Pattern[bytes]) -> Outline:
    """Check how far the values reach. The sheet is parsed only if anything may be hidden, since that is slow."""
    unworked: dict[int, int] = {}
    currencies: dict[tuple[int, int], str] = {}
    struck: set[tuple[int, int]] = set()
    is_small = archive.getinfo(member).file_size <= _SMALL_BYTES
    units = styles.currencies
    if not is_small and len(set(units.values()) - {"%"}) < 2:
        units = {style: unit for style, unit in units.items() if unit == "%"}
    rows, letters, rest, hides = 0, {b"A"}, b"", False
    with archive.open(member) as stream:
        while chunk := stream.read(1 << 22):
            # The sheet's own record of its extent counts formatted cells too.
            if cells := _CELL.findall(text := rest + chunk):
                rows = max(rows, int(cells[-1][1][:10]))
                letters.update(column for column, _ in cells)
            hides = hides or bool(_HIDING.search(text))
            if b"<f" in text:
                unworked |= {_column_number(column) - 1: int(row[:10]) - 1 for column, row in no_result.findall(text)}
            for column, row, style in _STYLED.findall(text) if units or styles.struck else ():
                if style in units:
                    currencies[int(row) - 1, _column_number(column) - 1] = units[style]
                if style in styles.struck:
                    struck.add((int(row) - 1, _column_number(column) - 1))
            rest = chunk[-200:]
    _check_extent(rows, max(map(_column_number, letters)), name)
    outline = _hidden_in(archive, member) if hides else Outline()
    outline = replace(outline, unworked=unworked, currencies=currencies, struck=struck)
    if is_small:
        for column, row, formula in _FORMULA.findall(archive.read(member)):
            outline.note_formula(int(row) - 1, _column_number(column) - 1, formula.decode(errors="replace"))
    return outline


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * int(26**place) for place, letter in enumerate(reversed(letters)))


def _hidden_in(archive: zipfile.ZipFile, member: str) -> Outline:
    outline, row = Outline(), 0

    def is_hidden(attributes: Attributes, size: str) -> bool:
        return attributes.get("hidden") in ("1", "true") or attributes.get(size) == "0"

    def visit(tag: str, attributes: Attributes) -> None:
        nonlocal row
        if tag == "row":
            row = int(attributes.get("r", row + 1))
            if is_hidden(attributes, "ht"):
                outline.hidden_rows.append(range(row - 1, row))
        elif tag == "col" and is_hidden(attributes, "width"):
            outline.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))

    _walk(archive, member, visit)
    return outline


def _of_ods(archive: zipfile.ZipFile, name: str) -> dict[str, Outline]:
    """Rows and cells have no numbers here. Each follows the last, and may stand for many alike."""
    outlines: dict[str, Outline] = {}
    outline, rows, columns, cells, width = Outline(), range(0), range(0), range(0), 0
    is_number = is_named = False
    style, lined, lined_columns, times = "", set[str](), list[range](), set[str]()

    def shows(text: str) -> None:
        signs = re.split(r"[\d.,]+", text)
        if unit := "%" if text == "%" else with_scale(shown_unit(text) or shown_unit(signs[0]), text):
            outline.currencies |= {(row, column): unit for row in rows for column in cells}

    def read(text: str) -> None:
        # A format such as 0 "TL" makes no cell of money, and is seen only in the text that the cell shows.
        if is_number and (not is_named or with_scale(None, text)):
            shows(text.strip(_FIGURES))

    def visit(tag: str, attributes: Attributes) -> None:
        nonlocal outline, rows, columns, cells, width, is_number, is_named, style

        def after(last: range, what: str) -> range:
            return range(last.stop, last.stop + int(attributes.get(f"table:number-{what}-repeated", 1)))

        hidden = attributes.get("table:visibility", "visible") != "visible"
        is_number = is_number and tag in ("p", "s", "span")
        style = attributes.get("style:name", style)
        lined.update([style] * (attributes.get("style:text-line-through-style", "none") != "none"))
        if tag == "table":
            lined_columns.clear()
            outline = outlines.setdefault(attributes.get("table:name", ""), Outline())
            rows, columns, width = range(0), range(0), 0
        elif tag == "table-column":
            columns = after(columns, "columns")
            outline.hidden_columns += [columns] * hidden
            lined_columns.extend([columns] * (attributes.get("table:default-cell-style-name") in lined))
        elif tag == "table-row":
            rows, cells = after(rows, "rows"), range(0)
            outline.hidden_rows += [rows] * hidden
        elif tag in ("table-cell", "covered-table-cell"):
            cells = after(cells, "columns")
            if "office:value-type" in attributes:
                _check_extent(rows.stop, width := max(width, cells.stop), name)
                own = attributes.get("table:style-name")
                if own in lined or (own is None and any(cells.start in part for part in lined_columns)):
                    outline.struck.update(product(rows, cells))
                outline.note_formula(rows.start, cells.start, attributes.get("table:formula", ""))
                times.add(attributes.get("office:time-value", ""))
                shows(
                    named := "%"
                    if attributes["office:value-type"] == "percentage"
                    else attributes.get("office:currency", "")
                )
                is_named = bool(named)
                is_number = attributes["office:value-type"] in ("float", "currency")
            if (spanned := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                outline.merged.append(((rows.start, cells.start), (rows.start + spanned - 1, cells.start)))

    _walk(archive, "content.xml", visit, read)
    padded = filter(None, map(_PADDED_TIME.fullmatch, times))
    respelled = footnotes.in_ods(archive) | {time[0]: ":".join(time.groups()) for time in padded}
    return {title: replace(outline, respelled=respelled) for title, outline in outlines.items()}


def _of_xls(path: Path) -> dict[str, Outline]:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=path.read_bytes(), formatting_info=True, logfile=io.StringIO())
    except Exception:
        # It raises errors of every kind. Calamine comes next, and names the fault: a password, or another format.
        return {}
    codes = {key: found.format_str or "" for key, found in book.format_map.items()}
    units = [format_currency(codes.get(style.format_key, "")) for style in book.xf_list]
    lined = {at for at, style in enumerate(book.xf_list) if book.font_list[style.font_index].struck_out}
    return {
        sheet.name: Outline(
            [range(row, row + 1) for row, shown in sheet.rowinfo_map.items() if shown.hidden],
            [range(column, column + 1) for column, shown in sheet.colinfo_map.items() if shown.hidden],
            currencies={
                (row, column): unit
                for row in range(sheet.nrows)
                for column, kind in enumerate(sheet.row_types(row))
                if kind == xlrd.XL_CELL_NUMBER and (unit := units[sheet.cell_xf_index(row, column)])
            },
            respelled=footnotes.in_xls(book, sheet),
            struck={
                (row, column)
                for row in range(sheet.nrows if lined else 0)
                for column in range(sheet.row_len(row))
                if sheet.cell_xf_index(row, column) in lined
            },
        )
        for sheet in book.sheets()
    }
