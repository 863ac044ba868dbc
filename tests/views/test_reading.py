import re

import pytest

from sanso.analysis.health.quotes import ungrounded
from sanso.domain.results import Results
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work, strip_ruby
from sanso.views.rating.markup import to_rate
from sanso.views.scores.reading import in_conversation, prose, reasons
from tests.support.rated import RUBRIC


@pytest.mark.parametrize(
    ("text", "quotes", "marked"),
    [
        ("It’s late.\nGo home.", ["it's late. go"], ["It’s late.\nGo"]),
        ("One two three four", ["One … four"], ["One", "four"]),
        ("One two three", ["One two", "two three"], ["One two", " three"]),
        ("「待って」と彼女は言った。", ["『待って』と彼女"], ["待って」と彼女"]),
        ("a <b> c", ["<b>"], ["&lt;b&gt;"]),
        ("One two three", ["three … One", "four", ""], []),
    ],
)
def test_quotes_are_marked_where_they_stand(text, quotes, marked):
    assert re.findall("<mark>(.*?)</mark>", prose(text, quotes), re.DOTALL) == marked


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("｜漢字《かんじ》と|魔法《マジック》", "漢字と魔法"),
        ("下人《げにん》が", "下人が"),
        ("スキル《鑑定》を使う", "スキル《鑑定》を使う"),
    ],
)
def test_ruby_is_stripped_and_other_brackets_stay(text, plain):
    assert strip_ruby(text) == plain


def test_a_quote_from_the_evidence_is_marked_there():
    inputs = {"question": "When?", "retrieved": "Ferries <b>sail</b> daily."}
    work = Work("w", "At nine.", inputs, kinds={"retrieved": "evidence"})
    shown = in_conversation(work, ["sail</b> daily"])
    assert shown.index("When?") < shown.index("The judged reply") < shown.index("At nine.")
    assert "<mark>sail&lt;/b&gt; daily</mark>" in shown
    verdict = Verdict("w", "quality", "c", 0, "ok", 3, evidence=("daily", "weekly"))
    said = reasons([verdict], work.text, inputs=inputs)
    assert (said.count("from retrieved"), said.count("not in the text")) == (1, 1)


def test_a_rater_reads_the_question_above_the_reply_and_no_hidden_input():
    inputs = {"question": "When?", "retrieved": "Ferries sail. " * 99, "model": "writer-1", "tier": "gold"}
    work = Work("w", "At nine.", inputs, kinds={"retrieved": "evidence"})
    shown = to_rate(work, {name: inputs[name] for name in ("question", "retrieved", "tier")})
    unfolded = re.sub("<details(?![^>]*open).*?</details>", "", shown)
    assert [text in unfolded for text in ("When?", "gold", "Ferries")] == [True, True, False]
    assert [text in shown for text in ("Ferries", "writer-1")] == [True, False]
    assert "When?" not in to_rate(work, {})


@pytest.mark.parametrize(("quote", "invented"), [("question: When is it?", False), ("question: Why?", True)])
def test_the_reader_and_health_agree_on_what_is_invented(quote, invented):
    work = Work("w", "At nine.", {"question": "When is it?"})
    verdict = Verdict("w", "quality", "clear", 0, "ok", 3, evidence=(quote,))
    assert ("not in the text" in reasons([verdict], work.text, inputs=work.inputs)) == invented
    assert len(list(ungrounded(Results(RUBRIC, [work], to_frame([verdict]))))) == invented
