"""Blank forms, one file from each person, the same scale, and each person's private page."""

import csv
import re

import openpyxl
import pytest

from evenhand import InputError, chores, divide, forms, rent

VALUES = {"Ayşe": {"House": 250_000, "=Car": 9_000.5}, "Bo": {"House": 200_000, "=Car": 11_000}}


def fill(paths, values):
    for name, path in paths.items():
        if path.suffix == ".xlsx":
            book = openpyxl.load_workbook(path)
            for _, good, cell in book.active.iter_rows(min_row=2, max_col=3):
                cell.value = values[name][good.value]
            book.save(path)
        else:
            header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([header, *([*row[:2], values[name][row[1].lstrip("'")]] for row in rows)])


def written(folder, **texts):
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    return folder


@pytest.mark.parametrize(("kind", "lang"), [("xlsx", "en"), ("csv", "tr")])
def test_filled_forms_give_what_one_table_does(run, tmp_path, kind, lang):
    folder = tmp_path / "forms"
    words = ["forms", "--people", "Ayşe,Bo", "--goods", "House,=Car", "--out", folder, "--format", kind, "--lang", lang]
    assert run(*words).status == 0
    assert "has not been filled in" in run("divide", folder).err
    fill(paths := {name: folder / f"{name}.{kind}" for name in VALUES}, VALUES)
    expected = divide(VALUES, top_ups=True).to_dict()
    assert run("divide", folder, "--top-ups", "--json").json == expected
    assert run("divide", *paths.values(), "--top-ups", "--json").json == expected
    assert "may hold someone's answers" in run(*words[:-2]).err
    assert divide(folder, top_ups=True).to_dict() == expected


def test_each_file_keeps_its_own_layout_and_number_style(tmp_path):
    folder = written(
        tmp_path / "forms",
        a="person,good,value\nA,House,1200.5\nA,Car,30\n,Total,1230.5\n",
        B="mal;değer\ncar;40\nHouse;1.100,25\n",
        c="name,House,Car\nC,900,50\n",
    )
    instance = divide(folder).instance
    values = {name: [float(instance.value(at, [good])) for good in (0, 1)] for at, name in enumerate(instance.people)}
    assert {name: dict(zip(instance.goods, row, strict=True))[instance.goods[1]] for name, row in values.items()} == {
        "B": 1100.25,
        "A": 1200.5,
        "C": 900,
    }


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ("good,value\nHouse,$5\nBoat,$1", "only one has “Boat” and “Car”"),
        ("good,value\nHouse,€5\nCar,€1", "not in the same unit"),
        ("good,value\nHouse,5\nCar,", "line 3 of “b.csv”"),
        ("person,good,value\na,House,5\na,Car,1", "are both forms of “a”"),
        ("name,House,Car\nB,5,1\nC,4,2", "is not one person's form"),
    ],
)
def test_forms_that_do_not_fit_together_are_refused(tmp_path, second, words):
    with pytest.raises(InputError, match=words):
        divide(written(tmp_path / "forms", a="good,value\nHouse,$9\nCar,$2", b=second))


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_a_form_is_read_as_what_it_asked_for(tmp_path, lang):
    def folder(ask, second):
        paths = forms(people="A,B", goods="x,y", ask=ask).save(tmp_path / f"{ask}{second}", lang, "csv")
        fill(paths, {"A": {"x": 70, "y": 30}, "B": {"x": 40, "y": second}})
        return tmp_path / f"{ask}{second}"

    points, too_many, costs = folder("points", 60), folder("points", 160), folder("costs", 60)
    assert divide(points).allocation == rent(points, 10, same_scale=True).allocation == {"A": ("x",), "B": ("y",)}
    assert chores(costs).allocation == {"A": ("y",), "B": ("x",)}
    assert divide(too_many, same_scale=True).utilities == {"A": 70, "B": 80}
    for call, words in [
        (lambda: divide(too_many), "add up to 200"),
        (lambda: divide(points, top_ups=True), "points, and not money"),
        (lambda: rent(points, 10), "points, and not money"),
        (lambda: divide(costs), "evenhand.chores"),
        (lambda: chores(points), "more is better"),
    ]:
        with pytest.raises(InputError, match=words):
            call()


def test_a_bare_list_loses_no_name(tmp_path):
    written(tmp_path, people="Heir 1\nHeir 2\n", goods="Item,Appraisal\nHouse,9\nCar,2\n")
    found = forms(people=tmp_path / "people.csv", goods=tmp_path / "goods.csv")
    assert (found.people, found.goods) == (("Heir 1", "Heir 2"), ("House", "Car"))


def test_on_the_same_scale_larger_numbers_win_nothing():
    values = [[6, 3, 1], [1000, 2000, 7000]]
    assert divide(values, "utilitarian").allocation["P1"] == ()
    assert divide(values, "utilitarian", same_scale=True).utilities == {"P1": 90, "P2": 70}
    with pytest.raises(InputError, match="no longer be money"):
        divide(values, top_ups=True, same_scale=True)


@pytest.mark.parametrize("lang", ["en", "tr"])
@pytest.mark.parametrize(
    "words",
    [["divide"], ["divide", "--top-ups"], ["divide", "--rule=adjusted-winner"], ["rent", "--rent=900"], ["chores"]],
)
def test_a_private_page_holds_none_of_the_others_values(run, tmp_path, words, lang):
    written(tmp_path, values="name,x,y,z\nA,713,131,257\nB,389,877,463\n")
    report = tmp_path / "all.html"
    run(
        words[0], tmp_path / "values.csv", *words[1:], "--pages", tmp_path / "pages", "--report", report, "--lang", lang
    )

    def numbers(path):
        return set(re.findall(r"\d+", path.read_text(encoding="utf-8").partition("<main>")[2].replace(",", "")))

    # Each value, and each sum of them.
    ours, theirs = (
        {"713", "131", "257", "844", "970", "388", "1101"},
        {"389", "877", "463", "1266", "852", "1340", "1729"},
    )
    assert numbers(tmp_path / "pages" / "A.html") & ours
    assert not numbers(tmp_path / "pages" / "A.html") & theirs
    assert not numbers(tmp_path / "pages" / "B.html") & ours
    top = report.read_text(encoding="utf-8").partition("<table")[0]
    assert {"en": "For the organiser only", "tr": "Yalnızca düzenleyen"}[lang] in top


def test_pages_are_named_after_people_whatever_their_names(tmp_path):
    names = ["../up", "Şule Öz", "a/b", "A\\B", "CON", "...", "x" * 300, "<b>"]
    paths = divide({name: [1] for name in names}).save_pages(tmp_path / "pages")
    stems = ["up", "Şule Öz", "a b", "A B (2)", "CON_", "_", "x" * 50, "b"]
    assert list(paths.values()) == [tmp_path / "pages" / f"{stem}.html" for stem in stems]
    assert "<h1>&lt;b&gt;</h1>" in paths["<b>"].read_text(encoding="utf-8")


def test_pages_replace_only_pages(tmp_path):
    (tmp_path / "P2.html").write_text("my own notes")
    with pytest.raises(InputError, match="is kept"):
        divide([[1], [2]]).save_pages(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["P2.html"]


def test_a_check_that_could_not_fail_is_left_out():
    summary = divide([[5, 1], [4, 2]], allocation={"P1": "g1", "P2": "g2"}).summary()
    assert "Envy-freeness." in summary
    assert "EF1" not in summary
    assert "EFX" not in summary
