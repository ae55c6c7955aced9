"""Figures with a raised footnote mark. Calamine gives 700¹ as 7001, so each function maps that text back."""

import re
from collections.abc import Iterable
from typing import Any
from zipfile import ZipFile

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_IN_XLSX = re.compile(
    r'<t[^<>]*>([^<]*[0-9])</t></r><r><rPr>(?:<[^<>]*/>){0,9}?<vertAlign val="superscript"/>(?:<[^<>]*/>){0,9}</rPr>'
    r"<t[^<>]*>([0-9][0-9,]*)</t></r></si>"
)
_RAISING_IN_ODS = re.compile(r'style:name="([^"]+)"[^<>]*><style:text-properties [^<>]*text-position="(?:super|[1-9])')
_IN_ODS = re.compile(r'>([^<>]*[0-9])(?:</text:span>)?<text:span text:style-name="([^"]+)">([0-9][0-9,]*)</text:span><')
#: Published tables are small, and a large part is not worth a second reading.
_MOST_BYTES = 1 << 24


def _restored(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {figure + mark: figure + mark.translate(_RAISED) for figure, mark in pairs}


def _part(archive: ZipFile, member: str, sign: bytes) -> str:
    is_small = member in archive.namelist() and archive.getinfo(member).file_size <= _MOST_BYTES
    return data.decode(errors="replace") if is_small and sign in (data := archive.read(member)) else ""


def in_xlsx(archive: ZipFile) -> dict[str, str]:
    return _restored(_IN_XLSX.findall(_part(archive, "xl/sharedStrings.xml", b"superscript")))


def in_ods(archive: ZipFile) -> dict[str, str]:
    raising = set(_RAISING_IN_ODS.findall(content := _part(archive, "content.xml", b"text-position")))
    return _restored((figure, mark) for figure, style, mark in _IN_ODS.findall(content) if style in raising)


def in_xls(book: Any, sheet: Any) -> dict[str, str]:
    last_runs = ((str(sheet.cell_value(*cell)), runs[-1]) for cell, runs in sheet.rich_text_runlist_map.items())
    raised = ((text, at) for text, (at, font) in last_runs if at and book.font_list[font].escapement == 1)
    return _restored((text[:at], text[at:]) for text, at in raised)
