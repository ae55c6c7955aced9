import csv
import sys
import time
from collections import Counter
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evenhand.tables import CountSpec, count_table
from evenhand.tables._engines import sources
from evenhand.tables._formats.sheets import cell_text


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
    "duckdb": lambda table, _: duckdb.from_arrow(table),
    "parquet": lambda table, folder: pl.from_arrow(table).write_parquet(folder / "t.parquet") or folder / "t.parquet",
}


@pytest.fixture(params=BACK_ENDS)
def frame(request, tmp_path):
    """Makes the same columns in each kind of frame in turn."""
    return lambda columns: BACK_ENDS[request.param](pa.table(columns), tmp_path)


@pytest.fixture(params=[*BACK_ENDS, "pandas-parquet", "csv", "streamed-csv", "spark"])
def engine(request, tmp_path, monkeypatch):
    """As `frame`, and also as the file that pandas writes, as text for both its readers, and in Spark."""

    def make(columns):
        table, path = pa.table(columns), tmp_path / "t.parquet"
        if request.param in BACK_ENDS:
            return BACK_ENDS[request.param](table, tmp_path)
        if request.param == "pandas-parquet":
            return table.to_pandas().to_parquet(path) or path
        if request.param == "spark":
            pq.write_table(table, path)
            return request.getfixturevalue("spark").read.parquet(str(path))
        if request.param == "streamed-csv":
            monkeypatch.setattr(sources, "SMALL_BYTES", 0)
        with (path := tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([columns, *(map(cell_text, row.values()) for row in table.to_pylist())])
        return path

    return make


@pytest.fixture(scope="session")
def spark(java, tmp_path_factory):
    import pyspark
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    environment = {
        "SPARK_HOME": str(Path(pyspark.__file__).parent),
        "SPARK_SCALA_VERSION": "2.13" if list(Path(pyspark.__file__).parent.glob("jars/*_2.13-*")) else "2.12",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
        "PYSPARK_PYTHON": sys.executable,
    }
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.session.timeZone": "UTC",
        "spark.ui.enabled": "false",
        "spark.executor.memory": "512m",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "180s",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(folder),
        "spark.local.dir": str(folder),
        # The optimising compiler and the parallel collector cost more than they save in so short a run.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        session = SparkSession.builder.master("local-cluster[2,1,512]").config(map=settings).getOrCreate()
        # Executors report to the driver some time after the session is returned.
        deadline = time.monotonic() + 120
        while session.sparkContext._jsc.sc().getExecutorMemoryStatus().size() < 3 and time.monotonic() < deadline:
            time.sleep(0.1)
        yield session
        session.stop()
