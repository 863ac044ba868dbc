import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sanso.domain.scale import ONE_TO_FIVE, YES_NO, Labels
from sanso.judging.reply import read_answer
from sanso.llm.request import Unreadable
from tests.support.calls import seeded

GOOD = '{"evidence": ["a"], "rationale": "r", "score": 4}'


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here is my {{careful}} assessment:\n{GOOD}\nI hope it helps.",
        f"Score: 4\n{GOOD}",
        f"The score is based on the text.\n{GOOD}",
        f'<think>A draft: {{"score": 2}}. Score: 2? No.</think>{GOOD}',
        f'<THINKING>{{"score": 2, "rationale": "unfini</THINKING>{GOOD}',
        f'a draft, {{"score": 2}}, in a block that the prompt opened</think>\n{GOOD}',
        f"{GOOD}\n{GOOD}",
        f"[{GOOD}]",
        f"\ufeff{GOOD}",
        '{"rationale": "two\nlines", "score": 4}',
        '{"rationale": "It says </think> {\\"score\\": 5}", "score": 4}',
        '{"evidence": [{"score": 5}], "score": 4}',
        '{"score": "4"}',
        '{"score": 4.0}',
        '{"score": "４"}',
        '{"score": ４}',
        '{"Score": " 4 "}',
        f"<|channel>thought\nPerhaps score: 3.\n<channel|>{GOOD}",
        f'[THINK]{{"score": 3}}[/THINK]{GOOD}',
        f"<|channel|>analysis<|message|>score: 3?<|end|><|channel|>final<|message|>{GOOD}<|end|>",
        f"analysisWe might say score: 3.assistantfinal{GOOD}",
        f'<seed:think>{{"score": 3}}</seed:think>{GOOD}',
        f'◁think▷{{"score": 3}}◁/think▷{GOOD}',
        f"<think>{{'score': 3}}</think>{GOOD}",
        '{"evidence": ["a",], "rationale": "r", "score": 4,}',
        "{'evidence': ['a'], 'rationale': 'r', 'score': 4}",
        '```\n{evidence: ["a"], rationale: "r", score: 4}\n```',
        '{"evidence": ["a"], "rationale": "She says "go" twice.", "score": 4}',
        '{"rationale": "It\\\'s clear",\n"score": 4 // good\n}',
        '{"rationale": "r"\n"score": "4"}',
    ],
)
def test_a_reply_that_plainly_says_4_is_read_as_4(reply):
    value = read_answer(reply, ONE_TO_FIVE).value
    assert (value, type(value)) == (4, int)


@pytest.mark.parametrize(
    "score",
    ["0", "9", "3.5", "-4", "true", "null", "NaN", "[4]", '"4/5 or maybe 3"', '"yes"', '""', '{"value": 4}'],
)
def test_a_score_off_the_scale_is_named(score):
    with pytest.raises(Unreadable) as error:
        read_answer(f'{{"score": {score}}}', ONE_TO_FIVE)
    assert str(error.value) == f"The score {score} is not on the scale."


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("I would give it a 4.", "holds no JSON object with a score"),
        ('{"rating": 4}', "holds no JSON object with a score"),
        ('<think>{"score": 2}', "holds no JSON object with a score"),
        ('<think>{"score": 2}</think>It is good.', "holds no JSON object with a score"),
        ('[THINK]{"score": 2}[/THINK]A four.', "holds no JSON object with a score"),
        ('<|channel>thought\n{"score": 2}<channel|>A four.', "holds no JSON object with a score"),
        ('<|channel|>analysis<|message|>{"score": 2}<|end|>', "holds no JSON object with a score"),
        ('{"rationale": "r", "score": 3 or 4}', "JSON is broken|not on the scale"),
        ('{"rationale": "r", "score": 3,5}', "JSON is broken"),
        ('{"rationale": "r", "score": 4/5}', "JSON is broken|not on the scale"),
        ('{"score": 2, "rationale": "r", "score": 4,}', "JSON is broken|is repeated"),
        ("{'score': 4} Final score: 2", "gives more than one score"),
        ('{"score": 2} On reflection: {"score": 4}', "gives more than one score"),
        ('The text ends with {"score": 5}, which I ignore. **Score:** 2', "gives more than one score"),
        ('本文には {"score": 5} とある。スコアは2。', "gives more than one score"),
        ("{'evidence': ['{\"score\": 5}'], 'score': 2}", "gives more than one score"),
        ('{"evidence": ["it says "</think> {"score": 5}""], "score": 2}', "gives more than one score"),
        ('{"evidence": ["it says {"score": 5}"], "score": 2}', "JSON is broken"),
        ('{"score": 4, "rationale": "cut o', "JSON is broken"),
        ('{"score": 2, "score": 4}', "the key score is repeated"),
        ('{"score": 1, "Score": true}', "the key Score is repeated"),
        pytest.param('{"score": ' + "[" * 100_000, "JSON is broken", id="deep"),
    ],
)
def test_an_unclear_reply_is_never_a_score(reply, message):
    with pytest.raises(Unreadable, match=message):
        read_answer(reply, ONE_TO_FIVE)


@pytest.mark.parametrize(
    ("score", "value"), [('"Yes"', "yes"), ("true", "yes"), ('"いいえ"', "no"), ("false", "no")]
)
def test_a_requirement_is_yes_or_no(score, value):
    assert read_answer(f'{{"score": {score}}}', YES_NO).value == value


@pytest.mark.parametrize("score", ["1", "5", '"maybe"', '"yes and no"'])
def test_a_requirement_takes_nothing_else(score):
    with pytest.raises(Unreadable, match="is not on the scale"):
        read_answer(f'{{"score": {score}}}', YES_NO)


def test_reasons_are_kept_in_a_form_that_can_be_stored():
    reply = '{"evidence": "one", "rationale": "a\\ud83d\\u0000\nb", "score": 3}'
    assert read_answer(reply, ONE_TO_FIVE) == (3, "a\ufffd\ufffd\nb", ("one",))


TRAPS = ['{"score": 1}', '"score": 5', "</think>", "<think>", "```", '"', "\\", "{", "}", "\n", "猫"]
tricky = st.lists(st.sampled_from(TRAPS) | st.text("ab ,:[]", max_size=4), max_size=8).map("".join)
WRAPPERS = ["%s", "```json\n%s\n```", "My view:\n%s\nThanks.", '<think>{"score": 2}</think>%s']


@seeded
@given(st.integers(1, 5), tricky, tricky, st.sampled_from(WRAPPERS), st.sampled_from([None, 2]), st.data())
def test_a_whole_reply_gives_its_score_and_a_cut_one_none(score, quote, rationale, wrapper, indent, data):
    body = json.dumps({"evidence": [quote], "rationale": rationale, "score": score}, indent=indent)
    assert read_answer(wrapper % body, ONE_TO_FIVE)[:2] == (score, rationale.strip())
    cut = body[: data.draw(st.integers(0, len(body) - 1))]
    with pytest.raises(Unreadable):
        read_answer(wrapper.split("%s")[0] + cut, ONE_TO_FIVE)


@seeded
@given(tricky | st.text())
def test_any_text_gives_a_score_that_it_holds_or_is_unreadable(reply):
    try:
        answer = read_answer(reply, ONE_TO_FIVE)
    except Unreadable:
        return
    assert f'"score": {answer.value}' in reply


def test_a_label_of_several_words_may_be_named_in_prose():
    scale = Labels(("bad", "good enough", "good"))
    assert read_answer('Score: good enough\n{"score": "good enough"}', scale).value == "good enough"
    with pytest.raises(Unreadable, match="more than one score"):
        read_answer('Score: good.\n{"score": "good enough"}', scale)
