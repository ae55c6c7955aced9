import json
import re

import pytest
from huggingface_hub import DatasetCard, ModelCard
from hypothesis import given, strategies as st
from markdown_it import MarkdownIt

from evenhand.governance import audit
from evenhand.governance._plans import QUESTIONS
from evenhand.reports.cards import dataset_card, model_card
from evenhand.reports.cards._markdown import markdown
from evenhand.reports.document import Bullets, Document, Facts, Paragraph, Table

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = [
    "<script>x</script>",
    "a|b",
    "[x](page)",
    "![x](y)",
    "**b** _i_ `c`",
    "# h",
    "1. x",
    "---",
    "x: {y}",
    "$x$ &lt;",
    "a\\",
]


def texts(body):
    """The text of every paragraph, heading and cell, which must hold no markup but our own bold names."""
    found = []
    for token in PARSER.parse(body):
        assert token.type not in ("html_block", "hr", "fence", "code_block", "ordered_list_open")
        if token.type == "inline":
            assert {child.type for child in token.children} <= {"text", "strong_open", "strong_close"}
            found.append("".join(child.content for child in token.children))
    return found


def test_the_cards_load_and_hold_results_by_group_and_intersection(run, shared, tmp_path):
    flags = [
        "--group",
        "race",
        "--group",
        "sex",
        "--score",
        "decile_score",
        "--flag-at",
        5,
        "--outcome",
        "two_year_recid",
    ]
    cards = ["--model-card", tmp_path / "model.md", "--dataset-card", tmp_path / "data.md"]
    assert run("audit", shared / "data/compas.csv", *flags, *cards).status == 0

    model = ModelCard.load(tmp_path / "model.md")
    metrics = {result.metric_name: result.metric_value for result in model.data.eval_results}
    assert metrics["False positive rate (race: African-American)"] == pytest.approx(805 / 1795, abs=1e-6)
    assert metrics["Selection rate (race × sex: Hispanic · Female)"] == pytest.approx(16 / 103, abs=1e-6)
    assert not [name for name in metrics if "Asian · Female" in name]
    assert re.search(r"\| Caucasian \| 2,454 \|.*\| 23\.5% \(", model.text)
    assert "- **Owner**: open item" in model.text

    data = DatasetCard.load(tmp_path / "data.md")
    assert data.data.size_categories == ["1K<n<10K"]
    assert "| Hispanic · Female | 103 |" in data.text


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_users_text_stays_text_in_the_cards_and_the_page(tmp_path, lang):
    answer = 'x"\n---\nlicense: mit\n' + " ".join(AWKWARD)
    free = [name for name in QUESTIONS if "." in name and name not in ("fairness.criterion", "legal.risk_tier")]
    plan = tmp_path / "plan.toml"
    plan.write_text('format = "evenhand.plan/1"\n' + "".join(f"{name} = {json.dumps(answer)}\n" for name in free))
    table = {"<b>": AWKWARD * 2, "d": [1] * len(AWKWARD) + [0] * len(AWKWARD)}
    result = audit(table, plan=plan, groups="<b>", approved="d", profile="gdpr", min_shown=1)
    said = " ".join(answer.split())

    model, data = ModelCard(model_card(result, lang)), DatasetCard(dataset_card(result, lang))
    assert (model.data.model_name, model.data.license) == (said, None)
    for card in (model, data):
        found = texts(card.text)
        assert set(AWKWARD) <= set(found)
        assert any(text.endswith(": " + said) for text in found)
    assert "<script" not in result.to_html(lang)


@given(
    st.lists(st.sampled_from([*"\\`*_[]()<>|~&$#@{}:.-+=!1a; \n", "www.", "ftp://", "amp"]), min_size=1).map("".join)
)
def test_any_text_comes_back_from_markdown_and_yaml(text):
    text += "z"
    blocks = [Paragraph(text), Bullets([text]), Table(["h"], [[text]]), Facts([("name", text)])]
    card = DatasetCard(markdown(Document(text, blocks), {"pretty_name": text}))
    said = " ".join(text.split())
    assert texts(card.text) == [said, said, said, "h", said, f"name: {said}"]
    assert card.data.pretty_name == text


@given(st.text(min_size=1))
def test_any_characters_survive_the_front_matter(text):
    assert DatasetCard(markdown(Document("", []), {"pretty_name": text})).data.pretty_name == text


def test_a_turkish_card_has_turkish_words_and_the_same_front_matter():
    result = audit({"g": list("aabb") * 3, "d": [1, 0, 1, 1] * 3}, groups="g", approved="d")
    english, turkish = (ModelCard(model_card(result, lang)) for lang in ("en", "tr"))
    assert turkish.data.to_dict() == english.data.to_dict()
    assert "# Model kartı" in turkish.text
    assert "%50,0" in turkish.text
