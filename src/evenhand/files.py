"""Writing output: whole or not at all, in the format that its name says, and over no file but one of its own kind."""

import json
import os
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import msg

PathLike = str | os.PathLike[str]

# A date, a version, a scratch file's ending or a long random one names no format.
_FORMAT = re.compile(r"\.(?!(?:tmp|temp|out|new|part|dat|data|v\d+)$)(?=.*[a-z])(?:[a-z0-9]{1,8}|jsonlines)")
# Windows keeps these names for itself.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)
_OPENING_BYTES = 1 << 20


class Kind(ABC):
    """A kind of file that a command writes."""

    @property
    @abstractmethod
    def suffixes(self) -> Sequence[str]:
        """The endings that its name may have. The first is assumed for a name that says no format."""

    @abstractmethod
    def holds(self, path: Path) -> bool:
        """Whether an existing file is of this kind, and so may be replaced."""

    def suffix(self, path: PathLike) -> str:
        """The format that a name asks for. One that this kind is not written in is refused."""
        name = Path(path).name.lower()
        if own := next((suffix for suffix in self.suffixes if name.endswith(suffix)), None):
            return own
        if _FORMAT.fullmatch(Path(name).suffix):
            raise InputError(
                msg(
                    "{path:q} names a format that this output is not written in. End the name with {suffixes:or}.",
                    path=str(path),
                    suffixes=list(self.suffixes),
                )
            )
        return self.suffixes[0]

    def check(self, path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
        """Refuse a path that cannot or must not be written. Call it before long work, so that none is lost."""
        check_place(path, inputs)
        self.suffix(path)
        target = Path(path)
        if target.exists() and target.stat().st_size and not self.holds(target):
            raise self.kept(path)

    def kept(self, path: PathLike) -> InputError:
        """Why an existing file is not replaced."""
        return InputError(
            msg(
                "{path:q} exists, and is not an earlier output of this kind, so it is kept. "
                "Choose another name, or delete it first.",
                path=str(path),
            )
        )

    @contextmanager
    def replacing(self, path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
        """Yield a scratch path that becomes ``path`` only if the block ends without an error."""
        self.check(path, inputs)
        target = Path(path).resolve()
        try:
            with _scratch_beside(target) as scratch:
                if target.exists():
                    scratch.chmod(target.stat().st_mode)
                yield scratch
                scratch.replace(target)
        except OSError as error:
            raise _unwritable(path, error) from error


@dataclass(frozen=True)
class TextKind(Kind):
    """A kind of UTF-8 document, which is known again by a pattern that matches from its first byte."""

    endings: tuple[str, ...]
    opening: bytes

    @property
    def suffixes(self) -> Sequence[str]:
        return self.endings

    def holds(self, path: Path) -> bool:
        with path.open("rb") as file:
            return bool(re.match(self.opening, file.read(_OPENING_BYTES), re.DOTALL))

    def write(self, path: PathLike, text: str, inputs: Iterable[PathLike] = ()) -> None:
        """Write the text, with its line endings as given."""
        with self.replacing(path, inputs) as scratch:
            # A file's name may hold bytes that are not UTF-8, and reports quote it.
            scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def _stored_json(name: str) -> TextKind:
    return TextKind((".json",), rb'\s*\{.*"format"\s*:\s*"evenhand\.%b/' % name.encode())


def _card(first_key: str) -> TextKind:
    return TextKind((".md", ".markdown"), rb'---\r?\n%b: .*\n- "evenhand"' % first_key.encode())


REPORT = TextKind((".html", ".htm"), rb'<!doctype html>.*<article class="evenhand ')
COUNTS = _stored_json("counts")
POLICY = _stored_json("policy")
MODEL_CARD = _card("pipeline_tag")
DATASET_CARD = _card("pretty_name")
# A plan holds somebody's answers, so nothing matches.
PLAN = TextKind((".toml",), rb"(?!)")


class _Folder(Kind):
    """A folder that takes a file for each person. It is made if need be, and each file is checked as it is written."""

    suffixes = ()

    def holds(self, path: Path) -> bool:
        return path.is_dir()

    def check(self, path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
        folder = Path(path)
        if folder.exists() and not self.holds(folder):
            raise InputError(msg("{path:q} is a file. Give the name of a folder.", path=str(path)))
        if not folder.exists() and folder.suffix.lower() in (".xlsx", ".csv", ".html", ".pdf", ".zip"):
            raise InputError(msg("{path:q} is a file's name, and this output is a folder of files.", path=str(path)))
        check_place(folder / os.urandom(8).hex() if folder.exists() else folder)

    def paths(self, path: PathLike, names: Iterable[str], suffix: str) -> list[Path]:
        """Make the folder, and name a file in it after each person, in a way that every system accepts."""
        self.check(path)
        Path(path).mkdir(exist_ok=True)
        taken: set[str] = set()
        paths = []
        for name in names:
            stem = _file_stem(name)
            # Some systems do not tell case apart.
            numbered = (f"{stem} ({number})" if number > 1 else stem for number in count(1))
            stem = next(choice for choice in numbered if choice.upper() not in taken)
            taken.add(stem.upper())
            paths.append(Path(path) / (stem + suffix))
        return paths


FOLDER = _Folder()


def _file_stem(name: str) -> str:
    kept = (sign if unicodedata.category(sign)[0] in "LMN" or sign in "-_'" else " " for sign in name)
    stem = " ".join(unicodedata.normalize("NFC", "".join(kept)).split())[:50].strip(" -") or "_"
    return stem + "_" if _DEVICE.fullmatch(stem) else stem


def check_place(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse a path where no file can be written, or that is one of the inputs."""
    target = Path(path)
    if str(path) == "-":
        raise InputError(msg("An output needs the name of a file. To print the result, use --json."))
    try:
        exists, inputs = target.exists(), list(inputs)
        if exists and not target.is_file():
            raise InputError(msg("{path:q} is a folder or a device. Give the name of a file.", path=str(path)))
        if not target.parent.is_dir():
            raise InputError(msg("The folder {path:q} does not exist. Create it first.", path=str(target.parent)))
        if exists and any(_is_same(target, source) for source in inputs):
            raise InputError(msg("{path:q} is one of the inputs. Choose another name for the output.", path=str(path)))
        if target.suffix == ".parquet" and any(_is_within(target, source) for source in inputs):
            message = msg(
                "{path:q} would become part of the table that is read. Choose another folder.", path=str(path)
            )
            raise InputError(message)
        # Only trying shows it: permissions say nothing of a read-only disk, or of a file that Excel has locked.
        if exists:
            target.open("r+b").close()
        with _scratch_beside(target.resolve()):
            pass
    except OSError as error:
        raise _unwritable(path, error) from error


def _is_same(target: Path, source: PathLike) -> bool:
    with suppress(OSError):
        return os.path.samestat(target.stat(), os.fstat(0) if str(source) == "-" else Path(source).stat())
    return False


def _is_within(target: Path, source: PathLike) -> bool:
    return any(_is_same(folder, source) for folder in target.resolve().parents)


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    scratch = target.with_name(f".evenhand-{os.urandom(8).hex()}")
    try:
        scratch.touch(exist_ok=False)
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def unreadable(path: PathLike, error: OSError) -> InputError:
    return InputError(msg("Could not read {path:q}: {reason}.", path=str(path), reason=error.strerror))


def _unwritable(path: PathLike, error: OSError) -> InputError:
    return InputError(
        msg("Could not write {path:q}: {reason}. Choose another place.", path=str(path), reason=error.strerror)
    )


def json_text(document: Any) -> str:
    """The one way that we spell JSON. NaN and Infinity are refused: undefined is ``None``."""
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def spreadsheet_text(text: str) -> str:
    """A name made safe for a CSV cell: a spreadsheet would run one that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
