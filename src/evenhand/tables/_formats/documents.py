"""Bytes to text, and the files that are read whole: JSON, TOML and plain text."""

import codecs
import gzip
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.files import PathLike, unreadable
from evenhand.i18n import msg
from evenhand.tables import limits

_CHUNK = 1 << 20
_EVIDENCE = 100_000
_NOT_PLAIN = re.compile(rb"[\x00\x80-\xff]")
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    "gb18030",
    # Excel's “CSV (MS-DOS)” and “CSV (Macintosh)”, but for the Western cp850, in which a £ of Windows is a ú.
    *("cp857", "mac-roman", "mac-turkish"),
)


@contextmanager
def opened(path: PathLike, name: str | None = None) -> Iterator[BufferedIOBase]:
    """A file's bytes, unpacked if it is gzip. Whatever goes wrong in reading them becomes an `InputError`."""
    name = name or str(path)
    try:
        with Path(path).open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
    except FileNotFoundError:
        raise InputError(msg("There is no file {path:q}. Check its name and folder.", path=name)) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise damaged(name) from error
    except OSError as error:
        raise unreadable(name, error) from error


def damaged(name: str) -> InputError:
    return InputError(msg("{path:q} is damaged or cut short. Save or copy it again.", path=name))


def detect_encoding(stream: BufferedIOBase) -> str:
    """The encoding that chardet finds in a short text, or in a long one's first lines that are not plain ASCII."""
    evidence = bytearray()
    while len(evidence) < _EVIDENCE and (chunk := stream.read(_CHUNK) + stream.readline(_CHUNK)):
        if not chunk.isascii() or b"\0" in chunk:
            evidence += chunk if len(chunk) < _EVIDENCE else b"".join(filter(_NOT_PLAIN.search, BytesIO(chunk)))
    if not evidence:
        return "utf-8"
    import chardet

    found = chardet.detect(evidence, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    return found["encoding"] or "utf-8"


def codec(encoding: str) -> str:
    """Python's name for an encoding. UTF-8 may start with a byte-order mark."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            msg("{name:q} is not an encoding. Try utf-8, utf-16, windows-1252 or windows-1254.", name=encoding),
            "encoding",
        ) from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


def undecodable(name: str, encoding: str) -> InputError:
    return InputError(
        msg(
            "{path:q} is not text in the encoding {encoding}. Save it as UTF-8, or name its encoding with --encoding.",
            path=name,
            encoding=encoding.removesuffix("-sig"),
        ),
        "encoding",
    )


def read_text(path: PathLike, *, encoding: str | None = None) -> str:
    """The text of a user's file, in whatever encoding it was saved, with ``\\n`` ending its lines."""
    with opened(path) as stream:
        data = stream.read(limits.DOCUMENT_BYTES + 1)
    if len(data) > limits.DOCUMENT_BYTES:
        raise InputError(
            msg("{path:q} is larger than the limit of {n} MB.", path=str(path), n=limits.DOCUMENT_BYTES // 10**6)
        )
    encoding = codec(encoding or detect_encoding(BytesIO(data)))
    try:
        return data.decode(encoding).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeError:
        raise undecodable(str(path), encoding) from None


def parse_json(text: str, name: str, *, exact: bool = False, first_line: int = 1) -> Any:
    """Like `read_json`, for text that is already at hand. ``name`` is what errors call it."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        if len(members) < len(pairs):
            seen: set[str] = set()
            key = next(key for key, _ in pairs if key in seen or seen.add(key))  # type: ignore[func-returns-value]
            raise InputError(msg("{path:q} has the key {key:q} twice in one place. Keep one.", path=name, key=key))
        return members

    try:
        number = Decimal if exact else float
        return json.loads(text, object_pairs_hook=unique, parse_float=number, parse_constant=number)
    except json.JSONDecodeError as error:
        raise InputError(
            msg(
                "{path:q} is not valid JSON at line {line:d}, column {column:d}. "
                "Look there for a missing or extra comma, quote or bracket.",
                path=name,
                line=error.lineno + first_line - 1,
                column=error.colno,
            )
        ) from None
    except InputError:
        raise
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError(msg("{path:q} is nested too deeply, or has a number that is too long.", path=name)) from None


def read_json(path: PathLike, *, exact: bool = False, encoding: str | None = None) -> Any:
    """A user's JSON file. A key that is repeated is refused, and a syntax error is named by its line.

    With ``exact``, decimals come back as `Decimal` rather than as floats. NaN and Infinity are let through, so that
    the caller can say which value is at fault.
    """
    return parse_json(read_text(path, encoding=encoding), str(path), exact=exact)


def read_toml(path: PathLike, *, exact: bool = False, encoding: str | None = None) -> dict[str, Any]:
    """A user's TOML file. With ``exact``, decimals come back as `Decimal` rather than as floats."""
    import tomllib

    text = read_text(path, encoding=encoding)
    try:
        return tomllib.loads(text, parse_float=Decimal if exact else float)
    except (ValueError, RecursionError, ArithmeticError) as error:
        at = re.search(r"at line (\d+)", str(error))
        raise InputError(
            msg(
                "{path:q} is not valid TOML at line {line:d}. "
                "Look there for a missing or curly quote, a missing bracket, "
                "a backslash, a decimal comma or a repeated key.",
                path=str(path),
                line=int(at[1]) if at else text.rstrip().count("\n") + 1,
            )
        ) from None
