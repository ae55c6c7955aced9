"""Sums of terms are NumPy's own, in every engine."""

import numpy as np
import pandas as pd
import pytest

from evenhand.tables import CountSpec, Summable, open_table
from evenhand.tables._engines import sources

RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame(
    {
        "g": RANDOM.choice(["a", "A ", "b:c,d"], 60),
        "level": RANDOM.choice([1.5, 2.0, np.nan], 60),
        "kept": RANDOM.random(60) < 0.8,
        "age": RANDOM.integers(20, 60, 60),
        "pay": np.where(RANDOM.random(60) < 0.1, -999, RANDOM.lognormal(3, 1, 60).round(2)),
        "x": np.where(RANDOM.random(60) < 0.1, np.nan, RANDOM.normal(size=60).round(2)),
        "w": RANDOM.integers(1, 9, 60) / 2,
        "person": [None if at < 5 else f"P{at % 17}" for at in range(60)],
    }
)
SPEC = CountSpec.from_options(
    groups="g", strata=["level", "age"], bands="age=40", weight="w", id="person", where="kept=True", missing="pay=-999"
)


def check(data):
    used = ROWS[ROWS.kept & (ROWS.pay > 0)].assign(key=lambda rows: 2 * (rows.g == "b:c,d") + (rows.age > 40))
    with open_table(data, SPEC, columns={"pay": None, "x": None}) as opened:
        rows = opened.summable(["pay"], ["x"])
        pay, x, codes = rows.number("pay"), rows.number("x"), rows.table.codes
        key = rows.of_cell(2 * codes[:, 0] + codes[:, 2])
        found = rows.add_up([pay.log(), x], by=key, where=x.known(), products="by_key", extremes=True)
        spread = rows.spread([pay - 20], by=key)
    for at, (_, own) in enumerate(used.dropna(subset="x").groupby("key")):
        values = np.column_stack([np.log(own.pay), own.x])
        np.testing.assert_allclose(found.sums[at], own.w @ values)
        np.testing.assert_allclose(found.products[at], values.T * own.w.to_numpy() @ values)
        np.testing.assert_allclose([found.low[at], found.high[at]], [values.min(axis=0), values.max(axis=0)])
    people = used.person.fillna(used.index.to_series().astype(str))
    expected = (((used.pay - 20) * used.w).groupby([used.key, people]).sum() ** 2).groupby("key").sum()
    np.testing.assert_allclose(spread.products.ravel(), expected)


def test_every_engine_gives_numpys_sums(engine):
    check(engine({name: [None if pd.isna(cell) else cell for cell in ROWS[name].tolist()] for name in ROWS}))


@pytest.mark.parametrize("small_bytes", [0, sources.SMALL_BYTES])
def test_a_persons_rows_meet_across_files_that_write_numbers_as_money(tmp_path, monkeypatch, small_bytes):
    monkeypatch.setattr(sources, "SMALL_BYTES", small_bytes)
    written = ROWS.assign(pay=[f"${pay:,.2f}" if pay > 0 else "-999" for pay in ROWS.pay])
    written[:25].to_csv(tmp_path / "one.csv", index=False)
    written[25:].to_csv(tmp_path / "two.csv", index=False)
    check([tmp_path / "one.csv", tmp_path / "two.csv"])


def test_cells_alone_can_be_summed(count):
    rows = Summable(count({"g": ["a", "a", "b"], "d": [1, 0, 1]}))
    assert rows.add_up([1, rows.of_cell(rows.table.decision)]).sums.tolist() == [[3, 2]]
