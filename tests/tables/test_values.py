"""What values mean, and where we refuse to guess."""

from fractions import Fraction

import pytest

from evenhand import InputError
from evenhand.tables import CountSpec, fold, parse_numbers
from evenhand.tables._counts import LeftOut


def decisions(*values):
    return {"g": ["a"] * len(values), "d": list(values)}


@pytest.mark.parametrize(
    ("values", "options", "approved"),
    [
        (["yes", "no", "no", "no"], {}, 1),
        (["EVET", "HAYIR", "hayır", "DOĞRU", " y", "1.0", "0,00"], {}, 4),
        (["yes", "No", "N", False], {"approved": "d=no"}, 3),
        (["no", "no"], {"approved": "d=yes"}, 0),
        ([1, 2, 2], {"approved": "d=1"}, 1),
        ([1, 2, 2], {"approved": {"d": 2.0}}, 2),
        (["hired", "offer", "refused"], {"approved": "d=Hired, offer"}, 2),
        (["yes, with terms", "no"], {"approved": "d=yes, with terms"}, 1),
        ([">50K", "<=50K"], {"approved": "d=>50K"}, 1),
        (["granted", "refused", "pending"], {"approved": "d=granted", "negative": "d=refused,pending"}, 1),
        (["granted", "refused", "?"], {"approved": "d=granted", "missing": "?"}, 1),
        (["refused"], {"approved": "d=granted", "negative": {"d": "refused"}}, 0),
        (["yes", "no", "withdrawn"], {"negative": "d=withdrawn"}, 1),
    ],
)
def test_yes_and_no(count, values, options, approved):
    table = count(decisions(*values), **options)
    assert table.people[table.decision == 1].sum() == approved


@pytest.mark.parametrize(
    ("values", "options", "said"),
    [
        ([1, 2, 2], {}, r"“2” \(2\) and “1” \(1\).*d=VALUE"),
        ([0.1, 0.5, 0.9], {}, "`score"),
        (["M", "F"], {}, "not plainly yes/no"),
        (["granted", "refused"], {"approved": "d=No"}, "no value “No”.*“granted”.*“refused”"),
        (["refused"], {"approved": "d=granted"}, "no value “granted”.*`negative"),
        (
            ["granted", "refused", "pending"],
            {"approved": "d=granted"},
            r"“pending” \(1\) and “refused” \(1\).*`negative.*`missing",
        ),
        (["granted", "refused", "pending"], {"approved": "d=granted", "negative": "d=refused"}, "“pending”"),
        (["granted", "?"], {"approved": "d=granted"}, "`missing"),
        ([">50K", ">50K."], {"approved": "d=>50K"}, r"“>50K\.”"),
        (["yes", "no", "NA"], {}, r"“NA” is neither yes nor no \(row 3, column “d”\).*`missing"),
        (["yes", "no", "?"], {"approved": "d=yes"}, "`missing"),
        (["yes", "maybe", "no"], {"approved": "d=yes"}, "“maybe”"),
        (["x", "y"], {"approved": "d=x", "negative": "d=X"}, "both yes and no"),
        ([None, ""], {}, "Nobody is left.*decision is empty"),
    ],
)
def test_a_decision_is_never_guessed(count, values, options, said):
    with pytest.raises(InputError, match=said):
        count(decisions(*values), **options)


@pytest.mark.usefixtures("size")
class TestInFiles:
    def test_groups_are_text_as_written(self, write, count):
        path = write("g,d\nNA,1\nNone,1\nF,1\n01,1\n1,1\n1.0,1\n10,1\n2,1\n,1\n")
        assert count(path).groups[0].labels == ("01", "1", "2", "10", "F", "NA", "None")
        assert "NA" not in count(path, missing="na").groups[0].labels

    def test_every_row_is_accounted_for(self, write, count, people):
        path = write(
            "g,d,y,s,n,w,site\n"
            "a,1,,0.5,2,1,x\n,0,1,0.5,3,1,x\n"
            "a,,1,,5,1,x\nb,1,1,-999,7,1,x\nb,1,1,0.5,,1,x\nb,1,1,0.5,11,,x\n"
            "b,pending,?,bad,13,-1,elsewhere\n"
        )
        table = count(path, outcome="y", score="s", count="n", weight="w", where="site=X", missing="-999")
        assert people(table) == {("a", 1, None, 0.5): 2, (None, 0, 1, 0.5): 3}
        assert (table.rows.read, table.rows.used) == (7, 2)
        assert table.rows.left_out == (
            LeftOut("filtered", ("b",), 1, 13),
            LeftOut("missing_decision", ("a",), 1, 5),
            LeftOut("missing_score", ("b",), 1, 7),
            LeftOut("missing_count", ("b",), 1, 0),
            LeftOut("missing_weight", ("b",), 1, 11),
        )

    def test_counts_and_weights_multiply(self, write, count):
        table = count(write('g,d,n,w,s\na,1,"1,000",0.5,$2\na,1,3,2,2\na,0,0,9,7\n'), count="n", weight="w", score="s")
        sums = table.sums.values()
        assert [values.tolist() for values in sums] == [[1003], [506], [262], [1012], [2024]]

    @pytest.mark.parametrize(
        ("cells", "options", "said"),
        [
            ("0.5 NA", {"score": "x"}, r"“NA” is not a number \(line 3 .*`missing"),
            ("0.5 nan", {"score": "x"}, "`missing"),
            ("0.5 1_0", {"score": "x"}, "not a number"),
            ("0.5 inf", {"score": "x"}, "not a number"),
            ("0.5 1e200", {"score": "x"}, "too large"),
            ("0.5 0,7", {"score": "x"}, "does not fit"),
            ("1.234 2.500", {"score": "x"}, "`decimal.*point.* or `decimal.*comma"),
            ("80 50%", {"score": "x"}, "same unit"),
            ("80% 50%", {"score": "x", "approve_at": 60}, "0.5 for 50%"),
            ("1 -2", {"weight": "x"}, r"cannot be negative, as “-2” is \(line 3 "),
            ("0 0", {"weight": "x"}, "Every weight is 0"),
            ("1 2.5", {"count": "x"}, "whole number.*`weight"),
            ("0 0", {"count": "x"}, "Every count is 0"),
            ("20 old", {"groups": "x", "bands": "x=25"}, "“old” is not a number"),
        ],
    )
    def test_bad_numbers(self, write, count, cells, options, said):
        with pytest.raises(InputError, match=said):
            count(write("g;d;x\n" + "".join(f"a;1;{cell}\n" for cell in cells.split())), **options)

    def test_the_decimal_mark_can_show_late_or_in_another_column(self, write, count):
        late = write("g;d;s\n" + "a;1;2\n" * 1200 + "a;1;1.250\na;1;0,5\n")
        assert count(late, score="s").bins.edges.tolist() == [0.5, 2, 1250]
        assert count(write("g;d;s;x\na;1;1.250;0,5\n"), score="s").bins.highest == 1250
        assert count(write("g;d;s\na;1;1.250\n"), score="s", decimal="point").bins.highest == 1.25

    def test_a_band_includes_its_upper_edge(self, write, count, people):
        table = count(write("g,d\n25,1\n25.5,1\n40,1\n41,1\n,1\n"), bands={"G": [25, 40]})
        assert people(table) == {("≤ 25", 1): 1, ("> 25, ≤ 40", 1): 2, ("> 40", 1): 1, (None, 1): 1}
        assert table.groups[0].find("<=25") == 0


def test_a_closing_full_stop_makes_no_other_group(count):
    data = {"g": ["Male.", "Male.", "Male", "U.S."], "d": [1] * 4}
    assert count(data).groups[0].labels == ("Male", "U.S.")
    assert count(data, where="g=Male").rows.used == 3


def test_where(count):
    data = {"g": list("aabb"), "d": [1] * 4, "job": ["Cook, head", "Cook", "Clerk", None]}
    assert count(data, where="job=cook, head,clerk").rows.used == 2
    assert count(data, where=["job=Cook,Clerk", "g=b"]).rows.used == 1
    assert count(data, where={"job": None}).rows.used == 1
    with pytest.raises(InputError, match=r"no value “Clerc”. Did you mean “Clerk”"):
        count(data, where="job=Cook,Clerc")


def test_an_id_is_not_a_group(count):
    with pytest.raises(InputError, match=r"51 different values.*`bands"):
        count({"g": list(range(51)) * 4, "d": [1] * 204})
    assert len(count({"g": list(range(51)) * 5, "d": [1] * 255}).groups[0].labels) == 51


def test_subtotals_do_not_count_people_twice(count):
    with pytest.raises(InputError, match="count twice"):
        count({"g": ["a", "b", "Total"] * 2, "d": [1, 1, 1, 0, 0, 0], "n": [1, 2, 3, 4, 5, 9]}, count="n")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"approved": "d", "flagged": "d"}, "Give only one"),
        ({"approve_at": 0.5}, "needs a score"),
        ({"score": "s", "flag_at": float("nan")}, "needs a number"),
        ({"groups": ["g", "G"]}, "named twice"),
        ({"where": "g"}, "g=VALUE"),
        ({"bands": "g=40,25"}, "must ascend"),
        ({"bands": "d=1"}, "not a group"),
        ({"negative": "g=a"}, "neither the decision nor the outcome"),
        ({"approved": [1, 0]}, "a column's name"),
        ({"groups": []}, "`groups"),
        ({"approved": None}, "Say what the decision is"),
        ({"separator": "::"}, "single character"),
    ],
)
def test_flags_that_do_not_fit_together(count, options, said):
    with pytest.raises(InputError, match=said):
        count(decisions(1), **options)


def test_a_mistyped_keyword():
    with pytest.raises(TypeError, match="Did you mean “groups”"):
        CountSpec.from_options(group="g")


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["0.1", "1,234.5", "2/3", " "], ["1/10", "1234.5", "2/3", None]),
        (["1.250", "0,5", "1 000", "1\u00a0000,25"], ["1250", "1/2", "1000", "1000.25"]),
        (["1,250", "1,234,567", "12,34,567"], ["1250", "1234567", "1234567"]),
        (["80%", "%12,5", "0,3"], ["4/5", "1/8", "3/10"]),
        (["₺1.200,50", "3 TL", "-₺4"], ["1200.5", "3", "-4"]),
        (["(5)", "5-", "−5", "+.5", "1e3", "１２", "1'000"], ["-5", "-5", "-5", "1/2", "1000", "12", "1000"]),
        (["0.125", "100000000000000000000001"], ["1/8", "100000000000000000000001"]),
    ],
)
def test_numbers_are_exact(texts, numbers):
    assert parse_numbers(texts) == [number and Fraction(number) for number in numbers]


@pytest.mark.parametrize(
    "texts", ["1.234", "1,234", "1.5|2,5", "$1|€1", "1/0", "10²", "1 1/2", "1,23,4", "1e9999", "--1", "NaN", "1-2"]
)
def test_doubtful_numbers_are_refused(texts):
    with pytest.raises(InputError, match=r"value \d"):
        parse_numbers(texts.split("|"))


def test_folding():
    assert fold("HAYIR") == fold("hayır")
    assert fold("İZMİR") == fold("I\u0307zmir") == fold("İzmir".lower()) == fold("izmir")
    assert fold("\ufeffÖdedi\u00a0 mi ") == fold("o\u0308dedi mi")
    assert fold("ö") != fold("o")
