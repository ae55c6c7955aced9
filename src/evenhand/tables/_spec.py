"""What to read and what its columns mean: the keyword arguments, and their checked form."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import Any, Literal, Self

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import (
    BINNING,
    DECIDING,
    READING,
    SIDE_BY_SIDE,
    TABLE,
    THRESHOLDS,
    named_values,
    one_number,
    several,
)
from evenhand.spelling import flag
from evenhand.tables._folding import fold, positions
from evenhand.tables._named_values import at_commas
from evenhand.tables._numbers import Mark, is_number

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "space": " "}
_MARKS: dict[str, Mark] = {"point": "point", ".": "point", "comma": "comma", ",": "comma"}


@dataclass(frozen=True, kw_only=True)
class ReadSpec:
    """How a file is laid out, where that cannot be seen from the file."""

    sheet: str | None = None
    hidden: str | None = None
    columns: tuple[str, ...] = ()
    no_header: bool = False
    encoding: str | None = None
    separator: str | None = None
    decimal: Mark | None = None
    #: Folded names that the rows are about. A line that holds one is no title.
    known: frozenset[str] = frozenset()
    #: Whether each row is a list, and as long as it likes.
    uneven: bool = False
    #: Columns that do not count, where all the others do.
    ignored: tuple[str, ...] = ()

    @classmethod
    def from_options(cls, **options: Any) -> Self:
        READING.checked(options)
        sheet, columns, decimal = options.get("sheet"), options.get("columns"), options.get("decimal")
        separator = options.get("separator")
        if separator is not None:
            separator = _SEPARATORS.get(separator.lower(), separator)
            if len(separator) != 1 or separator in '"\r\n':
                raise InputError(
                    msg("--separator takes comma, semicolon, tab, pipe, space or a single character."), "separator"
                )
        if decimal is not None and decimal not in _MARKS:
            raise InputError(msg("--decimal takes point or comma."), "decimal")
        return cls(
            sheet=None if sheet is None else str(sheet),
            hidden=options.get("hidden"),
            columns=several(columns.split(",") if isinstance(columns, str) else columns),
            no_header=options.get("no_header", False),
            encoding=options.get("encoding"),
            separator=separator,
            decimal=_MARKS[decimal] if decimal else None,
        )


@dataclass(frozen=True)
class Choice:
    """A column and some of its values. One text is split at its commas, and `named_labels` may join them again."""

    column: str
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Role:
    """What a stratum is to the audit that asks for it, where it is no control."""

    column: str
    #: The option that names it.
    option: str
    #: Why a row is left out where the column is empty. Without one, the row stays.
    if_empty: Literal["missing_decision", "missing_query"] | None = None
    #: How to read it as yes or no, which are then its labels.
    answer: Choice | None = None


@dataclass(frozen=True)
class SideBySide:
    """Columns that each count people of one kind."""

    positive: tuple[str, ...]
    others: tuple[str, ...]
    total: str | None
    #: Those of the first two whose people had the outcome.
    outcome: tuple[str, ...]

    @property
    def counted(self) -> tuple[str, ...]:
        return (*self.positive, *self.others, *filter(None, [self.total]))

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.counted, *self.outcome)


@dataclass(frozen=True, kw_only=True)
class CountSpec:
    """What a table's columns mean. Any part may be absent: `count_table` itself asks for groups and a decision.

    ``strata`` are further columns to split the counts by. ``bands`` maps a numeric group or stratum to edges:
    (25, 40) gives up to 25, over 25 to 40, and over 40. Up to ``score_bins`` distinct scores each get a bin, and more
    are put in about that many. ``score_edges`` fixes the bins instead, so that several sites' tables can be merged.
    """

    read: ReadSpec = ReadSpec()
    groups: tuple[str, ...] = ()
    strata: tuple[str, ...] = ()
    #: Of the last strata.
    roles: tuple[Role, ...] = ()
    #: Whether the positive decision harms the person.
    flags: bool = False
    decision: Choice | None = None
    score: str | None = None
    threshold: float | None = None
    #: Whether the positive decision is a score below the threshold, rather than at or above it.
    below: bool = False
    side_by_side: SideBySide | None = None
    outcome: Choice | None = None
    count: str | None = None
    weight: str | None = None
    id: str | None = None
    #: Columns of amounts, which are shown or judged by their size, and which a sheet may have totals of.
    amounts: tuple[str, ...] = ()
    #: Whether the method takes each row for fresh evidence, so that a person's several rows would mislead it.
    independent: bool = True
    insist: bool = False
    real_outcomes: bool = False
    where: tuple[Choice, ...] = ()
    #: Texts that mean an empty cell: in every column, and in one.
    missing: tuple[str, ...] = ()
    missing_in: tuple[Choice, ...] = ()
    negative: tuple[Choice, ...] = ()
    bands: Mapping[str, tuple[float, ...]] = field(default_factory=dict, hash=False)
    score_bins: int = BINNING["score_bins"].default
    score_edges: tuple[float, ...] = ()

    @classmethod
    def from_options(cls, **options: Any) -> Self:
        """Check options of `evenhand.audit`, as the flags' text (``approved="deny=no"``) or as lists and mappings."""
        given = TABLE.checked(options)
        deciding = [name for name in DECIDING if name in given]
        if len(deciding) > 1:
            flags = [flag(name) for name in deciding]
            raise InputError(msg("{flags} each say what the decision is. Give only one.", flags=flags), deciding[1])
        how = deciding[0] if deciding else ""
        if how in THRESHOLDS and "score" not in given:
            raise InputError(msg("A threshold needs a score. Name its column with --score."), "score")
        if "score_edges" in given and "score" not in given:
            raise InputError(msg("Score edges need a score. Name its column with --score."), "score")
        score, count, weight, person = (_name(given, role) for role in ("score", "count", "weight", "id"))
        missing, missing_in = _missing(given.get("missing"))
        spec = cls(
            read=ReadSpec.from_options(**READING.among(given)),
            groups=_names(given, "groups"),
            strata=_names(given, "strata"),
            flags=how.startswith("flag"),
            decision=one_choice(given[how], how) if how in ("approved", "flagged") else None,
            score=score,
            threshold=given[how] if how in THRESHOLDS else None,
            below=how.endswith("_below"),
            side_by_side=_side_by_side(given, how),
            outcome=one_choice(given["outcome"], "outcome") if "outcome" in given else None,
            count=count,
            weight=weight,
            id=person,
            insist=given.get("insist", False),
            real_outcomes=given.get("real_outcomes", False),
            where=_choices(given.get("where"), "where"),
            missing=missing,
            missing_in=missing_in,
            negative=_choices(given.get("negative"), "negative"),
            bands={band.column: _edges(band.values, "bands") for band in _choices(given.get("bands"), "bands")},
            score_bins=given.get("score_bins", cls.score_bins),
            score_edges=_score_edges(given.get("score_edges")),
        )
        spec._check_keys()
        return spec

    def with_roles(self, *roles: Role) -> Self:
        """With further strata."""
        return replace(self, strata=(*self.strata, *(role.column for role in roles)), roles=(*self.roles, *roles))

    @property
    def key_roles(self) -> tuple[Role, ...]:
        """One for each of `keys`."""
        controls = self.strata[: len(self.strata) - len(self.roles)]
        plain = [Role(column, "groups") for column in self.groups] + [Role(column, "control") for column in controls]
        return (*plain, *self.roles)

    @property
    def keys(self) -> tuple[str, ...]:
        """The columns that counts are split by: groups, then strata."""
        return (*self.groups, *self.strata)

    @property
    def names(self) -> dict[str, str]:
        """Every column that is named, with the keyword argument that names it."""
        roles = {
            "groups": self.groups,
            "flagged" if self.flags else "approved": [self.decision and self.decision.column],
            "score": [self.score],
            "outcome": [self.outcome and self.outcome.column],
            "count": [self.count],
            "weight": [self.weight],
            "id": [self.id],
            "flagged_counts" if self.flags else "approved_counts": self.side_by_side.names if self.side_by_side else (),
            "strata": self.strata,
            "where": [choice.column for choice in self.where],
            "bands": list(self.bands),
            "missing": [choice.column for choice in self.missing_in],
        }
        names: dict[str, str] = {}
        for role, columns in roles.items():
            names |= {column: role for column in columns if column and column not in names}
        return names | {role.column: role.option for role in self.roles}

    def edges_of(self, column: str) -> tuple[float, ...]:
        """The edges of a column's bands, or none."""
        return next((edges for name, edges in self.bands.items() if fold(name) == fold(column)), ())

    def negatives_of(self, column: str) -> tuple[str, ...]:
        return next((choice.values for choice in self.negative if fold(choice.column) == fold(column)), ())

    def missing_of(self, column: str) -> tuple[str, ...]:
        """The texts that mean an empty cell in a column."""
        own = (choice.values for choice in self.missing_in if positions(choice.column, [column]))
        return (*self.missing, *chain.from_iterable(own))

    def require_groups(self) -> None:
        if not self.groups:
            raise InputError(msg("Name the column of groups to compare, as in --group sex."), "groups")

    def require_decision(self) -> None:
        if self.decision is None and self.threshold is None and self.side_by_side is None:
            message = msg(
                "Say what the decision is: --approved COL if yes helps the person, --flagged COL if it harms them, "
                "or --score COL with --approve-at or --flag-at."
            )
            raise InputError(message, "approved")

    def check_negatives(self, others: Iterable[Choice] = ()) -> None:
        """Refuse ``--negative`` for a column that is not read as yes or no, since it would do nothing."""
        answers = (self.decision, self.outcome, *(role.answer for role in self.roles), *others)
        judged = [fold(choice.column) for choice in answers if choice]
        for choice in self.negative:
            if fold(choice.column) not in judged:
                raise InputError(
                    msg(
                        "--negative names {name:q}, which is neither the decision nor the outcome.", name=choice.column
                    ),
                    "negative",
                )

    def _check_keys(self) -> None:
        keys = [fold(name) for name in self.keys]
        for index, name in enumerate(self.keys):
            if fold(name) in keys[:index]:
                raise InputError(
                    msg("The column {name:q} is named twice to split by. Name it once.", name=name), "groups"
                )


def _names(given: Mapping[str, Any], role: str) -> tuple[str, ...]:
    value = given.get(role)
    names = several(value)
    nested = isinstance(value, list | tuple) and any(getattr(item, "shape", ()) for item in value)
    if nested or (hasattr(value, "shape") and len(set(names)) < len(names)):
        raise _needs_name(role)
    return names


def _name(given: Mapping[str, Any], role: str) -> str | None:
    if role not in given:
        return None
    if not isinstance(given[role], str | int) or not str(given[role]).strip():
        raise _needs_name(role)
    return str(given[role])


def _needs_name(role: str) -> InputError:
    return InputError(msg("{keyword} takes a column's name. Its values belong in the table.", keyword=role), role)


def _split(given: Any, role: str) -> list[Choice]:
    if isinstance(given, Mapping):
        return [Choice(str(name), several(values) or ("",) * (values is None)) for name, values in given.items()]
    pairs = named_values(given)
    if not all(column for column, _ in pairs):
        raise _needs_name(role)
    return [Choice(column, () if values is None else at_commas(values)) for column, values in pairs]


def one_choice(given: Any, role: str) -> Choice:
    choices = _split(given, role) if isinstance(given, str | int | Mapping) else []
    if len(choices) != 1:
        raise _needs_name(role)
    return choices[0]


def _choices(given: Any, role: str) -> tuple[Choice, ...]:
    """One choice for each column. A column that is named twice takes both lists of values."""
    by_column: dict[str, Choice] = {}
    for choice in _split(given, role):
        if not choice.values:
            raise InputError(
                msg("{flag} needs a column and values, as in {name}=VALUE,VALUE.", flag=flag(role), name=choice.column),
                role,
            )
        earlier = by_column.get(fold(choice.column), Choice(choice.column))
        by_column[fold(choice.column)] = Choice(earlier.column, earlier.values + choice.values)
    return tuple(by_column.values())


def _missing(given: Any) -> tuple[tuple[str, ...], tuple[Choice, ...]]:
    if isinstance(given, Mapping):
        return (), _choices(given, "missing")
    everywhere, by_column = [], []
    texts = several(given)
    for text, (column, value) in zip(texts, named_values(texts), strict=True):
        if value is not None and any(map(str.isalnum, column)):
            by_column.append(Choice(column, (value,) if is_number(value) or ", " in value else tuple(value.split(","))))
        else:
            everywhere.append(text)
    return tuple(everywhere), tuple(by_column)


def _side_by_side(given: Mapping[str, Any], how: str) -> SideBySide | None:
    def listed(role: str) -> tuple[str, ...]:
        """One text is split at its commas, as typed. In a list, a name may hold some."""
        texts = several(given.get(role))
        return tuple(name.strip() for name in (texts[0].split(",") if len(texts) == 1 else texts))

    if not how.endswith("_counts"):
        if stray := list(SIDE_BY_SIDE.among(given)):
            raise InputError(msg("{flag} needs --approved-counts or --flagged-counts.", flag=flag(stray[0])), stray[0])
        return None
    columns = SideBySide(listed(how), listed("other_counts"), _name(given, "total_count"), listed("outcome_counts"))
    if bool(columns.others) == bool(columns.total) or (columns.outcome and columns.total):
        message = msg(
            "Say who else there is: either --other-counts for the rest, or --total-count for everybody. "
            "Outcomes need --other-counts."
        )
        raise InputError(message, "other_counts")
    for role in ("score", "outcome", "count", "weight", "id"):
        if role in given:
            raise InputError(msg("Counts side by side take no {flag}. Leave it out.", flag=flag(role)), role)
    return columns


def _edges(given: Iterable[Any], role: str) -> tuple[float, ...]:
    edges = tuple(one_number(edge, role) for edge in given)
    if any(low >= high for low, high in pairwise(edges)):
        raise InputError(msg("Edges must ascend, as in 25,40,60, with a point for decimals."), role)
    return edges


def _score_edges(given: str | Iterable[float] | None) -> tuple[float, ...]:
    """Edges one by one, or ``LOW:HIGH:BINS`` for even ones."""
    if not isinstance(given, str):
        return _edges(() if given is None else given, "score_edges")
    if ":" not in given:
        return _edges(given.split(","), "score_edges")
    numbers = [one_number(part, "score_edges") for part in given.split(":")]
    if len(numbers) != 3 or not numbers[2].is_integer() or not 1 <= numbers[2] <= 100_000:
        raise InputError(
            msg("Give even score edges as LOW:HIGH:BINS, such as 0:1:1000, with at most 100,000 bins."), "score_edges"
        )
    low, high, bins = numbers
    return _edges((f"{low + (high - low) * step / bins:.14g}" for step in range(int(bins) + 1)), "score_edges")
