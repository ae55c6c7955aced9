"""Random tables, written in random dialects, give back the counts that went in."""

import csv
import gzip
import io
import json
import random
import unicodedata
from collections import Counter

import openpyxl
import pytest

from evenhand.tables import fold

GROUPS = ["Kadın", "Işık", "NA", "F", "01", "1", "None", "a, b", 'say "hi"', "x;y|z", "two\nlines", "=1+1", None]
WORDS = [("1", "0"), ("1.0", "0.0"), ("TRUE", "false"), ("Y", "n"), ("EVET", "HAYIR"), ("yes", "No")]


def random_people(rng):
    groups = rng.sample(GROUPS, rng.randint(2, 5))
    return [
        (rng.choice(groups), rng.choice([0, 1, 1, None]), rng.choice([0, 1, None]), rng.randint(0, 40) / 40)
        for _ in range(rng.randint(8, 60))
    ] + [(groups[0], 1, 1, 0.5)]


def as_typed(rng, rows):
    yes, no = rng.choice(WORDS)
    number = rng.choice(["{}", "{:.4f}", "{:.1%}", "{:.4e}"])
    mark = rng.choice(".,")

    def untidy(text):
        text = rng.choice([text, text, text.upper(), unicodedata.normalize("NFD", text)])
        return rng.choice(["{}", "{}", " {}", "{}  "]).format(text)

    def truth(value):
        return "" if value is None else untidy(yes if value else no)

    table = [[untidy(name) for name in ("id", "g", "d", "y", "score")]]
    for at, (group, decision, outcome, score) in enumerate(rows):
        table.append(
            [str(at), untidy(group or ""), truth(decision), truth(outcome), number.format(score).replace(".", mark)]
        )
    order = rng.sample(range(5), 5)
    return [[row[at] for at in order] for row in table]


def with_clutter(rng, table):
    table = list(table)
    for _ in range(rng.choice([0, 0, 2])):
        table.insert(rng.randint(1, len(table)), rng.choice([[], [""] * 5]))
    return rng.choice([[], [], [["Decisions, 2026"], []], [["Report", "", "", "", ""], [""] * 5]]) + table


def as_csv(rng, table):
    separator, ending = rng.choice(",;\t|"), rng.choice(["\n", "\n", "\r\n", "\r"])
    text = io.StringIO()
    if rng.random() < 0.2:
        text.write(f"sep={separator}{ending}")
    quoting = csv.QUOTE_ALL if ending == "\r" else rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(with_clutter(rng, table))
    data = (
        text.getvalue()
        .removesuffix(rng.choice(["", ending]))
        .encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    )
    return gzip.compress(data) if rng.random() < 0.2 else data


def as_json_lines(rng, table):
    header, *rows = table
    objects = [{name: cell for name, cell in zip(header, row, strict=True) if cell} for row in rows]
    return "".join(json.dumps(members, ensure_ascii=rng.random() < 0.5) + "\n" for members in objects).encode()


def as_workbook(rng, table):
    book = openpyxl.Workbook()
    for row in with_clutter(rng, table):
        book.active.append(row)
    for row in book.active.iter_rows():
        for cell in row:
            if cell.data_type == "f":
                cell.data_type = "s"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.usefixtures("size")
@pytest.mark.parametrize("seed", range(40))
def test_round_trip(seed, write, count, people):
    rng = random.Random(seed)
    rows = random_people(rng)
    save = rng.choice([as_csv] * 6 + [as_json_lines, as_workbook])
    table = count(write(save(rng, as_typed(rng, rows))), outcome="y", score="score", insist=True)

    expected = Counter((group and fold(group), *rest) for group, *rest in rows if rest[0] is not None)
    assert {(group and fold(group), *rest): n for (group, *rest), n in people(table).items()} == expected
    missing = Counter(group and fold(group) for group, decision, *_ in rows if decision is None)
    assert {(left.group[0] and fold(left.group[0])): left.rows for left in table.rows.left_out} == missing
    assert table.rows.read == len(rows)
