"""Cake cutting: how queries grow, what one costs, and whether the envy-free protocol always delivers.

Also draws docs/cake-queries.svg.
"""

import json
import math
import random
import statistics
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks.harness import SHARED, Row, report, seconds
from evenhand.cake import PiecewiseConstant, cut_cake, specialists
from evenhand.i18n import Translator
from evenhand.reports import charts
from evenhand.reports.document import Chart

PLOT = Path(__file__).resolve().parents[1] / "docs" / "cake-queries.svg"
PEOPLE = (2, 4, 8, 16, 32, 64, 128, 256)
ROOTS = (2, 3, 4, 6, 8, 12, 16)
#: Each protocol's name, the growth that theory gives it, and that growth's name.
GROWTH = {
    "last-diminisher": ("Last diminisher", lambda n: n * n, "n²"),
    "moving-knife": ("Moving knife", lambda n: n * n, "n²"),
    "even-paz": ("Even–Paz", lambda n: n * math.log2(n), "n log n"),
}


def seeded_values(seed: int, people: int | None = None) -> list[list[int]]:
    """Four to six people, by turns: unrelated, full of zeros and ties, nearly identical, and with twins."""
    draw = random.Random(seed)
    people, stretches = people or 4 + seed % 3, draw.choice((3, 6, 12, 24))
    base = [draw.randint(1000, 9000) for _ in range(stretches)]
    value = (
        lambda _: draw.randint(1, 99),
        lambda _: draw.choice((0, 0, 1, 2)),
        lambda common: common + draw.randint(0, 3),
        lambda _: draw.randint(0, 5),
    )[seed % 4]
    rows = []
    while len(rows) < people:
        row = draw.choice(rows) if seed % 4 == 3 and rows and draw.random() < 0.5 else [value(x) for x in base]
        if any(row):
            rows.append(row)
    return rows


def worth(row: Sequence[int], piece: Sequence[tuple[Fraction, Fraction]]) -> Fraction:
    """A piece's value by a plain walk over the stretches, which shares nothing with the library."""
    m, total = len(row), Fraction(0)
    for start, end in piece:
        for at in range(max(math.floor(start * m), 0), min(math.ceil(end * m), m)):
            total += row[at] * (min(end * m, at + 1) - max(start * m, at))
    return total / sum(row)


def is_partition(pieces: Sequence[Sequence[tuple[Fraction, Fraction]]]) -> bool:
    intervals = sorted(interval for piece in pieces for interval in piece)
    return intervals[0][0] == 0 and intervals[-1][1] == 1 and all(a[1] == b[0] for a, b in pairwise(intervals))


def is_envy_free(rows: Sequence[Sequence[int]], pieces: Sequence[Sequence[tuple[Fraction, Fraction]]]) -> bool:
    return all(
        worth(row, own) == max(worth(row, piece) for piece in pieces) for row, own in zip(rows, pieces, strict=True)
    )


def noisy_land(land: Sequence[float], people: int) -> list[list[int]]:
    """Each person values each cell within a fifth of the published value."""
    draw = random.Random(0)
    return [[round(value * draw.uniform(0.8, 1.2)) for value in land] for _ in range(people)]


def growth(queries: dict[str, list[int]]) -> Iterator[Row]:
    for protocol, counts in queries.items():
        name, law, law_name = GROWTH[protocol]
        early, late = counts[-3] / law(PEOPLE[-3]), counts[-1] / law(PEOPLE[-1])
        yield Row(
            f"{name}: queries, {PEOPLE[-1]} people",
            f"{counts[-1]:,}",
            f"{counts[-3]:,} for {PEOPLE[-3]} people",
            f"{late:.2f} {law_name}, from {early:.2f} {law_name}",
            f"grows as {law_name}",
            0.8 < late / early < 1.2,
        )


def many_people(rows: list[list[int]]) -> Row:
    results = []
    taken = seconds(lambda: results.append(cut_cake(rows, "even-paz")), repeats=1)
    least = min(results[0].utilities.values()) * len(rows)
    return Row(
        f"Even–Paz: {len(rows)} people on {len(rows[0]):,} cells of land, read and checked",
        f"{taken:.1f} s",
        "",
        f"the worst off has {float(least):.3f} fair shares",
        "proportional",
        least >= 1,
    )


def query_cost() -> Row:
    draw = random.Random(0)
    points = [Fraction(draw.randrange(10**9), 2 * 10**9) for _ in range(20_000)]

    def microseconds(cells: int) -> float:
        valuation = PiecewiseConstant([draw.randint(1, 99) for _ in range(cells)])
        asked = seconds(lambda: [valuation.cut(x, valuation.value(x, 2 * x) / 2) for x in points])
        return 1e6 * asked / (2 * len(points))

    few, many = microseconds(10**3), microseconds(10**6)
    return Row(
        "One query on a million cells",
        f"{many:.1f} µs",
        f"{few:.1f} µs on a thousand cells",
        f"{many / few:.2f} times as long",
        "at most 2 times, as the logarithm",
        many / few <= 2,
    )


def always_envy_free(instances: int = 1000) -> Row:
    right = fallbacks = most = 0
    for seed in range(instances):
        rows = seeded_values(seed)
        result = cut_cake(rows, "envy-free")
        pieces = list(result.pieces.values())
        right += is_partition(pieces) and is_envy_free(rows, pieces)
        fallbacks += result.fell_back
        most = max(most, len(result.log))
    return Row(
        f"`envy-free`: {instances:,} seeded instances, 4 to 6 people",
        f"{right:,} complete and envy-free",
        "a separate check",
        f"at most {most:,} queries; {fallbacks} needed the linear program",
        "all",
        right == instances,
    )


def practical_limits() -> Iterator[Row]:
    times = {
        n: [seconds(partial(cut_cake, seeded_values(seed, n), time_limit=math.inf), 1) for seed in range(8)]
        for n in (6, 8)
    }
    yield Row(
        "`envy-free`: 8 people, median of 8 instances",
        f"{statistics.median(times[8]):.2f} s",
        f"{statistics.median(times[6]):.2f} s for 6 people",
        f"slowest {max(times[8]):.1f} s",
    )
    draw = random.Random(0)
    rows = [[draw.randint(1, 99) for _ in range(48)] for _ in range(64)]
    taken = seconds(partial(cut_cake, rows, "best-envy-free", time_limit=math.inf), 1)
    yield Row("`best-envy-free`: 64 people, 48 stretches", f"{taken:.1f} s", "", "exact, and proved optimal")


def price_growth(prices: list[Fraction]) -> Row:
    return Row(
        f"Price of proportionality among specialists, {ROOTS[-1] ** 2} people",
        f"{float(prices[-1]):.2f}",
        f"{float(prices[2]):.2f} for {ROOTS[2] ** 2} people",
        f"{float(prices[-1]) / ROOTS[-1]:.2f} √n",
        "n/(2√n − 1) exactly",
        prices == [Fraction(k * k, 2 * k - 1) for k in ROOTS],
    )


def plot(queries: dict[str, list[int]], prices: list[Fraction]) -> None:
    def draw(figure):
        left, right = figure.subplots(1, 2, width_ratios=(3, 2))
        for index, (protocol, counts) in enumerate(queries.items()):
            left.plot(PEOPLE, counts, marker=charts.marker(index), label=GROWTH[protocol][0], fillstyle="none")
        left.plot(PEOPLE, [n * n / 2 for n in PEOPLE], ":", color=charts.MUTED, lw=1, label="n²/2")
        left.plot(PEOPLE, [2 * n * math.log2(n) for n in PEOPLE], "--", color=charts.MUTED, lw=1, label="2n log₂ n")
        left.set(xscale="log", yscale="log", xticks=PEOPLE, xlabel="People", title="Queries")
        left.minorticks_off()
        people = [k * k for k in ROOTS]
        right.plot(people, [float(price) for price in prices], marker="o", label="Among specialists")
        right.plot(people, [k / 2 for k in ROOTS], "--", color=charts.MUTED, lw=1, label="√n/2")
        right.set(xlabel="People", ylim=0, title="Price of proportionality")
        left.legend()
        right.legend()

    svg = charts.to_svg(Chart(draw, "", (9, 3.6)), Translator(), "")
    # A page supplies these to its inline charts; a file must carry its own.
    namespaces = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    PLOT.write_text(svg.replace("<svg", namespaces, 1), encoding="utf-8")


def rows() -> Iterator[Row]:
    land = noisy_land(json.loads((SHARED / "data" / "nz_land_values.json").read_text()), PEOPLE[-1])
    valuations = [PiecewiseConstant(row) for row in land]
    queries = {
        protocol: [len(cut_cake(valuations[:n], protocol, time_limit=math.inf).log) for n in PEOPLE]
        for protocol in GROWTH
    }
    yield from growth(queries)
    yield many_people(land)
    yield query_cost()
    yield always_envy_free()
    yield from practical_limits()
    prices = [
        cut_cake(values, "best-total").total / cut_cake(values, "best-proportional").total
        for values in map(specialists, ROOTS)
    ]
    yield price_growth(prices)
    plot(queries, prices)


if __name__ == "__main__":
    report(rows())
