"""Prompts that are too long for a model."""

from types import SimpleNamespace

import pytest

from sanso.domain.identity import ModelIdentity
from sanso.domain.works import Work
from sanso.llm.catalogue import exceeded_window
from sanso.llm.request import Question, Request, Subject
from tests.support.calls import start, verdicts
from tests.support.provider import completion, refusal

PROSE = "The ferry left the quay at dawn, and nobody waved. "
JAPANESE = "渡し船は夜明けに岸を離れたが、手を振る者はいなかった。"


def tokens(text):
    return round(sum(1 if c.isdigit() or c in ",;" else 0.23 if c.isascii() else 0.85 for c in text))


def serve(provider, window=10**9, cut_to=None, count=tokens):
    """Gives the texts that the server cut."""
    cut = set()

    def script(call):
        read = count(call.prompt)
        if read > window:
            read = cut_to or window
            if not call.prompt.endswith("a . "):
                cut.add(call.text)
        return completion(call.answer()) | {"usage": {"prompt_tokens": read, "completion_tokens": 9}}

    provider.script = script
    return cut


def works_of(texts):
    return [Work(str(n), f"{n} {text}", trace_id=str(n)) for n, text in enumerate(texts)]


@pytest.mark.parametrize(("window", "cut_to"), [(4096, None), (3000, None), (4096, 2050), (6000, 3001)])
def test_exactly_the_cut_prompts_get_no_score(provider, window, cut_to):
    works = works_of([*(PROSE * n for n in range(10, 700, 30)), "1,2;" * 2000])
    cut = serve(provider, window, cut_to)
    said = verdicts(works, 2)
    failed = {verdict.work for verdict in said if verdict.status == "error"}
    assert failed == {work.key for work in works if work.text in cut}
    assert 1 < len(failed) < len(works)
    assert f"the server read only {cut_to or window:,} tokens" in said[-1].rationale
    assert len(provider.calls) <= len(said) + 2


def test_a_server_that_cuts_nothing_is_measured_once_and_never_accused(provider):
    serve(provider)
    works = works_of(JAPANESE * 75 + "あ" * n for n in range(0, 400, 4))
    assert {verdict.status for verdict in verdicts(works)} == {"ok"}
    lengths = sorted(len(call.prompt) for call in provider.take())
    assert len(lengths) == 101
    assert tokens(JAPANESE * 75) < 2048 < tokens(works[-1].text)
    assert lengths[-1] < 1.25 * lengths[-2]
    verdicts(works, 2)
    assert len(provider.calls) == 100


def test_a_prompt_is_found_cut_though_the_estimate_takes_it_for_shorter(provider):
    serve(provider, 4096, count=lambda text: tokens(text) + 2 * text.count("猫"))
    assert [v.status for v in verdicts(works_of([PROSE * 220, "猫" * 2000]))] == ["ok", "error"]


def test_a_whole_prompt_as_long_as_a_halved_one_keeps_its_score(provider):
    serve(provider, 4096, 2050, lambda text: tokens(text) if "odd" not in text else 2050 + text.count("a . "))
    said = verdicts(works_of([PROSE * 600, PROSE * 250, "odd " + PROSE * 150]), concurrency=1)
    assert [verdict.status for verdict in said] == ["error", "ok", "ok"]


@pytest.mark.parametrize(
    ("text", "count"), [(PROSE * 90, tokens), (PROSE * 900, lambda text: 0)], ids=["short", "no usage"]
)
def test_nothing_is_measured_where_no_cut_can_show(provider, text, count):
    serve(provider, count=count)
    assert verdicts(works_of([text]))[0].status == "ok"
    assert len(provider.calls) == 1


def test_a_server_that_refuses_the_longer_prompt_does_not_cut(provider):
    serve(provider)
    answer = provider.script
    provider.script = lambda call: refusal(400, "Too long") if "a . " in call.prompt else answer(call)
    assert verdicts(works_of([PROSE * 400]))[0].status == "ok"


def test_an_enlarged_window_is_measured_again(provider):
    works = works_of([PROSE * 900])
    for window, status in (4096, "error"), (8192, "error"), (16384, "ok"):
        serve(provider, window)
        assert verdicts(works)[0].status == status


def test_a_reply_that_could_not_be_checked_is_not_kept(provider):
    serve(provider, 4096)
    answer = provider.script
    provider.script = lambda call: refusal(500, "Oops") if "a . " in call.prompt else answer(call)
    _plan, job = start(works_of([PROSE * 900]))
    assert job.wait(30)
    assert (job.outcomes, "server failed" in str(job.stopped)) == ({}, True)


@pytest.mark.parametrize(
    ("name", "text", "window"),
    [
        ("openai/o4-mini", "1,2;" * 70_000, 200_000),
        ("openai/o4-mini", "word " * 70_000, None),
        ("openai/o4-mini", "слово " * 70_000, None),
        ("openai/o4-mini", "123456" * 70_000, None),
        ("openai/unlisted", "1,2;" * 70_000, None),
    ],
    ids=["digits", "prose of the same length", "Russian", "long numbers", "unlisted"],
)
def test_a_listed_window_tells_before_any_call(name, text, window):
    model = SimpleNamespace(model="gateway:/judge", identity=ModelIdentity(name))
    assert exceeded_window(model, Request(Subject("", text), Question(""))) == window
