"""The audit's summary and report, as a reader meets them."""

import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from io import BytesIO
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

import evenhand
from evenhand.i18n import LANGUAGES, Translator
from evenhand.reports.cards import dataset_card, model_card
from evenhand.reports.document import Code, Details, Document, Paragraph, Section
from evenhand.reports.html import page
from evenhand.reports.render import report_document
from tests.auditing.tables import LOANS, audit_matrices, audit_rates

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
COMPAS = {"groups": ["race", "sex"], "score": "decile_score", "flag_at": 5, "outcome": "two_year_recid"}


@pytest.fixture(scope="module")
def printed(chromium):
    """The text of the first five A4 sheets of a page."""
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        tab = browser.new_page()

        def sheets(html):
            tab.set_content(html)
            return [
                " ".join(sheet.extract_text().split())
                for sheet in PdfReader(BytesIO(tab.pdf(format="A4", page_ranges="1-5"))).pages
            ]

        yield sheets


def starts(sheets, words):
    return next(at for at, text in enumerate(sheets) if text.lstrip("0123456789 ").startswith(words))


@pytest.fixture
def compas(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(shared / "data/compas.csv", tmp_path)
    return evenhand.audit("compas.csv", **COMPAS)


@pytest.mark.parametrize(("lang", "findings", "appendix"), [("en", "Findings", "Appendix"), ("tr", "Bulgular", "Ek:")])
def test_the_summary_prints_on_one_sheet_and_the_findings_within_four(compas, printed, lang, findings, appendix):
    sheets = printed(compas.to_html(lang))
    assert starts(sheets, findings) == 1
    assert starts(sheets, appendix) <= 4
    assert all(words in sheets[0] for words in ("384", "Caucasian", "evenhand thresholds"))
    assert any("TP 1" in text for text in sheets), "what is folded on a screen is printed"


def test_page_one_holds_a_plan_suppression_and_long_names(compas, printed):
    plan = (EXAMPLES / "compas-plan.toml").read_text(encoding="utf-8")
    Path("plan.toml").write_text(plan.replace("A false flag can", "Many words. " * 200), encoding="utf-8")
    names = {"race": {"African-American": "Black or African American, not Hispanic"}}
    audit = evenhand.audit(plan="plan.toml", suppress=10, tolerance=0.01, display_names=names, profile="ll144")
    assert starts(printed(audit.to_html("tr")), "Bulgular") == 1


def test_the_terminal_fits_thirty_lines_of_a_hundred_columns_and_agrees_with_page_one(compas):
    lines = compas.summary().splitlines()
    assert sum(len(textwrap.wrap(line, 100)) or 1 for line in lines) <= 30
    front = str(report_document(compas, Translator()).blocks[0])
    sentences = [line.strip().removeprefix("Next: ").removesuffix(" [clear gap]") for line in lines[: lines.index("")]]
    assert [words for words in sentences if words not in front] == []
    assert not re.search("positive rate|parity|odds|calibration|predictive", front, re.IGNORECASE)


def test_the_evidence_is_folded(compas):
    appendix = report_document(compas, Translator()).blocks[-1]
    assert isinstance(appendix, Section)
    assert {type(block) for block in appendix.blocks} == {Details}


def test_a_report_needs_no_matplotlib(compas):
    audit = f"evenhand.audit('compas.csv', **{COMPAS})"
    script = f"import sys, evenhand; {audit}.to_html(); sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_confusion_matrix_has_the_truth_in_its_rows():
    text = " ".join(re.sub("<[^>]+>", " ", audit_matrices(LOANS).to_html()).split())
    assert "B Outcome Approved Refused Yes TP 16 FN 16 No FP 4 TN 64" in text


GROUP = "who's $(it)"
KINDS = {
    "violated": ({"a": (500, 500), "b": (200, 800)}, [], "init"),
    "met": ({"a": (5000, 5000), "b": (5000, 5000)}, [], "init"),
    "too few": ({"a": (20, 20), "b": (15, 25)}, [], "audit"),
    "one small group": ({"a": (5000, 5000), "b": (5000, 5000), "c": (1, 1)}, [], "audit"),
    "unknown": ({"a": (500, 500), "b": (500, 500), "": (0, 900)}, [], "audit"),
    "threshold": ({"a": (500, 500), "b": (200, 800)}, ["--score", "-d", "--approve-at", "1"], "thresholds"),
    "suppressed": ({"a": (500, 500), "b": (200, 800)}, ["--suppress", "10", "--lang", "tr"], "init"),
    "weighted": ({"a": (500, 500), "b": (200, 800)}, ["--weight", "w", "--reference", f"{GROUP}=a"], "init"),
    "plan": ({"a": (500, 500), "b": (200, 800)}, ["--plan", "my plan.toml"], "audit"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_next_command_runs_as_printed(run, tmp_path, monkeypatch, kind):
    counts, flags, command = KINDS[kind]
    monkeypatch.chdir(tmp_path)
    rows = [f"{group},{d},1,{n}" for group, both in counts.items() for d, n in zip((1, 0), both, strict=True)]
    Path("my table; 1.csv").write_text("\n".join([f"{GROUP},-d,w,n", *rows]))
    Path("audit-plan.toml").touch()
    Path("my plan.toml").write_text('format = "evenhand.plan/1"\n')
    decision = ["--score=-d", *flags[2:]] if "--score" in flags else ["--approved=-d", *flags]
    said = run("audit", "my table; 1.csv", "--group", GROUP, "--count", "n", *decision).out
    (line,) = (line for line in said.splitlines() if line.startswith("evenhand "))
    words = shlex.split(line)
    assert (words[1], words[2], GROUP in words) == (command, "my table; 1.csv", True)
    again = run(*words[1:])
    assert (again.status, again.err) == (0, "")
    assert "--exact" in words if kind == "too few" else "--exact" not in words


def test_a_frame_gets_advice_but_no_command():
    said = audit_rates({"a": (500, 1000), "b": (200, 1000)}).summary()
    assert "Next: " in said
    assert "evenhand " not in said


@pytest.mark.parametrize(
    "names",
    [
        ["g=Sex", "g=A=Male", "g=b=Female", "y=repayment"],
        {"g": {"A": "Male"}, "g=B": "Female", "G": "Sex", "y": "repayment"},
    ],
)
def test_display_names_reach_every_view_but_not_the_json(names):
    matrices = {name: [10 * n for n in counts] for name, counts in LOANS.items()}
    audit = audit_matrices(matrices, display_names=names, profile="ll144", suppress=3)
    assert "“Female” people are approved less often than “Male” people." in audit.summary()
    assert "Of those who had the outcome “repayment”" in audit.summary()
    for text in (*map(audit.to_html, LANGUAGES), audit.summary(), model_card(audit), dataset_card(audit)):
        assert "Female" in text
        assert not re.search(r"“g = B”|>B<|^\| B \||By g\b", text, re.MULTILINE)
    assert audit.to_dict()["findings"][0]["group"] == ["B"]


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ("g", "COL=NAME"),
        ("gg=Sex", "gg"),
        ("g=C=Other", "“C”"),
        ("y=1=repaid", "outcome.words"),
        (["g=A=Same", "g=B=Same"], "two things as “Same”"),
    ],
)
def test_a_mistaken_display_name_is_refused(names, words):
    with pytest.raises(evenhand.InputError, match=words):
        audit_matrices(LOANS, display_names=names)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"approved": "status=Hired", "negative": "status=,Rejected"},
            "status = Hired; refused means status = (blank) or Rejected.",
        ),
        ({"flagged": "no"}, "Being flagged harms a person, and here means no = Y; not flagged means no = N."),
        ({"score": "s", "flag_below": 640}, "Being flagged harms a person, and here means s < 640."),
        ({"flagged": "no", "outcome": "y"}, "A flag counts as right where y = 1, and as wrong where y = 0."),
    ],
)
def test_the_opening_names_the_values_that_were_read_as_yes_and_as_no(options, words):
    table = {"g": list("aaabbb"), "status": ["Hired", "", "Rejected"] * 2, "no": list("NYYNYY")}
    table |= {"s": [700, 600, 500] * 2, "y": [0, 1, 0, 1, 1, 0]}
    assert words in evenhand.audit(table, groups="g", **options).summary()


def test_repeated_rows_are_told_as_decisions_and_protected_as_people():
    rows = [
        (f"{g}{person}", g, int(person < hits))
        for g, n, hits in [("a", 60, 50), ("b", 60, 10), ("c", 2, 1)]
        for person in range(n)
    ]
    table = dict(zip(["who", "g", "d"], map(list, zip(*rows * 10, strict=True)), strict=True))
    said = evenhand.audit(table, groups="g", approved="d", id="who").summary()
    assert "1,220 decisions on 122 people" in said
    assert "about 400 more decisions" in said
    assert "No figures are given for “g = c”." in said


@pytest.mark.parametrize(
    ("name", "called"),
    [("Women", "“Women”"), ("People over 40", "“People over 40”"), ("Two or More Races", "“Two or More Races” people")],
)
def test_a_plural_noun_is_not_followed_by_people(name, called):
    said = audit_rates({"Male": (500, 1000), name: (200, 1000)}).summary()
    assert f"{called} are approved less often than “Male” people." in said


def test_no_line_breaks_inside_a_flag():
    document = Document("", [Code("evenhand audit '<b>.csv' --min-group 30"), Paragraph("See (--outcome).")])
    text = page(document, Translator())
    assert '&lt;b&gt;.csv&#39; <span class="flag">--min-group</span> 30' in text
    assert '<span class="flag">(--outcome).</span>' in text


def test_a_gap_that_could_be_chance_could_also_run_the_other_way():
    said = audit_rates({"Female": (9, 30), "Male": (17, 40)}).summary()
    assert "as wide as 35 percentage points, or nil, or the other way round." in said


def test_each_column_s_unknown_people_are_told_apart():
    table = {"sex": ["F", "M", None] * 30, "race": ["A"] * 30 + ["B"] * 30 + [None] * 30, "d": [0, 1] * 45}
    said = evenhand.audit(table, groups=["sex", "race"], approved="d").summary()
    assert re.findall(r"^(\w+) \(unknown\) ", said, re.MULTILINE) == ["sex", "race"]
