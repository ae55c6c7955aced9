from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from evenhand.tables import CountSpec, count_table
from evenhand.tables._engines import sources


@pytest.fixture(params=["small", "large"])
def size(request, monkeypatch):
    """Run a test on both readers of text: Python's, and the DuckDB one that large files get."""
    if request.param == "large":
        monkeypatch.setattr(sources, "SMALL_BYTES", 0)


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture(scope="session")
def count():
    """`count_table`, by default with the groups in g and the decision in d."""

    def count(data, **options):
        decided = {"flagged", "approve_at", "flag_at"} & options.keys()
        return count_table(
            data, CountSpec.from_options(**{"groups": "g", **({} if decided else {"approved": "d"}), **options})
        )

    return count


@pytest.fixture(scope="session")
def people():
    """A count table as {(labels..., decision[, outcome][, score]): people}."""

    def people(table):
        found = Counter()
        keys = (*table.groups, *table.strata)
        for cell, codes in enumerate(table.codes):
            name = [None if code < 0 else key.labels[code] for key, code in zip(keys, codes, strict=True)]
            name.append(int(table.decision[cell]))
            if table.outcome_column:
                name.append(None if table.outcome[cell] < 0 else int(table.outcome[cell]))
            if table.bins:
                name.append(float(table.bins.edges[table.bin[cell]]))
            found[tuple(name)] += int(table.people[cell])
        return dict(found)

    return people


@pytest.fixture(scope="session")
def assert_same():
    """Two count tables hold the same people. Sums of floats may differ in their last digits."""

    def assert_same(ours, theirs):
        assert (ours.groups, ours.strata) == (theirs.groups, theirs.strata)
        assert (ours.rows.read, ours.rows.used) == (theirs.rows.read, theirs.rows.used)
        assert set(ours.rows.left_out) == set(theirs.rows.left_out)
        assert (ours.bins is None) == (theirs.bins is None)
        if ours.bins:
            for name in ("edges", "exact", "lowest", "highest"):
                np.testing.assert_array_equal(getattr(ours.bins, name), getattr(theirs.bins, name))
        for name in ("codes", "decision", "outcome", "bin", "people"):
            np.testing.assert_array_equal(getattr(ours, name), getattr(theirs, name))
        for name in ours.sums.keys() | theirs.sums.keys():
            np.testing.assert_allclose(ours.sums[name], theirs.sums[name], rtol=1e-9, atol=1e-12)

    return assert_same


BACK_ENDS = {
    "lists": lambda table, _: table.to_pydict(),
    "records": lambda table, _: table.to_pylist(),
    "arrays": lambda table, _: {name: column.to_numpy() for name, column in table.to_pandas().items()},
    "pandas": lambda table, _: table.to_pandas(),
    "pandas-nullable": lambda table, _: table.to_pandas().convert_dtypes(),
    "pandas-arrow": lambda table, _: table.to_pandas(types_mapper=pd.ArrowDtype),
    "polars": lambda table, _: pl.from_arrow(table),
    "polars-lazy": lambda table, _: pl.from_arrow(table).lazy(),
    "arrow": lambda table, _: pa.concat_tables([table[:2], table[2:]]),
    "duckdb": lambda table, _: duckdb.connect().from_arrow(table),
    "parquet": lambda table, folder: pl.from_arrow(table).write_parquet(folder / "t.parquet") or folder / "t.parquet",
}


@pytest.fixture(params=BACK_ENDS)
def frame(request, tmp_path):
    """Makes the same columns in each kind of frame in turn."""
    return lambda columns: BACK_ENDS[request.param](pa.table(columns), tmp_path)
