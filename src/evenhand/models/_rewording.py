"""Rewriting a text as if it were by, or about, somebody of another group."""

import re
from collections import Counter

from evenhand.models._word_lists import OWNS_NOTHING, WordList
from evenhand.tables import fold

#: Miller and databases write a cell's line breaks as a backslash and a letter.
_STARTS_A_WORD = r"(?:(?<![\w\\])|(?<=\\[nrt])|(?<=\\)(?![nrt]))"
_NEXT_WORD = re.compile(r"[^\S\r\n]+(\w+)")


class Rewording:
    """Puts every listed word of a text into one group's form. Whole words only, and capitals are kept."""

    def __init__(self, listed: WordList) -> None:
        self._listed = listed
        self._sets: dict[str, list[tuple[str, ...]]] = {}
        for words in listed.words:
            for word in filter(None, words):
                self._sets.setdefault(fold(word), []).append(words)
        spelled = sorted({word for words in listed.words for word in words if word}, key=len, reverse=True)
        self._pattern = re.compile(rf"{_STARTS_A_WORD}({'|'.join(map(self._spellings, spelled))})(?!\w)( ?)")
        #: How many texts had each word replaced.
        self.replaced: Counter[str] = Counter()

    def _spellings(self, word: str) -> str:
        plain = r"\s+".join(re.sub("['’]", "['’]", re.escape(part)) for part in word.split())
        if not word[0].isupper():
            return f"(?i:{plain})"
        # MS is a degree, but a CV is often headed by a name in capitals.
        return f"{plain}|{re.escape(self._upper(word))}" if len(word) > 2 else plain

    def __call__(self, text: str, group: int) -> str:
        found: set[str] = set()

        def replaced(match: re.Match[str]) -> str:
            old, options = match[1], self._sets[fold(match[1])]
            if any(fold(words[group]) == fold(old) for words in options):
                return match[0]
            found.add(next(word for word in options[0] if fold(word) == fold(old)))
            new = _possessive(options[0][group], old, match) if len(options) > 1 else options[0][group]
            if len(old) > 1 and old.isupper():
                new = self._upper(new)
            elif old[0].isupper():
                new = self._upper(new[:1]) + new[1:]
            return (new.replace("'", "’") if "’" in old else new) + match[2] if new else ""

        text = self._pattern.sub(replaced, text)
        self.replaced.update(sorted(found))
        return text

    def _upper(self, text: str) -> str:
        return (text.replace("i", "İ") if self._listed.turkish else text).upper()


def _possessive(new: str, old: str, match: re.Match[str]) -> str:
    """English has one word for "him" and "his", and one for "her" and "hers". The next word tells which."""
    following = _NEXT_WORD.match(match.string, match.end(1))
    owns = following is not None and following[1].lower() not in OWNS_NOTHING
    return {("her", "him", True): "his", ("his", "her", False): "hers"}.get((old.lower(), new, owns), new)
