"""The names of people and goods."""

import re
from collections.abc import Callable, Sequence, Set
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import Literal

from evenhand.errors import InputError, suggestion
from evenhand.files import spreadsheet_text
from evenhand.i18n import Message, msg
from evenhand.tables import (
    TRUTH,
    Spellings,
    fold,
    fold_value,
    is_date,
    is_number,
    looks_missing,
    unaccented,
    wordless_shapes,
)

_SHORTEST = 3
_MOMENT = re.compile(r"(?:(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T](?=\d)|$))?(?:(\d\d?):(\d\d)(?::00)?Z?)?")
#: An inventory says so of what is left to nobody in particular.
_RESIDUE = re.compile(
    r"(the )?(residue|residuary( estate)?|rest|remainder|estate|heirs)|all|everyone|nobody|none|n/a|tb[cd]|unassigned"
    r"|(to be )?(shared|divided)|[\W0]*|x|no|ditto|same|yok|kalan|tereke|ortak|herkes|mirascilar|paylasilacak"
)


class Names:
    """Finds a name as written or, where that leaves no doubt, whatever its case and spacing."""

    def __init__(self, names: Sequence[str], kind: Literal["person", "good"]) -> None:
        self.names, self.kind = list(names), kind
        self._exact = {name: position for position, name in enumerate(names)}

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def _folded(self) -> dict[str, int | None]:
        folded: dict[str, int | None] = {}
        for position, name in enumerate(self.names):
            # Our own CSV files put an apostrophe before a name that looks like a formula.
            for form in {fold_value(name), fold(spreadsheet_text(name)), *_as_a_moment(name)}:
                folded[form] = None if form in folded else position
        return folded

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.names)

    def get(self, name: object) -> int | None:
        text = str(name)
        if text in self._exact:
            return self._exact[text]
        if (folded := fold(text)) in self._folded:
            return self._folded[folded]
        forms = (form for form in (fold_value(text), *_as_a_moment(text)) if form in self._folded)
        return self._folded.get(next(forms, ""))

    def find(self, name: object, place: Message, field: str | None = None) -> int:
        if (position := self.get(name)) is not None:
            return position
        raise self.unknown(name, place, field)

    def numbered(self, text: str) -> str:
        """The one name that a bare number stands for, as 7 does for “Project 7”. Any other text stays as it is."""
        found = self._by_number.get(fold_value(text), []) if self.get(text) is None else []
        return found[0] if len(found) == 1 else text

    @cached_property
    def _by_number(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.names:
            if parts := re.fullmatch(r"\D+ (\d+)", name):
                found.setdefault(parts[1], []).append(name)
        return found

    def unknown(self, name: object, place: Message, field: str | None = None) -> InputError:
        details = {"name": str(name), "place": place, "advice": suggestion(str(name), self.names)}
        if meant := next((known for known in self.names if _are_garbled(str(name), known)), None):
            details["advice"] = msg(
                "It may be {name:q} in another encoding. Save both tables as CSV UTF-8.", name=meant
            )
        elif (meant := self._spellings.of(str(name))) and any(map(str.isdigit, meant)):
            details["advice"] = msg(
                "It may be {name:q} as another program saves it. If so, spell the two alike.", name=meant
            )
        if self.kind == "person":
            return InputError(msg("{name:q} ({place}) is not one of the people. {advice}", **details), field)
        return InputError(msg("{name:q} ({place}) is not one of the goods. {advice}", **details), field)


class OpenNames(Names):
    """Names that somebody happened to list. While it is ``open``, one that is no misspelling of them is added."""

    open = True

    def find(self, name: object, place: Message, field: str | None = None) -> int:
        is_new = (text := fold(str(name))) and self.open and self.get(name) is None
        if is_new and not self._is_slip(text) and not self._is_respelled(str(name)):
            return self.add(name)
        return super().find(name, place, field)

    def _is_respelled(self, name: str) -> bool:
        """Whether it is a known name as another program saves it, such as a date in another order."""
        if any(_are_garbled(name, known) for known in self.names):
            return True
        # A spreadsheet makes 09:00:00 of 9am, and gives 3 March a year.
        is_typed = any(map(str.isdigit, name)) and (is_number(name) or _MOMENT.fullmatch(name) or is_date(name))
        is_unlike = is_typed and self._shapes and self._shapes.isdisjoint(wordless_shapes([name]))
        return bool(is_unlike) or self._spellings.of(name) is not None

    @cached_property
    def _shapes(self) -> set[str]:
        return wordless_shapes(name for name in self.names if any(map(str.isdigit, name)))

    def _is_slip(self, text: str) -> bool:
        """Whether it is likelier a mark, or known names written another way, than a new name."""
        known, plain = set(map(_plain, self._folded)), _plain(text)
        if self.kind == "person":
            # Without the number of a list's line.
            plain = re.sub(r"^\d+[.)] ?", "", plain)
            if _RESIDUE.fullmatch(plain) or looks_missing(text) or any(_is_form_of(plain, name) for name in known):
                return True
        else:
            # Beside Art and Chemistry, an x or a 1 is a mark.
            is_short = len(text) < _SHORTEST or text in TRUTH
            is_mark = is_short and min(map(len, self._folded), default=0) >= _SHORTEST
            # As when a cell's line breaks were all that parted them.
            is_several = len(words := plain.split()) > 1 and known.issuperset(words)
            is_plural = len(plain) >= _SHORTEST and not known.isdisjoint([plain.removesuffix("s"), f"{plain}s"])
            is_padded = plain.isdecimal() and plain.lstrip("0") in {name.lstrip("0") for name in known}
            if is_mark or is_several or is_plural or is_padded or is_run_together(plain, known):
                return True
        return plain in known or any(misspelt(text, name) for name in self._folded)

    def add(self, name: object) -> int:
        if (position := self.get(name)) is None:
            position = self._exact[str(name)] = self._folded[fold(str(name))] = len(self.names)
            self.names.append(str(name))
        return position


def is_run_together(text: str, known: Set[str]) -> bool:
    """Whether it is what a spreadsheet makes of numbered goods with commas: 102205 of 102,205, or 1.2 of 1,2."""
    if text.isdecimal():
        parts = re.findall(r"...", text) if len(text) % 3 == 0 else []
        # R's readr drops every comma.
        highest = max((int(name[:9]) for name in known if name.isdecimal()), default=0)
        parts = list(text) if 2 * highest < int(text[:9]) and highest < 10 else parts
    else:
        parts = re.split(r"[., ]+", text) if text not in known else []
    return len(parts) > 1 and all(part.isdecimal() and part in known for part in parts)


def _as_a_moment(name: str) -> list[str]:
    """One form for 9:00 and 09:00:00, and for 2026/03/02 and 2026-03-02T00:00. Nothing for any other name."""
    if not (found := _MOMENT.fullmatch(name)) or not name:
        return []
    *day, hour, minute = (int(part or 0) for part in found.groups())
    return [f"{day} {hour}:{minute}"]


def _are_garbled(one: str, other: str) -> bool:
    return _is_garbled(one, other) or _is_garbled(other, one)


def _is_garbled(text: str, name: str) -> bool:
    """Whether it is a name as another code page shows it: Ayþe or Ay?e for Ayşe."""
    if name.isascii() or not any(map(str.isascii, name.replace(" ", ""))):
        return False
    letters = (re.escape(letter) if letter.isascii() else r"[^\x00-\x3e\x40-\x7f]{1,3}" for letter in name)
    return bool(re.fullmatch("".join(letters), text))


def _is_form_of(one: str, other: str) -> bool:
    """Whether two names of people may be one: Ann, Anne, “Ann Smith” and “Ann (daughter)”. “Ann's son” is another."""
    short, long = sorted((re.findall(r"[\w']+", name) for name in (one, other)), key=lambda words: len("".join(words)))
    if len("".join(short)) < _SHORTEST or any(map(str.isdigit, one)):
        return False
    return set(short) <= set(long) or "".join(short) == "".join(long)[:-1]


@lru_cache(maxsize=1 << 16)
def _plain(folded: str) -> str:
    """Without accents, or a mark at the end: “Ayşe:” is “ayse”."""
    return unaccented(folded).rstrip(":.").strip("'")


def misspelt(first: str, second: str) -> bool:
    """Whether two folded names differ by one slip of the finger, in a long word. “Group A” and “Group B” do not."""
    if abs(len(first) - len(second)) > 1 or first == second:
        return False
    differing = [pair for pair in zip_longest(first.split(), second.split(), fillvalue="") if pair[0] != pair[1]]
    if len(differing) != 1 or not all(map(str.isalpha, differing[0])) or max(map(len, differing[0])) < 5:
        return False
    shared = next(at for at, letters in enumerate(zip_longest(*differing[0])) if letters[0] != letters[1])
    one, other = (word[shared:] for word in differing[0])
    # A last letter may be all that tells two places apart.
    changed = one[1:] == other[1:] and len(one) > 1
    return changed or one[1:] == other or one == other[1:] or (one[2:] == other[2:] and one[:2] == other[1::-1])


def distinct(names: Sequence[str], place: Callable[[int], Message]) -> tuple[str, ...]:
    """Refuse an empty or repeated name."""
    seen = set()
    for position, name in enumerate(names):
        if not name.strip():
            raise InputError(
                msg("A name is missing ({place}). Every person and good needs one.", place=place(position))
            )
        if name in seen:
            raise repeated(name, place(position))
        seen.add(name)
    return tuple(names)


def listed_in(cell: str) -> list[str] | None:
    """The names in a program's list, such as [Art, Bio], {Art,Bio} or c("Art", "Bio"). None for any other cell."""
    if not (inside := re.fullmatch(r"""\[(.*)]|\{(.*)}|c?\((['"].*)\)""", cell)):
        return None
    parts = re.findall(r"""'((?:[^'\\]|\\.)*)'|"([^"]*)"|([^,\s][^,]*)""", "".join(inside.groups("")))
    return ["".join(part).replace("\\'", "'") for part in parts] or [""]


def place_in(option: str, name: object = None) -> Message:
    """Where something was said that is not in a table."""
    if name is None:
        return msg("in {option:q}", option=option)
    return msg("in {option:q}, for {name:q}", option=option, name=str(name))


def repeated(name: str, place: Message, field: str | None = None) -> InputError:
    return InputError(
        msg("{name:q} appears a second time ({place}). Rename or remove one.", name=name, place=place), field
    )
