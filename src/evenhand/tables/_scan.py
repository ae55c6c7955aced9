"""One pass over a table's parts, with the rules that depend on the part: its filter, and how it writes numbers."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats, Integers, Mask, add_up
from evenhand.tables import limits
from evenhand.tables._doubts import settled
from evenhand.tables._engines.columns import combine, renumber
from evenhand.tables._engines.copies import Tallied
from evenhand.tables._engines.part import FEW_PARTS, Part
from evenhand.tables._engines.query import (
    UNBINNED,
    Among,
    Entries,
    Number,
    Progress,
    Query,
    Resolution,
    Sifted,
    Style,
    Text,
    rounded,
)
from evenhand.tables._engines.sheet_parts import SheetPart
from evenhand.tables._folding import clean, fold_label, fold_value, shorten
from evenhand.tables._formats.delimited import Delimited
from evenhand.tables._mixed_scales import FileScales
from evenhand.tables._named_values import named_labels
from evenhand.tables._number_columns import (
    Locator,
    check_currencies,
    join_units,
    proven_mark,
    require_mark,
    shapes_to_seek,
    spell_numbers,
)
from evenhand.tables._numbers import Mark, as_float, reading
from evenhand.tables._spec import Choice, CountSpec
from evenhand.tables._summaries import check_counted, check_layout
from evenhand.tables._values import ZERO_OR_MISSING, is_spaced_dash, looks_missing
from evenhand.tables._whereabouts import cell_place

_PILE = 200_000
_THOUSAND = 1000
_SHOW_MARK = 50


class Scan:
    """Asks each part what a spec needs, and reads the numbers that its engine handed back as text.

    Its tallies have three more figures: "part", "kept" for passing ``--where``, and "parsed" for a score that the
    engine read itself. A number that is still NaN is missing. Rows that fail a test in ``only`` are never seen, and
    scores are added up less ``centre``, and parted at the threshold or else at ``cuts``.
    """

    def __init__(
        self,
        parts: Sequence[Part],
        spec: CountSpec,
        progress: Progress | None,
        extra: Iterable[Text | Number] = (),
        sums: Mapping[str, Sequence[str | Number]] | None = None,
        only: Iterable[Among] = (),
        centre: float = 0,
        cuts: tuple[float, ...] = (),
    ) -> None:
        check_layout(parts, spec)
        self.parts = parts
        self.spec = spec
        #: The guessed numbers that turned out to hold other text, each with what is wrong with it as numbers.
        self.not_numeric: dict[Number, InputError] = {}
        #: The columns that were written as percentages, and with decimal commas, in order.
        self.percents: dict[str, None] = {}
        self._commas: dict[str, None] = {}
        #: The decimal mark that each part's columns were read with, where one mattered.
        self.marks: dict[Part, dict[str, Mark | None]] = {part: {} for part in parts}
        #: For each column of numbers, the first text in each unit, from whichever part.
        self._units: dict[Number, dict[str, str]] = {}
        self._progress, self._scales = progress, FileScales(spec.read.decimal)
        #: The values that each yes/no column was found to hold: those read as yes, and as no.
        self.answers: dict[Choice, tuple[tuple[str, ...], tuple[str, ...]]] = {}
        #: Notes of what spoke against the reading, and was overruled.
        self.doubts: list[Message] = []
        self._missing = cache(lambda column: {"", *map(fold_value, spec.missing_of(self.name(column)))})
        cuts = cuts or (() if spec.threshold is None else (spec.threshold,))
        self.score = Number(spec.score, "score", cuts, centre) if spec.score else None
        self.count = Number(spec.count, "count") if spec.count else None
        self.weight = Number(spec.weight, "weight") if spec.weight else None
        judged = [Text(choice.column) for choice in (spec.decision, spec.outcome, *spec.where) if choice]
        further = {
            name: tuple(Number(term, "summed") if isinstance(term, str) else term for term in terms)
            for name, terms in (sums or {}).items()
        }
        numbers = [self.score, self.count, self.weight, *chain.from_iterable(further.values())]
        asked = dict.fromkeys([*map(self.key, spec.keys), *judged, *numbers, *extra])
        self.query = Query(
            tuple(key for key in asked if isinstance(key, Text)),
            tuple(key for key in asked if isinstance(key, Number)),
            _as_numbers(chain(spec.missing, *(choice.values for choice in spec.missing_in))),
            further=further,
            only=tuple(only),
        )
        # Nobody named the features of a search.
        for part in (part for part in parts if isinstance(part, SheetPart) and self.query.keys):
            part.sheet.check_formulas([key.column for key in self.query.keys])

    def key(self, column: str) -> Text | Number:
        """How a group, stratum or other category is read."""
        edges = self.spec.edges_of(column)
        return Number(column, cuts=edges) if edges else Text(column)

    def missing_test(self, column: str) -> Callable[[str], bool]:
        """Whether a text means that a cell of this column is empty."""
        markers = self._missing(column)
        return lambda text: fold_value(text) in markers if len(markers) > 1 else not clean(text)

    def name(self, column: str) -> str:
        """A column's name as the table spells it."""
        return self.parts[0].header[self.parts[0].index(column)]

    def tally(self, resolution: Resolution | None = None) -> Entries:
        query = replace(self.query, resolution=resolution) if resolution else self.query
        pile: list[Entries] = []
        for tally in self._each(lambda part, progress: _within_limit(part.tally(query, progress))):
            pile.append(tally)
            # Many files have the same cells, so memory must not grow with their number.
            if sum(map(len, pile[1:])) > max(_PILE, len(pile[0])):
                pile = [_within_limit(_compacted(Entries.join(pile), query))]
        return Entries.join(pile)

    def tally_by_part(self) -> Entries:
        """Cells that tell the parts apart, and not the scores."""
        query = replace(self.query, resolution=UNBINNED)
        return Entries.join(list(self._each(lambda part, progress: _within_limit(part.tally(query, progress)))))

    def load(self, ranks: Sequence[Integers] | None = None) -> Entries:
        """The rows in order, or for each part only those at some ``ranks``."""
        asked = dict(zip(self.parts, ranks or (), strict=False))
        return Entries.join(
            list(self._each(lambda part, progress: part.load(replace(self.query, ranks=asked.get(part)), progress)))
        )

    def locate(self, tally: Entries, entry: int, key: Text | Number) -> Message:
        """Where an entry's value in some column is, or the first like it."""
        part = self.parts[tally.figures["part"][entry]]
        if "line" in tally.figures:
            return cell_place(part.place(int(tally.figures["line"][entry])), self.name(key.column))
        texts = {one.column: tally.texts[one].at(entry) for one in [key, *(Text(w.column) for w in self.spec.where)]}
        return cell_place(part.find(texts), self.name(key.column))

    def _each(self, ask: Callable[[Part, Progress | None], Entries]) -> Iterator[Entries]:
        total, done = sum(part.size for part in self.parts) or 1, 0
        # Only a pass that leaves out no row shows each file's range.
        score = self.score if self.spec.score and not self.query.only else None
        tallied = Tallied([key.column for key in self.query.keys])
        for index, part in enumerate(self.parts):
            report = self._progress and partial(_report, self._progress, done / total, part.size / total)
            tally = ask(part, report)
            check_counted(part, self.spec, tally, len(self.parts))
            tally.figures["part"] = np.full(len(tally), index, np.int32)
            tally.figures["kept"] = self._kept(tally)
            for number in self.query.numbers:
                try:
                    self._fill(tally, number, part)
                except InputError as error:
                    if number.role != "guessed":
                        raise
                    self.not_numeric.setdefault(number, error)
            if len(self.parts) > 1:
                self._scales.add(tally, self.query.numbers, score, part)
            if 1 < len(self.parts) <= FEW_PARTS and "rows" in tally.figures and not self.query.only:
                tallied.add(part, {name: tally.figures[name] for name in self.query.sums})
            done += part.size
            if report:
                report(1)
            yield tally
        if score and len(self.parts) > 1:
            doubts = self._scales.doubts(self.name(score.column), self.spec.threshold)
            self.doubts += settled(doubts, insist=self.spec.insist)

    def _kept(self, tally: Entries) -> Mask:
        kept = np.ones(len(tally), np.bool_)
        for choice in self.spec.where:
            texts = tally.texts[Text(choice.column)]
            named, _ = named_labels(choice.values, texts.labels, self.name(choice.column))
            wanted = set(map(fold_label, named | self._missing(choice.column) if "" in named else named))
            kept &= np.array([fold_label(label) in wanted for label in texts.labels], np.bool_)[texts.codes]
        return kept

    def _fill(self, tally: Entries, number: Number, part: Part) -> None:
        unread = np.isnan(tally.low[number])
        if number == self.score:
            tally.figures["parsed"] = ~unread
        if not unread.any():
            style = part.style(number.column) or Style(None)
            self._note_style(part, number, style._replace(mark=self.marks[part].get(number.column) or style.mark))
            self._check_unit(number, part, _one_read(tally.low[number][tally.figures["kept"]], style))
            return
        values = self._values(tally, number, part, unread)[tally.texts[number].codes]
        tally.low[number] = np.where(unread, values, tally.low[number])
        if "rows" in tally.figures:
            if number == self.score:
                tally.figures["high"] = np.where(unread, values, tally.figures["high"])
            factor = np.where(unread, np.nan_to_num(values - number.centre), 1)
            for name, powers in self.query.sums.items():
                tally.figures[name] = tally.figures[name] * factor ** powers.count(number)

    def _values(self, tally: Entries, number: Number, part: Part, unread: Mask) -> Floats:
        """The number for each label of a column. Only those in rows that pass the filter have to be good."""
        texts = tally.texts[number]
        example = np.full(len(texts.labels), -1)
        entries = np.flatnonzero(unread & tally.figures["kept"])[::-1]
        example[texts.codes[entries]] = entries
        is_missing = self.missing_test(number.column)
        filled = [code for code, label in enumerate(texts.labels) if not is_missing(label)]
        if number.role == "guessed":
            filled = [code for code in filled if not looks_missing(texts.labels[code])]
        needed = [code for code in filled if example[code] >= 0]
        labels = [texts.labels[code] for code in needed]

        def locate(index: int) -> Message:
            if index >= len(labels):
                return cell_place(part.find({number.column: evidence[index - len(labels)]}), self.name(number.column))
            return self.locate(tally, int(example[needed[index]]), number) if index < len(needed) else part.somewhere

        style, evidence = part.style(number.column), []
        if style and style.evidence is not None:
            shapes = shapes_to_seek(labels, style.evidence) if style.mark == "point" else []
            evidence = [text for shape in shapes for text in _first_of_shape(part, number.column, shape)]
            evidence += style.evidence
        if style:
            labels += _one_read(tally.low[number][~unread], style)
        spelled, style = self._spell(labels, evidence, locate, number, part, style)
        self._check_unit(number, part, labels)
        self._note_style(part, number, style)
        values = np.full(len(texts.labels), np.nan)
        values[needed] = list(map(as_float, spelled[: len(needed)]))
        values[np.isin(values, _as_numbers(self.spec.missing_of(self.name(number.column))))] = np.nan
        for index, value in enumerate(values[needed].tolist()):
            if problem := _problem(value, number):
                raise InputError(replace(problem, values={"value": shorten(labels[index]), "place": locate(index)}))
        for code in filled:
            if example[code] < 0:
                value = as_float(reading(texts.labels[code]).under(style.mark or "point") or "nan")
                values[code] = math.nan if _problem(value, number) else value
        return values

    def _spell(
        self,
        labels: Sequence[str],
        evidence: Sequence[str],
        locate: Locator,
        number: Number,
        part: Part,
        style: Style | None,
    ) -> tuple[list[str], Style]:
        decimal = self.spec.read.decimal or (style and style.mark) or self.marks[part].get(number.column)
        if style and style.evidence is not None:
            # The engine's mark came from the first rows alone, so it holds only if these texts bear it out.
            learnt = self.marks[part].get(number.column)
            decimal = None if learnt == style.mark else learnt
        usual = part.usual_mark
        if not decimal and usual == "point" and isinstance(part, SheetPart) and _rest_on_custom([*labels, *evidence]):
            if part.sheet.shown_mark == "comma":
                usual = None
            elif isinstance(part.sheet, Delimited) and part.sheet.shown_mark and "." not in "".join(labels):
                # Beside 0.527, Excel's "48,420" is in thousands. A workbook's real numbers say nothing of its text.
                decimal = "point"
        if number.role == "count" and usual == "point" and not any("." in label for label in labels):
            # People come whole, so 1,234 of them can only be over a thousand.
            decimal = decimal or proven_mark(evidence) or proven_mark(labels) or "point"
        elif number.role == "count" and any(label.endswith(".000") for label in labels):
            # Custom is not enough to make 2.000 people two.
            usual = None
        elif usual == "point" and self._may_be_thousands(labels, number, part):
            usual = None
        advice = msg("Mend it, or, if it means that the value is missing, name it with --missing.")
        advice = ZERO_OR_MISSING if any(map(is_spaced_dash, labels)) else advice
        spelled, mark = spell_numbers(labels, locate, decimal=decimal, usual=usual, advice=advice, evidence=evidence)
        if mark == "point" and not decimal and self._is_amount(number, part):
            require_mark([*labels, *evidence], locate, part.origin)
        if number.role != "guessed" and (formats := part.origin.currencies):
            check_currencies(labels, locate, formats)
        joined = "".join(labels)
        shown = "," in joined or "." in joined or (style and style.mark)
        return spelled, Style(mark if shown else None, "%" in joined)

    def _check_unit(self, number: Number, part: Part, labels: Sequence[str]) -> None:
        """Several files are one table, so they too must be in one unit."""
        if len(self.parts) > 1 and number.role != "guessed":
            place = cell_place(part.somewhere, self.name(number.column))
            join_units(self._units.setdefault(number, {}), labels, part.origin.currencies, place)

    def _may_be_thousands(self, labels: Sequence[str], number: Number, part: Part) -> bool:
        """Whether to doubt a column like 68.516. Weights, and scores that are only ranked, are the same either way."""
        if any("," in label or "%" in label for label in labels):
            return False
        edges = self.spec.score_edges if number.role == "score" else ()
        if any(abs(cut) >= _THOUSAND for cut in (*number.cuts, *edges)):
            return True
        # Text in a format that has real numbers may be another country's thousands. A small cut shows decimals.
        is_text = isinstance(part, SheetPart) and isinstance(part.sheet, Delimited)
        if not (is_text or number.cuts or number.role == "weight") and part.origin.written(labels):
            return True
        # A sheet's own numbers drop a final zero, so among many of them one shows its mark.
        typed = isinstance(part, SheetPart) and not is_text and len(labels) < _SHOW_MARK
        return not typed and self._is_amount(number, part)

    def _is_amount(self, number: Number, part: Part) -> bool:
        return part.index(number.column) in map(part.index, self.spec.amounts)

    def _note_style(self, part: Part, number: Number, style: Style) -> None:
        self.marks[part][number.column] = style.mark or self.marks[part].get(number.column)
        if style.mark == "comma":
            self._commas[self.name(number.column)] = None
        if style.percent:
            self.percents[self.name(number.column)] = None

    @property
    def notes(self) -> list[Message]:
        """What has been assumed so far."""
        notes = [note for part in self.parts for note in (*part.notes, *part.overruled)] + self.doubts
        if self._commas:
            notes.append(msg("Numbers in {columns:q} were read with a decimal comma.", columns=list(self._commas)))
        if self.percents:
            notes.append(
                msg("Percentages in {columns:q} were read as shares: 80% is 0.8.", columns=list(self.percents))
            )
        if markers := [marker for marker in self.spec.missing if marker.strip()]:
            notes.append(msg("Cells that say {values:or} were read as empty.", values=markers))
        for choice in self.spec.missing_in:
            column, texts = self.name(choice.column), list(choice.values)
            notes.append(
                msg("In {column:q}, cells that say {values:or} were read as empty.", column=column, values=texts)
            )
        return notes


def _rest_on_custom(texts: Sequence[str]) -> bool:
    """Whether some texts have a mark, and none shows what it means."""
    marked = [text for text in texts if "." in text or "," in text]
    return bool(marked) and all(reading(text).is_ambiguous and not reading(text).proves for text in marked)


def _one_read(values: Floats, style: Style) -> list[str]:
    """One of the numbers that an engine read, since the others must be in the same unit."""
    if not len(values):
        return []
    largest = np.abs(values).max()
    return [f"{largest:.0%}" if style.percent else f"{math.ceil(largest)}"]


def _first_of_shape(part: Part, column: str, shape: str) -> list[str]:
    """The first cell of a column that has a shape, if any has. It takes a pass, so only a doubt calls for it."""
    key = Sifted(column, shape)
    found = part.load(Query((key,), only=(Among(key, [key.OTHER], inside=False),), ranks=np.zeros(1, np.int64)))
    return [found.texts[key].at(0)] if len(found) else []


def _as_numbers(markers: Iterable[str]) -> tuple[float, ...]:
    numbers = {as_float(number) for text in markers for number in reading(text)[:2] if number}
    return tuple(filter(math.isfinite, numbers))


def _compacted(tally: Entries, query: Query) -> Entries:
    """With the cells that several parts share added together."""
    tally.texts = {key: texts.relabel(str) for key, texts in tally.texts.items()}
    splits = [(texts.codes, len(texts.labels)) for texts in tally.texts.values()]
    for number, values in tally.low.items():
        splits += [(np.isnan(values), 2), (number.side(values), len(number.cuts) + 1)]
    if score := query.number("score"):
        low, parsed = tally.low[score], tally.figures["parsed"]
        splits += [renumber(np.where(parsed, rounded(low, bits), low).view(np.int64)) for bits in query.resolution.bits]
    cells, members = combine(splits, len(tally))
    merged = tally.take(members)
    merged.figures |= {name: add_up(cells, tally.figures[name], len(members)) for name in query.sums}
    if score:
        np.fmin.at(merged.low[score], cells, tally.low[score])
        np.fmax.at(merged.figures["high"], cells, tally.figures["high"])
    return merged


def _problem(value: float, number: Number) -> Message | None:
    if abs(value) > limits.MAGNITUDE:
        return msg("{value:q} ({place}) is too large. Mend it, or name it with --missing.")
    if number.role == "weight" and value < 0:
        return msg("A weight cannot be negative, as {value:q} is ({place}). Mend it, or name it with --missing.")
    if number.role == "count" and (value < 0 or value % 1 > 0):
        return msg(
            "A count is a whole number of people, and {value:q} is not ({place}). "
            "For sampling weights use --weight, and for thousands written with a point, --decimal comma. "
            "If a workbook holds it as a decimal, type it again there."
        )
    return None


def _report(progress: Progress, start: float, width: float, share: float) -> None:
    progress(min(1, start + width * share))


def _within_limit(tally: Entries) -> Entries:
    if len(tally) > limits.CELLS:
        raise InputError(
            msg(
                "The columns have more than the limit of {n} combinations of values. "
                "Is one of them an id, or a number to cut into bands with --band?",
                n=limits.CELLS,
            )
        )
    return tally
