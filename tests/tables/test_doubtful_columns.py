"""Columns that would pass for answers or for one measure, and are not."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import InputError
from evenhand.tables import Pasted

BADGES = pd.DataFrame({"Badge": [4, 17, 12], "Window": [6, 3, 8], "Corner": [2, 9, 4], "Door": [1, 5, 7]})


@pytest.mark.parametrize("run", [evenhand.divide, evenhand.chores, evenhand.cut_cake])
@pytest.mark.parametrize("heading", ["Badge", "Locker", "Yaka kartı", "Room"])
@pytest.mark.parametrize("order", [[0, 1, 2], [2, 0, 1]])
def test_people_under_an_unknown_heading_never_become_a_good(run, heading, order, tmp_path):
    frame = BADGES.rename(columns={"Badge": heading}).iloc[order]
    frame.to_csv(tmp_path / "a.csv")
    frame.to_excel(tmp_path / "a.xlsx")
    frame.to_parquet(tmp_path / "a.parquet")
    for path in sorted(tmp_path.iterdir()):
        with pytest.raises(InputError):
            run(path)
        clean = run(Pasted(frame.rename(columns={heading: "id"}).to_csv(index=False))).to_dict()
        found = run(path, person=heading).to_dict()
        assert found.get("allocation") == clean.get("allocation")
        assert found["utilities" if "utilities" in found else "costs"].keys() == {"4", "17", "12"}


def test_goods_under_an_unknown_heading_never_become_a_person():
    frame = pd.DataFrame({"Catalogue": [4, 17, 12], "Wei": [6, 3, 8], "Xi": [2, 9, 4]})
    with pytest.raises(InputError, match="“Catalogue” could name the goods"):
        evenhand.divide(Pasted(frame.to_csv()), transpose=True)
    assert evenhand.divide(Pasted(frame.to_csv(index=False)), transpose=True).instance.goods == ("4", "17", "12")


@pytest.mark.parametrize(
    "text",
    [
        ",g1,g2\n1,7,3\n2,4,9",
        ",a,b\n1,7,3\n2,4,9",
        ",Mon,Tue\n1,7,3\n2,4,9",
        ",Red kayak,Blue kayak\n1,7,3\n2,4,9",
        ",Piano,Kayak\n1,7,3\n2,4,9",
        ",Zither,Kayak\n1,73,27\n2,41,59",
        ",Zither,Kayak\n1,730,27\n2,1400,59",
        ",Zither,Kayak\n1,7,3\n2,7,9",
        ",Zither,Kayak\n1,7,3\n2,0,9",
        ",Zither,Kayak\n1,7.5,3\n2,4,9",
    ],
)
def test_plain_answers_may_follow_numbered_people(text):
    instance = evenhand.divide(Pasted(text)).instance
    assert (instance.people, len(instance.goods)) == (("1", "2"), 2)


HOURS = "Name,Mon,Tue,Wed\nAnn,3,5,2\nBob,1,1,8\nCem,4,4,2"


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        ("Name,Age,Mon,Tue,Wed\nAnn,34,3,5,2\nBob,51,1,1,8\nCem,28,4,4,2", {"ignore": "Age"}, "describe the people"),
        ("Day,Ann,Bob,Cem\nMon,3,1,4\nTue,5,1,4\nWed,2,8,2", {"transpose": True}, "transpose=True"),
    ],
)
def test_a_cake_takes_the_flags_that_its_refusals_name(text, options, said):
    with pytest.raises(InputError, match=said):
        evenhand.cut_cake(Pasted(text))
    assert evenhand.cut_cake(Pasted(text), **options).pieces == evenhand.cut_cake(Pasted(HOURS)).pieces


def test_the_ends_of_a_cakes_stretches_get_no_piece():
    with pytest.raises(InputError, match="“to” would get a piece"):
        evenhand.cut_cake(Pasted("from,to,Ann,Bob\n0,10,1,2\n10,30,3,1\n30,40,2,2"), transpose=True)


def test_a_cake_of_no_table_has_no_columns():
    with pytest.raises(InputError, match="is for one table"):
        evenhand.cut_cake({"A": [1, 2], "B": [2, 1]}, transpose=True)


def test_a_cake_names_its_people_and_stretches():
    said = str(evenhand.cut_cake(Pasted(HOURS)))
    assert "for Ann, Bob and Cem." in said
    assert "equally long: Mon, Tue, Wed." in said


@pytest.mark.parametrize(
    "lines", ["Flat\n4\n7", "Locker\n4A\n7B", "Household\nFlat 1\nFlat 2", "Cousins\nAnn Lee\nBo Chen\nCy Roy"]
)
def test_a_heading_that_stands_out_gets_no_form(lines, tmp_path):
    (path := tmp_path / "people.txt").write_text(lines)
    with pytest.raises(InputError, match="or a heading"):
        evenhand.forms(people=path, goods="Piano")


@pytest.mark.parametrize("lines", ["Ann\nBo Chen\nCy Roy\nDi Ng", "Wei\nAnn\nBob", "P1\nP2\nP3"])
def test_a_bare_list_keeps_its_first_name(lines, tmp_path):
    (path := tmp_path / "people.txt").write_text(lines)
    assert evenhand.forms(people=path, goods="Piano").people == tuple(lines.split("\n"))


def staff(n=600):
    random = np.random.default_rng(1)
    waited = pd.to_timedelta(random.integers(10, 3000, n), unit="min")
    columns = {"sex": random.choice(["F", "M"], n), "pay": random.integers(30_000, 60_000, n)}
    return pd.DataFrame(columns | {"wait": waited, "hired": random.integers(0, 2, n)})


@pytest.mark.filterwarnings("ignore:.*epoch.*")
def test_a_duration_that_is_days_in_one_file_and_milliseconds_in_another(tmp_path):
    paths = [tmp_path / "a.xlsx", tmp_path / "b.jsonl"]
    staff()[:300].to_excel(paths[0], index=False)
    staff()[300:].to_json(paths[1], orient="records", lines=True)
    with pytest.raises(InputError, match=r"“wait” .* different units"):
        evenhand.audit_amounts(paths, groups="sex", amount="pay", better="higher", control="wait")
    with pytest.raises(InputError, match=r"“wait” .* different units"):
        evenhand.audit(paths, groups="sex", approved="hired", control="wait")
    with pytest.raises(InputError, match=r"“wait” .* different units"):
        evenhand.proxies(paths, groups="sex")


def test_pay_that_is_in_thousands_in_one_file(tmp_path):
    paths, frame = [tmp_path / "a.csv", tmp_path / "b.csv"], staff()
    frame[:300].to_csv(paths[0], index=False)
    frame[300:].assign(pay=(frame.pay / 1000).round(1)).to_csv(paths[1], index=False)
    asked = {"groups": "sex", "amount": "pay", "better": "higher"}
    with pytest.raises(InputError, match=r"“pay” .* different units"):
        evenhand.audit_amounts(paths, **asked)
    assert "because of" in str(evenhand.audit_amounts(paths, **asked, insist=True).to_dict()["notes"])


def test_a_table_that_is_sorted_and_split_is_in_one_unit(tmp_path):
    frame = staff().assign(pay=np.geomspace(1, 1e6, 600).round(2))
    paths, asked = [tmp_path / "a.csv", tmp_path / "b.csv"], {"groups": "sex", "amount": "pay", "better": "higher"}
    frame[:300].to_csv(paths[0], index=False)
    frame[300:].to_csv(paths[1], index=False)
    assert evenhand.audit_amounts(paths, **asked).to_dict()["rows"]["used"] == 600
