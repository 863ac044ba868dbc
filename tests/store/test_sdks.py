"""What real SDKs record gives the reply, the question and the evidence, and nothing of how it was made."""

import json
from pathlib import Path

import pytest

from sanso.domain.works import Work, as_text, default_inputs
from sanso.store.readings import read_spans
from sanso.store.records.model import spans_from
from sanso.store.replies import text_of

RECORDED = json.loads((Path(__file__).parent / "recorded" / "spans.json").read_text())
QUESTION, ANSWER = "When does the ferry leave?", "The ferry leaves at nine."
STEPS = '[assistant]\n(calls the tool timetable with {"route": "north"})\n\n[tool]\n'


def spans_of(rows):
    """`end` is a span's place among the ends. All begin before any ends, but for those after a search."""
    return spans_from(
        [
            {
                "span_id": str(index),
                "parent_span_id": None if row.get("parent") is None else str(row["parent"]),
                "name": row.get("name", "app"),
                "start_time_unix_nano": row.get("start", index),
                "end_time_unix_nano": 100 + row.get("end", -index),
                "events": [{"name": "mlflow.chunk.item.0"}] if row.get("streamed") else [],
                "status": row.get("status"),
                "attributes": {
                    f"mlflow.span{key.title()}": json.dumps(row.get(key))
                    for key in ("type", "inputs", "outputs")
                },
            }
            for index, row in enumerate(rows)
        ]
    )


def read(rows, text=None, inputs=()):
    reading = read_spans(spans_of(rows), text and {"text": text, "inputs": inputs})
    work = Work("", reading.text, reading.inputs, kinds=reading.kinds)
    return work, {name: as_text(work.inputs[name]) for name in default_inputs([work])}, reading.cause


@pytest.mark.parametrize("name", RECORDED)
def test_recorded_traces(name):
    work, seen, cause = read(RECORDED[name]["spans"])
    if name == "anthropic: stream":  # MLflow keeps nothing of it
        assert (work.text, cause) == (None, "object")
        return
    assert work.text == ANSWER
    if name != "llama_index: complete":
        assert work.question == ("And then?" if "later turn" in name else QUESTION)
    assert not [hidden for hidden in ("Secret", "writer-1", "Let me see", " at 0x") if hidden in str(seen)]
    if "tool" in name:
        assert seen["tool_steps"].startswith(STEPS)
        assert seen["tool_steps"].count("Pier 4, 09:00") == 1
    assert ("tool_steps" in seen) == ("tool" in name)
    assert seen.get("retrieved", "").count("Ferries sail daily.") == ("retrieval" in name)


def test_every_sdk_was_recorded():
    sdks = "agents anthropic bedrock dspy gemini langgraph llama_index openai otel pydantic_ai"
    assert {name.partition(":")[0] for name in RECORDED} == set(sdks.split())


def said(text):
    return {"role": "assistant", "content": text}


@pytest.mark.parametrize(
    ("response", "text"),
    [
        ("<think>\nEight?\n</think>\n\nNine.", "Nine."),
        ("Eight?\n</think>\nNine.", "Nine."),
        ("<think>Eight? Or", ""),
        (
            "Close it with </think> or open it with <think>.",
            "Close it with </think> or open it with <think>.",
        ),
        ("<generator object answer at 0x7f00>", None),
        ("<Response streamed [200 OK]>", None),
        ("<b>Nine.</b>", "<b>Nine.</b>"),
        ("Point(x=1, y=2)", "Point(x=1, y=2)"),
        ({"reasoning": "Eight?"}, None),
        ({"reasoning": "Eight?", "summary": "Nine."}, "Nine."),
        ({"result": "success", "story": "Once."}, None),
        ({"messages": [said("Wait."), {"role": "tool", "content": "a record"}]}, None),
        ([said("At "), said("nine.")], "At nine."),
        ([said("At"), said("At nine"), said("At nine. "), said("At nine. Go.")], "At nine. Go."),
        ([said("Eight."), said("Nine.")], "Nine."),
        (["doc-1", "doc-2"], None),
        (['data: {"token": "At "}\n\n', 'data: {"token": "nine."}\n\n', "data: [DONE]\n\n"], "At nine."),
        (
            [{"type": "reasoning", "text": "Eight? "}, {"type": "text", "text": "At "}, {"text": "nine."}],
            "At nine.",
        ),
    ],
)
def test_the_reply_or_none(response, text):
    assert text_of(response) == text


def test_a_generators_pieces_need_no_spaces():
    assert read([{"outputs": ["九時に", "出ます。"], "streamed": True}])[0].text == "九時に出ます。"


def test_a_pick_of_one_part_or_chunk_means_the_whole_reply():
    part = ["outputs", "candidates", 0, "content", "parts", 0, "text"]
    assert read(RECORDED["gemini: generate"]["spans"], part)[0].text == ANSWER
    chunk = ["outputs", 0, "choices", 0, "delta", "content"]
    assert read(RECORDED["openai: chunks"]["spans"], chunk)[0].text == ANSWER
    odd = [{"outputs": [{"bit": "At "}, {"bit": "nine."}], "streamed": True}]
    assert read(odd, ["outputs", 0, "bit"])[0].text == "At nine."


def test_a_picked_system_prompt_starts_hidden():
    paths = [["inputs", "system", 0, "text"], ["inputs", "modelId"], ["inputs", "messages"]]
    work, seen, _cause = read(RECORDED["bedrock: converse"]["spans"], ["outputs", "stopReason"], paths)
    assert (work.inputs["text"], list(seen)) == ("Secret house rules.", ["messages"])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([{"type": "TOOL", "outputs": "a record"}], "tool"),
        ([{}, {"parent": 0, "type": "TOOL", "outputs": "a record"}], "empty"),
        (
            [{"outputs": "<a.Stream object at 0x1>"}, {"parent": 0, "type": "LLM", "outputs": "billing"}],
            "object",
        ),
        (
            [
                {},
                {"parent": 0, "type": "LLM", "outputs": "a query"},
                {"parent": 0, "type": "RETRIEVER", "start": 200},
            ],
            "empty",
        ),
    ],
)
def test_what_only_prepared_a_reply_is_not_judged(rows, cause):
    work, _seen, found = read(rows)
    assert (work.text, found) == (None, cause)


def test_a_failed_tool_and_an_empty_search_are_evidence():
    failed = {"code": "STATUS_CODE_ERROR", "message": "Card declined"}
    rows = [
        {"inputs": {"question": QUESTION}, "outputs": "Refunded."},
        {"parent": 0, "type": "RETRIEVER", "outputs": []},
        {"parent": 0, "type": "TOOL", "name": "refund", "inputs": {"id": 7}, "status": failed},
    ]
    seen = read(rows)[1]
    assert seen["retrieved"] == "(no document was found)"
    assert seen["tool_steps"].endswith('refund with {"id": 7})\n\n[tool]\n(the tool failed: Card declined)')


def test_tools_without_spans_are_found_in_the_last_model_call():
    call = {"type": "tool_use", "name": "timetable", "input": {"route": "north"}}
    messages = [
        {"role": "user", "content": QUESTION},
        said([call]),
        {"role": "user", "content": [{"type": "tool_result", "content": 'Pier "4"'}]},
    ]
    model = {"parent": 0, "type": "CHAT_MODEL", "inputs": {"messages": messages}, "outputs": ANSWER}
    assert (
        read([{"inputs": {"q": QUESTION}, "outputs": ANSWER}, model])[1]["tool_steps"] == STEPS + 'Pier "4"'
    )
    assert "tool_steps" not in read([{"inputs": {"messages": messages}, "outputs": ANSWER}, model])[1]
