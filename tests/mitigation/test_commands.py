import csv
import json
import subprocess
import sys
from hashlib import sha256

import numpy as np
import pandas as pd
import pytest

from evenhand import InputError
from evenhand.mitigation import Policy, decide
from evenhand.tables import _rewrite

COLUMNS = ["--group", "group", "--score", "score", "--approve-at", "0.5", "--outcome", "outcome"]
EXACT = ["--criterion", "equal-opportunity", "--tolerance", "0", "--in-sample", "--no-levelling-down"]


def read(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


@pytest.fixture
def policy(fit, loans, tmp_path):
    """A keeps its threshold, and 60% of B's low scores are approved."""
    path = tmp_path / "policy.json"
    fit(loans, "equal_opportunity", tolerance=0, in_sample=True, no_levelling_down=True).policy.save(path)
    return path


@pytest.fixture
def apply(run, policy, write, tmp_path):
    def applied(table, *flags):
        out = tmp_path / "decided.csv"
        out.unlink(missing_ok=True)
        source = write(table) if isinstance(table, dict) else table
        done = run("mitigate", "apply", policy, source, "--id", "id", "--out", out, *flags)
        return done, read(out) if out.exists() else None

    return applied


def test_fit_writes_the_policy_and_puts_it_into_words(run, loans, write, tmp_path):
    out = tmp_path / "fitted.json"
    done = run("mitigate", "fit", write(loans), *COLUMNS, *EXACT, "--out", out)
    assert "from 30.0 to 0.0 points, and accuracy from 80.0% to 65.6%" in done.out
    assert "law may restrict" in done.out
    assert json.loads(out.read_text())["rules"][1]["steps"] == [
        {"from": None, "probability": 0.6},
        {"from": 0.5, "probability": 1},
    ]
    assert "0.5 or more: always approve. Below 0.5: approve 60.0% by lot." in run("mitigate", "show", out).out
    assert run("mitigate", "show", out, "--json").json == json.loads(out.read_text())


def test_the_json_is_the_same_in_turkish_and_the_report_is_not(run, loans, write, tmp_path):
    table = loans | {"group": ["<script>"] * 100 + ["$x$"] * 100}
    page = tmp_path / "report.html"
    english = run("mitigate", "fit", write(table), *COLUMNS, *EXACT, "--json").json
    assert (
        run("mitigate", "fit", write(table), *COLUMNS, *EXACT, "--json", "--lang", "tr", "--report", page).json
        == english
    )
    assert {tuple(group["group"]): (group["gain"], group["random"]) for group in english["groups"]} == {
        ("<script>",): (0, 0),
        ("$x$",): (48, 80),
    }
    html = page.read_text(encoding="utf-8")
    assert html.count("<svg") == 2
    assert "%65,6" in html
    assert "<script>" not in html


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--criterion", "equalized_odds"], "--in-sample"),
        (["--criterion", "calibration"], "cannot mend “calibration”"),
        (["--criterion", "equal_oportunity"], "Did you mean “equal_opportunity”"),
        (["--criterion", "four_fifths", "--in-sample", "--confidence", "0.9"], "Give only one"),
        (["--criterion", "four_fifths", "--confidence", "95"], "--confidence"),
        (["--criterion", "four_fifths", "--tolerance", "5"], "--tolerance"),
        (["--criterion", "four_fifths", "--false-refusal-cost", "0"], "above 0"),
        (["--criterion", "four_fifths", "--false-refusal-cost", "nan"], "needs a number"),
        (["--criterion", "four_fifths", "--where", "group=A"], "fewer than two groups"),
    ],
)
def test_a_refused_fit_says_why_and_writes_nothing(run, loans, write, tmp_path, flags, said):
    done = run("mitigate", "fit", write(loans), *COLUMNS, *flags, "--out", tmp_path / "fitted.json")
    assert (done.status, done.out) == (2, "")
    assert said in done.err
    assert not (tmp_path / "fitted.json").exists()


def test_the_draw_follows_its_published_recipe(apply, loans):
    _, rows = apply(loans)
    for row in rows:
        draw = int(sha256(f"0:{row['id']}".encode()).hexdigest()[:12], 16) / 2**48
        chance = 1 if row["score"] == "0.8" else 0.6 if row["group"] == "B" else 0
        assert (float(row["probability"]), row["decision"]) == (chance, str(int(draw < chance)))


def test_a_person_gets_the_same_decision_twice_shuffled_or_alone(apply, loans, policy):
    decisions = {row["id"]: row["decision"] for row in apply(loans)[1]}
    for rows in (np.random.default_rng(0).permutation(200), [150, 150], [199]):
        done, decided = apply({name: np.array(column)[rows] for name, column in loans.items()}, "--json")
        assert [row["decision"] for row in decided] == [decisions[loans["id"][row]] for row in rows]
        assert done.json["repeated_ids"] == len(rows) - len(set(rows))
    from_frame = decide(Policy.load(policy), pd.DataFrame(loans), id="id")
    assert from_frame.decision.tolist() == [int(decision) for decision in decisions.values()]


def test_a_column_that_many_people_share_cannot_draw_the_lot(policy, loans):
    rows = range(len(loans["id"]))
    by_branch = loans | {"id": [f"branch {row % 4}" for row in rows]}
    with pytest.raises(InputError, match="does not tell people apart"):
        decide(policy, by_branch, id="id")
    assert len(decide(policy, by_branch, id="id", insist=True).decision) == len(rows)
    # Neither a person's many rows, nor groups that each number their own people.
    for ids in ([f"{loans['group'][row]}{row % 4}" for row in rows], [row % 100 for row in rows]):
        assert len(decide(policy, loans | {"id": ids}, id="id").decision) == len(rows)


def test_the_lottery_keeps_its_odds_across_batches(apply):
    _, rows = apply({"id": range(45_000), "group": ["b "] * 45_000, "score": [0.1] * 45_000})
    assert np.mean([int(row["decision"]) for row in rows]) == pytest.approx(0.6, abs=0.01)


def test_cells_are_kept_as_they_are(apply, tmp_path):
    source = tmp_path / "people.csv"
    source.write_text(
        'id;group;score;note\n007;B;0,20;" Şule; ""x""\nsecond line"\n-a7; A ;0,80;+90 555 x\n', encoding="utf-8"
    )
    apply(source)
    before, after = (read(path, delimiter=";") for path in (source, tmp_path / "decided.csv"))
    assert [{name: row[name] for name in before[0]} for row in after] == before
    assert [row["probability"] for row in after] == ["0,6", "1"]


@pytest.mark.parametrize("encoding", ["cp1254", "utf-8", "utf-8-sig", "utf-16"])
def test_a_turkish_export_keeps_its_bytes(run, policy, tmp_path, encoding):
    source, out = tmp_path / "people.csv", tmp_path / "decided.csv"
    lines = ["id;group;score;açıklama", "007;A;0,80;Işık Çağrı Öğüt", "008;A;0,20;Şule İğneci yazılımcı"]
    source.write_bytes("\r\n".join(lines).encode(encoding))
    run("mitigate", "apply", policy, source, "--id", "id", "--out", out)
    added = zip(lines, ["probability;decision", "1;1", "0;0"], strict=True)
    assert out.read_bytes() == "".join(f"{line};{more}\r\n" for line, more in added).encode(encoding)


def test_a_late_decimal_comma_governs_the_earlier_batches(apply, tmp_path):
    source = tmp_path / "people.csv"
    source.write_text("id;group;score\n" + "1;A;-1.234\n" * 20_000 + "2;A;0,8\n")
    policy = tmp_path / "policy.json"
    policy.write_text(policy.read_text().replace('"from": 0.5', '"from": -2'))
    assert apply(source, "--json", "--insist")[0].json["groups"][0]["positive"] == 1


def test_no_more_than_a_batch_is_ever_loaded(apply, loans, monkeypatch):
    whole, loaded, read = apply(loans)[1], [], _rewrite.RowReader.read

    def watched(*arguments, **options):
        loaded.append(read(*arguments, **options))
        return loaded[-1]

    monkeypatch.setattr(_rewrite.RowReader, "read", watched)
    monkeypatch.setattr(_rewrite, "_BATCH", 80)
    assert apply(loans)[1] == whole
    assert list(map(len, loaded)) == [80, 80, 40]


@pytest.mark.parametrize(
    ("column", "cell", "said"),
    [
        ("group", "C", "no rule for the group “C”"),
        ("group", "", "“group”"),
        ("score", "", "“score”"),
        ("id", "", "“id”"),
    ],
)
def test_nobody_is_silently_refused(apply, loans, column, cell, said):
    done, rows = apply(loans | {column: [*loans[column][:9], cell, *loans[column][10:]]})
    assert (done.status, rows) == (2, None)
    assert said in done.err
    assert "line 11" in done.err


@pytest.mark.parametrize(("otherwise", "expected"), [("today", ["1", "0", "", "1"]), ("blank", ["", "", "", "1"])])
def test_people_without_a_rule_on_request(apply, otherwise, expected):
    table = {"id": [1, 2, 3, 4], "group": ["C", "", "A", "A"], "score": [0.5, 0.4, "", 0.9]}
    done, rows = apply(table, "--otherwise", otherwise)
    assert [row["decision"] for row in rows] == expected
    assert "left undecided" in done.out


def test_a_name_clash_names_prefix(apply, loans):
    table = loans | {"Decision": ["old"] * 200}
    assert "--prefix" in apply(table)[0].err
    assert list(apply(table, "--prefix", "new_")[1][0])[-3:] == ["Decision", "new_probability", "new_decision"]


def test_the_output_is_never_an_input(run, policy, loans, write):
    source = write(loans)
    for out in (policy, source):
        before = out.read_bytes()
        assert run("mitigate", "apply", policy, source, "--id", "id", "--out", out).status == 2
        assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("policy/2", "policy/3", "newer Evenhand"),
        ("evenhand.policy", "evenhand.audit", "not a policy"),
        ('"probability": 0.6', '"probability": 60', "rules[1].steps[0].probability"),
        ('"from": 0.5', '"from": "0,5"', "rules[0].steps[1].from"),
        ('"B"', '"a"', "rules[1].group"),
        ('"seed": 0', '"seed": null', "“seed”"),
    ],
)
def test_a_damaged_policy_decides_nothing(apply, policy, loans, old, new, said):
    policy.write_text(policy.read_text().replace(old, new))
    done, rows = apply(loans)
    assert (done.status, rows) == (2, None)
    assert said in done.err


def test_bands_and_intersections_reach_the_decisions(run, shared, tmp_path):
    source, policy, out = tmp_path / "compas.csv", tmp_path / "policy.json", tmp_path / "decided.csv"
    pd.read_csv(shared / "data" / "compas.csv").to_csv(source, index_label="id")
    columns = ["--group", "sex", "--group", "age", "--band", "age=25,45", "--score", "decile_score", "--flag-at", "5"]
    fitted = run(
        "mitigate", "fit", source, *columns, "--outcome", "two_year_recid", "--criterion", "four-fifths",
        "--no-levelling-down", "--in-sample", "--out", policy, "--json",
    ).json  # fmt: skip
    assert run("mitigate", "apply", policy, source, "--id", "id", "--out", out).status == 0
    decided = pd.read_csv(out).assign(today=lambda table: table.decile_score >= 5)
    rates = 1 - decided.groupby(["sex", pd.cut(decided.age, [0, 25, 45, 200])])[["probability", "today"]].mean()
    assert rates.probability.min() / rates.probability.max() == pytest.approx(0.8)
    assert (rates.probability >= rates.today - 1e-9).all()
    assert [group["rates"]["favourable"]["after"] for group in fitted["groups"]] == pytest.approx(
        list(rates.probability)
    )


def test_the_commands_do_not_import_scikit_learn(loans, write, tmp_path):
    source, policy, out = str(write(loans)), str(tmp_path / "policy.json"), str(tmp_path / "out.csv")
    commands = [
        ["fit", source, *COLUMNS, *EXACT, "--out", policy],
        ["apply", policy, source, "--id", "id", "--out", out],
        ["reweigh", source, "--group", "group", "--outcome", "outcome", "--out", str(tmp_path / "weighted.csv")],
    ]
    script = (
        "import sys; from evenhand.cli import main;"
        f"assert not any(main(['mitigate', *words]) for words in {commands!r});"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_a_file_that_shrinks_after_its_check_is_refused(apply, loans, write, monkeypatch):
    source, count = write(loans), _rewrite.RowReader.count

    def then_cut_short(*arguments, **options):
        counted = count(*arguments, **options)
        source.write_text("".join(source.read_text().splitlines(keepends=True)[:50]))
        return counted

    monkeypatch.setattr("evenhand.tables._engines.sources.SMALL_BYTES", 0)
    monkeypatch.setattr(_rewrite.RowReader, "count", then_cut_short)
    done, decided = apply(source)
    assert (done.status, decided) == (2, None)
    assert "changed while it was being read" in done.err


def test_ids_written_with_a_point_get_the_same_decisions(apply):
    def decisions(pattern):
        table = {"id": [pattern.format(number) for number in range(40)], "group": ["B"] * 40, "score": [0.2] * 40}
        return [row["decision"] for row in apply(table)[1]]

    assert decisions("{}.0") == decisions("{}")
    assert set(decisions("{}")) == {"0", "1"}


def test_a_policy_knows_a_group_by_any_spelling_that_was_merged_in_its_fit(fit, loans):
    spellings = loans | {"group": ["A"] * 100 + ["Other", "Other."] * 50}
    policy = fit(spellings, "equal_opportunity", tolerance=0, in_sample=True, no_levelling_down=True).policy
    batch = {"id": [1], "group": ["Other."], "score": [0.2]}
    assert decide(policy, batch, id="id").probability.tolist() == [pytest.approx(0.6)]
