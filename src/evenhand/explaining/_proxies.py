"""Which columns stand in for a protected attribute."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.auditing import Estimate, Group
from evenhand.errors import InputError
from evenhand.explaining._columns import feature_columns
from evenhand.explaining._held_out_models import MOST_DELETED, HeldOutModels, Level, Strength
from evenhand.explaining._options import PROXIES
from evenhand.explaining._people import People, Source
from evenhand.explaining._proxy_inputs import drop_copies, find_identifiers
from evenhand.explaining._words import TellingWord, is_free_text
from evenhand.i18n import msg
from evenhand.options import TABLE, ByColumn, Names, several, takes
from evenhand.result import Result
from evenhand.stats import Indices
from evenhand.tables import CountSpec, Progress

_FEWEST, _MOST_GROUPS = 10, 20


@dataclass(frozen=True)
class Proxy:
    column: str
    level: Level
    #: None for an identifier.
    alone: Strength | None = None
    #: For a "combined" column: the AUC that all columns together lose when it is shuffled.
    loss: float | None = None
    #: For free text: the words that go with a group. None of them is used by fewer than ten people.
    words: tuple[TellingWord, ...] = ()


@dataclass(frozen=True)
class Deletion:
    """What the other columns still reveal once these are deleted too."""

    columns: tuple[str, ...]
    rest: Strength


@dataclass(frozen=True, repr=False)
class Proxies(Result):
    """The columns, strongest first, and what they reveal together."""

    view = "proxies"

    by: tuple[str, ...]
    groups: tuple[Group, ...]
    proxies: tuple[Proxy, ...]
    together: Strength
    deletions: tuple[Deletion, ...]
    held_out: int
    confidence: float
    source: Source

    def to_records(self) -> list[dict[str, Any]]:
        areas = [proxy.alone.auc if proxy.alone else Estimate() for proxy in self.proxies]
        return [
            {"column": proxy.column, "level": proxy.level, "auc": auc.value, "low": auc.low, "high": auc.high}
            | {"words": [one.word for one in proxy.words]}
            for proxy, auc in zip(self.proxies, areas, strict=True)
        ]

    def to_dict(self) -> dict[str, Any]:
        def strength(found: Strength | None) -> dict[str, Any]:
            by_group = zip(self.groups, found.by_group, strict=True) if found else ()
            return {
                "auc": (found.auc if found else Estimate()).to_dict(),
                "by_group": [{"group": list(group), "auc": auc.to_dict()} for group, auc in by_group],
            }

        return {
            "format": "evenhand.proxies/1",
            "by": list(self.by),
            "confidence": self.confidence,
            **self.source.to_dict(),
            "held_out": self.held_out,
            "proxies": [
                {"column": proxy.column, "level": proxy.level, **strength(proxy.alone), "loss": proxy.loss}
                | {"words": [vars(word) | {"group": list(self.groups[word.group])} for word in proxy.words]}
                for proxy in self.proxies
            ],
            "together": {"level": self.together.level, **strength(self.together)},
            "deletions": [{"without": list(step.columns), **strength(step.rest)} for step in self.deletions],
        }


@takes(PROXIES)
def proxies(
    data: Any = None,
    *,
    groups: Names,
    features: Names = (),
    ignore: Names = (),
    id: str | None = None,
    count: str | None = None,
    insist: bool = False,
    confidence: float = 0.95,
    sample: int = 100_000,
    seed: int = 0,
    progress: Progress | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Proxies:
    """Rank columns by how well they predict the group on held-out rows, singly and all together.

    Models learn from a random half of the rows and are scored on the other, so a column gains nothing by having
    many values. The intervals (Newcombe 2006) hold for all columns and groups at once. Each AUC is what our model
    reached: a better one, or more rows, could reveal more. Rows must be separate people; ``id`` makes them so.
    A column of free text is tried by its words, and those that go with a group are named.

    Parameters
    ----------
    data
        A path, several paths, a frame or a mapping of columns. Leave it out if every column is given as an array.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    Proxies
        Each column's strength, what all reveal together, and what deleting the strongest would leave.

    Examples
    --------
    >>> table = {"sex": ["F", "M"] * 40, "title": ["Ms", "Mr"] * 40, "floor": [1, 1, 2, 2] * 20}
    >>> [(proxy.column, proxy.level) for proxy in proxies(table, groups="sex").proxies]
    [('title', 'strong'), ('floor', 'none')]
    """
    spec = CountSpec.from_options(**TABLE.without("id").among(locals()))
    alpha = 1 - confidence
    wanted: dict[str, Any] = {"features": several(features) or "all", "texts": several(id)}
    with People.open(data, spec, sample=sample, seed=seed, progress=progress, **wanted) as people:
        people.read_labels_as_numbers(ignore)
        if id is not None:
            people.keep_one_row_each(people.rows.texts[id])
        by = tuple(column.column for column in people.rows.groups)
        skipped = [*several(ignore), *by]
        identifiers = [] if several(features) else find_identifiers(people, skipped)
        if id is None:
            people.refuse_repeats(but=[*identifiers, *several(features)])
    texts = {column.column for column in people.rows.features.values() if is_free_text(column)}
    identifiers = [name for name in identifiers if name not in texts]
    drop_copies(people, [*skipped, *identifiers])
    codes, labels = _largest_groups(people)
    tried = feature_columns(people.rows, [*skipped, *identifiers])

    models = HeldOutModels(tried, codes, *people.halves(codes), alpha=alpha, seed=seed)
    together, losses = models.together(range(len(tried)), shuffle=True)
    found = [
        Proxy(
            column.column, "combined" if index in losses else alone.level, alone, losses.get(index), models.words(index)
        )
        for index, (column, alone) in enumerate(zip(tried, models.alone, strict=True))
    ]
    order = sorted(range(len(found)), key=lambda index: _rank(found[index]))
    deletable = min(MOST_DELETED, len(found) - 1, sum(proxy.level != "none" for proxy in found))
    # Whoever has some columns can use any model of fewer, so deleting one never reveals more.
    deletions: list[Deletion] = []
    for deleted in range(deletable, 0, -1):
        rest = models.best_of([models.together(order[deleted:])[0], *(step.rest for step in deletions)])
        deletions.insert(0, Deletion(tuple(found[index].column for index in order[:deleted]), rest))
    together = models.best_of([together, *(step.rest for step in deletions)])
    ranked = (*(found[index] for index in order), *(Proxy(name, "identifier") for name in identifiers))
    return Proxies(by, labels, ranked, together, tuple(deletions), len(models.held_out), confidence, people.source())


def _rank(proxy: Proxy) -> tuple[int, float, str]:
    """Ties go by name, so that the order of the file's columns does not matter."""
    auc = (proxy.alone.auc.value if proxy.alone else None) or 0
    return {"combined": 1, "none": 2}.get(proxy.level, 0), -(proxy.loss or auc), proxy.column


def _largest_groups(people: People) -> tuple[Indices, tuple[Group, ...]]:
    codes, _ = people.known_groups()
    sizes = np.bincount(codes)
    if (sizes >= _FEWEST).sum() < 2:
        raise InputError(
            msg(
                "Finding proxies needs two groups of at least {n} people each. Use more rows, or fewer groups.",
                n=_FEWEST,
            ),
            "groups",
        )
    people.keep(sizes[codes] >= _FEWEST, msg("in groups of fewer than {n} people", n=_FEWEST))
    largest = np.isin(codes, np.argsort(-sizes, kind="stable")[:_MOST_GROUPS])[sizes[codes] >= _FEWEST]
    people.keep(largest, msg("outside the {n} largest groups", n=_MOST_GROUPS))
    return people.known_groups()
