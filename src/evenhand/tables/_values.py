"""What a column's few distinct values mean: which are one label, and which are yes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats, Integers, add_up
from evenhand.tables import limits
from evenhand.tables._counts import UNKNOWN, YesNo
from evenhand.tables._engines.columns import Texts
from evenhand.tables._folding import clean_value, fold_label, fold_value, shorten
from evenhand.tables._formats.sheets import cell_text
from evenhand.tables._named_values import named_labels
from evenhand.tables._numbers import as_float, is_number, is_padded_zero, reading

#: So few different numbers or dates, as of a loan's term, stay categories, and are shown as they were written.
FEW_VALUES = 12
_YES = ("1", "1.000", "true", "yes", "y", "evet", "doğru")
_NO = ("0", "0.000", "false", "no", "n", "hayır", "yanlış")
#: The words that are plainly yes or no, folded.
TRUTH = {fold_value(word): int(word in _YES) for word in (*_YES, *_NO)}
#: As PostgreSQL writes true and false. Alone or among other letters, F is more likely a sex or a grade.
LETTERS = {"t": 1, "f": 0}
_LOOKS_MISSING = {
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "(null)",
    "[null]",
    "<null>",
    "?",
    ".",
    "-",
    "--",
    "<na>",
    *"¤∅␀",
    "undefined",
    "missing",
    "unknown",
    "bilinmiyor",
}
_NULL = re.compile(r"NULL|null|nan|NaN|undefined|\.|[(\[<](?i:null)[)\]>]|\\N|<NA>|#.+|[¤∅␀]")
#: How tables write the two sexes, folded.
FEMALE = {"f", "female", "woman", "women", "w", "ms", "mrs", "miss", "she", "k", "kadin", "kiz", "bayan", "hanim"}
MALE = {"m", "male", "man", "men", "mr", "he", "e", "erkek", "bay", "bey"}
ZERO_OR_MISSING = msg(
    "If a dash means 0, as in a spreadsheet's Comma Style, write 0. If it means that the value is missing, add "
    "--missing=-."
)
_MERGES_SHOWN = 5
#: As Excel shows and saves a number of twelve digits or more, and as a float with more digits than it holds.
_ROUNDED_ID = re.compile(
    r"[1-9]([.,]\d{1,5})?E\+(1[1-9]|[2-9]\d)|[1-9](\.\d+)?e\+(1[6-9]|[2-9]\d)|[1-9]\.\d{4,5}e\+(0[6-9]|1\d)"
)
#: Of case numbers, 3/2008 becomes a date, and 13/2008 stays.
_AS_A_DATE, _CASE_NUMBER = re.compile(r"\d{4}-\d\d-01"), re.compile(r"\d{2,4}[/.-]\d{2,4}")
_LOADED_ID = re.compile(r"[1-9]\d{5}0{6,}")
#: Excel and R keep fifteen digits. So many longer ids do not all end in 0 by chance.
_CUT_ID, _NO_CHANCE = re.compile(r"[1-9]\d{14}0+"), 6


def looks_missing(label: str) -> bool:
    """Whether a value is a usual way to write "not known". It is never taken as that unless ``--missing`` says so."""
    if is_padded_zero(label):
        return False
    folded = fold_value(label)
    return folded in _LOOKS_MISSING or bool(re.fullmatch(r"#[\w/]+[!?]|#(n/a|yok|nv)|\\n", folded))


def is_spaced_dash(label: str) -> bool:
    """Comma Style may save 0 so. A table that pads its cells has the same for an empty one."""
    return label.strip() in ("-", "−") and label[0].isspace() and label[-1].isspace() and not is_padded_zero(label)


def marks_nothing(label: str) -> bool:
    """Whether it is what a program writes for an empty cell, as R's NA is. People write “unknown” and “-”."""
    return looks_missing(label) and fold_value(label) not in ("missing", "unknown", "bilinmiyor", "-", "--")


def is_null(label: str) -> bool:
    """Whether it is a database's null, a pivot's blank or a formula's error, which nobody would choose as a name."""
    if label.lower() in ("(blank)", "(empty)", "(boş)"):
        return True
    return bool(_NULL.fullmatch(label)) and looks_missing(label)


def has_other_codes(labels: Iterable[str]) -> bool:
    """Beside EU and APAC, NA is one more code."""
    return any(label != "NA" and len(label) > 1 and label.isupper() for label in labels)


def numbers_made_dates(column: str, date: str) -> InputError:
    message = msg(
        "The column {column:q} has dates such as {value:q} among its numbers. A spreadsheet has probably taken "
        "numbers for dates. Use the file from before it was opened there.",
        column=column,
        value=date,
    )
    return InputError(message)


def stands_for_empty(column: str, label: str) -> InputError:
    message = msg(
        "The column {column:q} has {value:q}, which would count as a value like the others. If it means that "
        "the value is missing, add --missing {choice}.",
        column=column,
        value=label,
        choice=f"{column}={label}",
    )
    return InputError(message, "missing")


def truths_among(labels: Iterable[str]) -> dict[str, int]:
    """`TRUTH`, with t and f for a column that holds both and nothing else."""
    return TRUTH | LETTERS if set(map(fold_value, labels)) == LETTERS.keys() else TRUTH


def truth_as_read(value: str, column: YesNo) -> int | None:
    """1 for a plain yes and 0 for a plain no, in a column that has been read, of which a filter may have kept one."""
    return truths_among([*column.yes, *column.no, *LETTERS]).get(fold_value(value))


def check_ids_whole(labels: Collection[str], column: str, *, are_ids: bool = True) -> None:
    """Refuse ids that a spreadsheet has rounded, since different people would then share one."""
    rounded = next((label for label in labels if "+" in label and _ROUNDED_ID.fullmatch(label.strip())), None)
    # Once they are loaded as numbers, only their zeros show it.
    ids = set(filter(None, labels)) if are_ids else set()
    if ids and (all(map(_LOADED_ID.fullmatch, ids)) or (len(ids) >= _NO_CHANCE and all(map(_CUT_ID.fullmatch, ids)))):
        rounded = rounded or min(ids)
    if (dates := list(filter(_AS_A_DATE.fullmatch, ids))) and any(map(_CASE_NUMBER.fullmatch, ids)):
        raise numbers_made_dates(column, min(dates))
    if rounded:
        message = msg(
            "The column {column:q} has ids such as {value:q}, which a spreadsheet has rounded, so they no longer tell "
            "people apart. Use the file from before it was opened there, or format the column as text and save it "
            "again.",
            column=column,
            value=rounded,
        )
        raise InputError(message)


def is_code(label: str) -> bool:
    """Whether digits are a code, such as 01, rather than a number."""
    return bool(re.fullmatch(r"0[0-9]+", label.strip()))


def in_order(labels: Collection[str]) -> list[str]:
    """Numbers ascending, then words, in which digits count as numbers: 2 before 10."""
    if len(labels) > limits.GROUPS:
        return sorted(labels)  # Nobody reads so many, and this is far quicker.

    def place(label: str) -> tuple[Any, ...]:
        found = reading(label)
        if number := found.point or found.comma:
            return 0, as_float(number), label
        pieces = re.split(r"([0-9]{1,18})", fold_value(label))
        return 1, [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], label

    return sorted(labels, key=place)


def preferred(spellings: Sequence[tuple[str, float]]) -> str:
    """Of some spellings, each with how often it occurs, the one to show: with a capital first, then the commonest."""
    if len(spellings) == 1:
        return clean_value(spellings[0][0])
    sizes: defaultdict[str, float] = defaultdict(float)
    for spelling, size in spellings:
        sizes[clean_value(spelling)] += size
    return min(
        sizes, key=lambda spelling: (not spelling[:1].isupper(), spelling.endswith("."), -sizes[spelling], spelling)
    )


def categories(
    texts: Texts, people: Floats, is_missing: Callable[[str], bool], column: str
) -> tuple[Integers, list[str], list[Message]]:
    """Codes, labels and a note of the spellings that were merged."""
    texts = texts.trimmed()
    check_ids_whole(texts.labels, column, are_ids=False)
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for code, label in enumerate(texts.labels):
        if not is_missing(label):
            alike[fold_label(label)].append(code)
    sizes = add_up(texts.codes, people, len(texts.labels)).tolist()
    members = {preferred([(texts.labels[code], sizes[code]) for code in codes]): codes for codes in alike.values()}
    labels = in_order(members)
    renumbered = [UNKNOWN] * len(sizes)
    for at, label in enumerate(labels):
        for code in members[label]:
            renumbered[code] = at
    codes = np.array(renumbered, np.int64)[texts.codes]
    written = {label: {texts.labels[code] for code in members[label]} for label in labels if len(members[label]) > 1}
    merged = [label for label, spellings in written.items() if len(spellings) > 1]
    notes = [
        msg(
            "In the column {column:q}, the spellings {spellings:q} were merged as {label:q}.",
            column=column,
            spellings=sorted(written[label]),
            label=label,
        )
        for label in merged[:_MERGES_SHOWN]
    ]
    if rest := merged[_MERGES_SHOWN:]:
        notes.append(
            msg("In the column {column:q}, spellings of {labels:q} were merged too.", column=column, labels=rest)
        )
    return codes, labels, notes


def band_labels(edges: Sequence[float]) -> list[str]:
    """Labels that need no translation, and that a spreadsheet does not take for a date or formula."""
    texts = list(map(cell_text, edges))
    return [f"≤ {texts[0]}", *(f"> {low}, ≤ {high}" for low, high in pairwise(texts)), f"> {texts[-1]}"]


class YesNoReader:
    """Reads one column as 1, 0 or UNKNOWN, and refuses it wherever that would take a guess."""

    def __init__(self, column: str, field: str | None, positive: Sequence[str], negative: Sequence[str]) -> None:
        self.column = column
        self.field = field
        self.positive = positive
        self.negative = negative

    def read(
        self, texts: Texts, rows: Floats, is_missing: Callable[[str], bool], locate: Callable[[int], Message]
    ) -> NDArray[np.int8]:
        """``rows`` says how many rows each entry has that matter. The values of the others may be anything."""
        self._sizes: Counter[str] = Counter()
        self._shown: dict[str, str] = {}
        folded = list(map(fold_value, texts.labels))
        for label, key, size in zip(texts.labels, folded, add_up(texts.codes, rows, len(folded)).tolist(), strict=True):
            if size and not is_missing(label):
                self._sizes[key] += int(size)
                self._shown[key] = min(self._shown.get(key, clean_value(label)), clean_value(label))

        # The rows that a filter drops may show the other letter.
        written = (label for label in texts.labels if not (is_missing(label) or looks_missing(label)))
        self._truth = truths_among(self._sizes) | truths_among(written)

        def place(key: str) -> Message:
            has_key = np.array([other == key for other in folded])
            return locate(int(np.argmax(has_key[texts.codes] & (rows > 0))))

        if self.field != "stage" or self.positive or not (meaning := self._dated(place)):
            meaning = self._named(place) if self.positive or self.negative else self._plain(place)
        known = {key: meaning[key] for key in self._sizes}
        #: The values that occur, as they were read.
        self.yes, self.no = (tuple(sorted(self._shown[key] for key in known if known[key] == one)) for one in (1, 0))
        values: NDArray[np.int8] = np.array([known.get(key, UNKNOWN) for key in folded], np.int8)[texts.codes]
        return values

    def _dated(self, place: Callable[[str], Message]) -> dict[str, int]:
        """A hiring system's export has the day on which each stage was passed. Nothing for any other column."""
        # Its patterns are slow to compile, and only a funnel asks.
        from evenhand.tables._dates import is_date, is_date_in_digits, stand_in_date

        named = {fold_value(text) for text in self.negative}
        filled = {self._shown[key]: rows for key, rows in self._sizes.items() if key not in named}
        are_digits = all(map(is_date_in_digits, filled))
        if not filled or not (are_digits or all(map(is_date, filled))):
            words = [text for text in filled if not is_date(text)]
            if len(words) == 1 < len(filled) and (looks_missing(words[0]) or not words[0].strip("0./-")):
                raise self._unknown(fold_value(words[0]), place(fold_value(words[0])))
            return {}
        if stand_in := None if are_digits else stand_in_date(filled):
            raise self._unknown(fold_value(stand_in), place(fold_value(stand_in)))
        return {key: int(key not in named) for key in self._sizes}

    def _listed(self, keys: Iterable[str]) -> list[Message]:
        ordered = sorted(keys, key=lambda key: (-self._sizes[key], key))
        return [msg("{value:q} ({rows})", value=shorten(self._shown[key]), rows=self._sizes[key]) for key in ordered]

    def _rarest(self, keys: Iterable[str]) -> str:
        return min(keys, key=lambda key: (self._sizes[key], key))

    def _plain(self, place: Callable[[str], Message]) -> dict[str, int]:
        others = [key for key in self._sizes if key not in self._truth]
        if not others:
            return self._truth
        odd = self._rarest(others)
        if all(map(looks_missing, others)):
            raise self._unknown(odd, place(odd))
        if self.field == "stage" and all(re.fullmatch(r"[1-5]\d{4}", key) or looks_missing(key) for key in others):
            advice = msg("If they are dates that a program saved as numbers of days, write them like 2024-01-31.")
        elif len(others) > 2 and all(map(is_number, others)):
            advice = msg(
                "If they are amounts, such as pay, run evenhand amounts with --amount {column}. If they are scores, "
                "use --score with --approve-at or --flag-at. If not, name the values that mean yes, as in "
                "{column}=VALUE.",
                column=self.column,
            )
        elif len(others) > 2 and self.field in ("approved", "flagged"):
            advice = msg(
                "Name the values that mean yes, as in {column}=VALUE, and any that mean missing with --missing. To "
                "compare them all, run evenhand classes with --predicted {column}.",
                column=self.column,
            )
        else:
            advice = msg(
                "Name the values that mean yes, as in {column}=VALUE, and any that mean missing with --missing. "
                "For scores use --score.",
                column=self.column,
            )
        raise InputError(
            msg(
                "The column {column:q} is not plainly yes/no, because of {value:q} ({place}). "
                "Its values, with their rows, are {values}. {advice}",
                column=self.column,
                value=shorten(self._shown[odd]),
                place=place(odd),
                values=self._listed(self._sizes),
                advice=advice,
            ),
            self.field,
        )

    def _named(self, place: Callable[[str], Message]) -> dict[str, int]:
        yes, absent = named_labels(self.positive, self._sizes, self.column)
        no, _ = named_labels(self.negative, self._sizes, self.column)
        if both := sorted(yes & no):
            raise InputError(
                msg(
                    "{value:q} is named as both yes and no in the column {column:q}.", value=both[0], column=self.column
                ),
                "negative",
            )
        meaning = dict.fromkeys(yes, 1) | dict.fromkeys(no, 0)
        others = [key for key in self._sizes if key not in meaning]
        # deny=no also names N and False, and then yes, Y and True are plainly the other answer.
        senses = {self._truth.get(key) for key in yes} if yes else {1}
        if senses in ({0}, {1}) and all(key in self._truth or looks_missing(key) for key in others):
            meaning = {key: int(truth in senses) for key, truth in self._truth.items()} | meaning
            others, absent = [key for key in others if key not in self._truth], []
        if not others and (self.negative or not absent or not self._sizes):
            return meaning
        if absent:
            raise InputError(
                msg(
                    "The column {column:q} has no value {value:q}. Its values, with their rows, are {values}. "
                    "If that is as it should be, name the values that mean no with --negative {column}=VALUE.",
                    column=self.column,
                    value=absent[0],
                    values=self._listed(self._sizes),
                ),
                self.field,
            )
        odd = self._rarest(others)
        if all(map(looks_missing, others)):
            raise self._unknown(odd, place(odd))
        # ">50K." beside ">50K" is far more likely another yes than the one and only no.
        lookalike = odd.rstrip(".") in {key.rstrip(".") for key in yes}
        if len(others) == 1 and not self.negative and not lookalike:
            return meaning | {odd: 0}
        raise InputError(
            msg(
                "The column {column:q} has values that are not named as yes, and may not all mean no: {values}. "
                "The rarest is {value:q} ({place}). Add any that mean yes to {column}=VALUE,VALUE, name those that "
                "mean no with --negative {column}=VALUE,VALUE, and those that mean missing with --missing.",
                column=self.column,
                values=self._listed(others),
                value=shorten(self._shown[odd]),
                place=place(odd),
            ),
            self.field,
        )

    def _unknown(self, key: str, place: Message) -> InputError:
        return InputError(
            msg(
                "{value:q} is neither yes nor no ({place}). If it means that the value is missing, name it with "
                "--missing, and if it means no, with --negative {column}=VALUE.",
                value=shorten(self._shown[key]),
                place=place,
                column=self.column,
            ),
            "missing",
        )
