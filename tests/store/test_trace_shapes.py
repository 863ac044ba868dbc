"""Every kind of trace gives the right inputs and text."""

import shutil
from types import SimpleNamespace

import pytest

from sanso.base.errors import SansoError
from sanso.domain.works import Work, as_text, default_inputs
from sanso.store import connect, picking, shapes
from sanso.store.replies import text_of
from sanso.store.runs import get_run, set_notes
from sanso.store.traces import RunContents, Unusable, read_works
from tests.support.chat_app import PICTURE, SYSTEM, run_app

pytestmark = pytest.mark.slow

CALL = '(calls the tool find_order with {"order": 7})'
OPENING = "[user]\nMy parcel {0} is late.\n\n[assistant]\nSorry! Which order is it?"


def seen(work):
    """What a judge gets unless the user chooses."""
    return {name: as_text(work.inputs[name]) for name in default_inputs([work])}


@pytest.fixture(scope="module")
def traced(tmp_path_factory, empty_database, scripted_provider):
    folder = tmp_path_factory.mktemp("shapes")
    uri = f"sqlite:///{shutil.copy(empty_database, folder)}"
    run_id, traces = run_app("every_shape", uri, "shapes", scripted_provider)
    return SimpleNamespace(uri=uri, run_id=run_id, traces=traces)


def read(traced):
    store = connect(traced.uri)
    contents = read_works(store, get_run(store, traced.run_id))
    by_trace = {found.trace_id: found for found in [*contents.works, *contents.unusable]}
    return {name: by_trace[trace_id] for name, trace_id in traced.traces.items()}


@pytest.mark.parametrize(
    ("name", "inputs", "text"),
    [
        ("decorated", {"topic": "rain "}, "RAIN " * 500),
        ("decorated chat", {"history": OPENING.format(0), "question": "Order 0."}, "Noted: Order 0."),
        (
            "chat",
            {
                "messages": f"{OPENING.format(2)}\n\n[user]\nOrder 2.\n\n"
                f"[assistant]\n{CALL}\n\n[tool]\nOrder 2 left the depot."
            },
            "Noted: Order 2 left the depot.",
        ),
        ("tool call", {"messages": f"{OPENING.format(1)}\n\n[user]\nOrder 1, look it up"}, CALL),
        ("stream", {"messages": "[user]\nHi"}, "Piece by piece."),
        ("responses", {"messages": "[user]\nWhen?"}, "It ships today."),
        (
            "responses items",
            {"messages": f"[user]\nWhere?\n(image left out)\n\n[assistant]\n{CALL}\n\n[tool]\nAt the depot."},
            "It ships today.",
        ),
        ("responses tool call", {"messages": "[user]\nlook it up"}, CALL),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_real_traces(traced, name, inputs, text):
    work = read(traced)[name]
    assert (seen(work), work.text) == (inputs, text)


def test_media_is_named_and_hidden_fields_are_there_to_choose(traced):
    works = read(traced)
    assert seen(works["media"]) == {"messages": "[user]\nWhat is this?\n(image left out)\n(audio left out)"}
    for name in "chat", "responses", "decorated chat":
        assert works[name].inputs["system_prompt"] == SYSTEM
    assert (works["chat"].inputs["model"], works["chat"].inputs["parameters"]) == ("bot", {"temperature": 0})


def test_traces_that_are_not_works_say_why(traced):
    reasons = {name: found.reason for name, found in read(traced).items() if isinstance(found, Unusable)}
    assert reasons == {"failed": "failed", "unfinished": "unfinished", "unknown": "unknown_shape"}


def test_picked_fields(traced):
    store = connect(traced.uri)
    contents = read_works(store, get_run(store, traced.run_id))
    text, inputs = ("outputs", "draft", "body"), [("inputs", "job", "topic"), ("inputs", "job", "turns")]
    assert {text, *inputs} <= dict(picking.leaves(contents.example)).keys()
    with pytest.raises(SansoError, match="Pick the fields"):
        RunContents(contents.run, [], contents.unusable).require_known_shape()

    set_notes(store, traced.run_id, {"fields": {"text": text, "inputs": inputs}})
    works = read(traced)
    set_notes(store, traced.run_id, {"fields": None})
    assert works["unknown"].text == "Deep inside."
    assert seen(works["unknown"]) == {"topic": "caves", "turns": "[user]\nMy parcel 0 is late."}
    assert works["stream"].text == "Piece by piece."


def lang(kind, content, **more):
    """A message as MLflow records LangChain's."""
    return {"content": content, "additional_kwargs": {}, "type": kind, "name": None, "id": None} | more


ASKS = lang(
    "ai", "", tool_calls=[{"name": "find_order", "args": {"order": 7}, "id": "c1", "type": "tool_call"}]
)
SECRET = {"role": "system", "content": "SECRET"}
HI = {"role": "user", "content": "Hi"}
SAID_HI = {"messages": "[user]\nHi"}
REPLY = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Yes."}]}
LITERALS = {
    "LangChain model": (
        {"messages": [SECRET, HI]},
        {"choices": [{"message": {"role": "assistant", "content": "Yes."}, "finish_reason": "stop"}]},
        SAID_HI,
        "Yes.",
    ),
    "LangChain batch": (
        [[lang("system", "SECRET"), lang("human", "Hi")]],
        {"generations": [[{"text": "", "message": ASKS}]]},
        SAID_HI,
        CALL,
    ),
    "LangChain chain": (
        {"question": "Why?", "history": [lang("human", "a"), lang("ai", "b")]},
        lang("ai", "Yes.", tool_calls=[]),
        {"question": "Why?", "history": "[user]\na\n\n[assistant]\nb"},
        "Yes.",
    ),
    "LangChain chain that calls a tool": ({"question": "Why?"}, ASKS, {"question": "Why?"}, CALL),
    "LangChain chain with a parser": ({"question": "Why?"}, "Yes.", {"question": "Why?"}, "Yes."),
    "LangChain agent": (
        {"messages": [["user", "Hi"]]},
        {"messages": [lang("human", "Hi"), ASKS, lang("tool", "At the depot."), lang("ai", "Yes.")]},
        SAID_HI | {"tool_steps": f"[assistant]\n{CALL}\n\n[tool]\nAt the depot."},
        "Yes.",
    ),
    "Responses with a built-in tool and stored turns": (
        {
            "model": "bot",
            "instructions": "SECRET",
            "previous_response_id": "r0",
            "input": [
                {"type": "item_reference", "id": "i"},
                HI,
                {"type": "web_search_call", "action": {"query": "q"}},
            ],
        },
        {"output": [REPLY, {"type": "function_call", "name": "find_order", "arguments": '{"order": 7}'}]},
        {
            "messages": "[note]\n(the provider kept the earlier turns; they are left out)\n\n[user]\nHi\n\n"
            '[assistant]\n(calls the tool web_search with {"query": "q"})'
        },
        f"Yes.\n\n{CALL}",
    ),
    "a request object": (
        {"request": {"model": "bot", "messages": [SECRET, HI]}},
        {"output": [REPLY]},
        SAID_HI,
        "Yes.",
    ),
    "a function with a model and other arguments": (
        {"model": "bot", "messages": [SECRET, HI], "policy": "No refunds.", "photo": PICTURE, "seed": 1},
        {"answer": "Yes."},
        SAID_HI | {"policy": "No refunds.", "photo": "(image left out)"},
        "Yes.",
    ),
    "a refusal": (
        {"model": "bot", "messages": [HI]},
        {"choices": [{"message": {"role": "assistant", "content": None, "refusal": "No."}}]},
        SAID_HI,
        "No.",
    ),
    "a tool result that is a record": (
        {"messages": [{"role": "tool", "content": [{"type": "profile", "plan": "gold"}]}]},
        "Yes.",
        {"messages": '[tool]\n{"plan": "gold", "type": "profile"}'},
        "Yes.",
    ),
    "records that only look like messages": (
        {"cast": [{"role": "hero", "name": "Ada"}], "log": [{"type": "phone_call", "minutes": 3}]},
        {"a": "one", "b": "two"},
        {"cast": '[{"name": "Ada", "role": "hero"}]', "log": '[{"minutes": 3, "type": "phone_call"}]'},
        None,
    ),
}


@pytest.mark.parametrize("name", LITERALS)
def test_recorded_payloads(name):
    request, response, inputs, text = LITERALS[name]
    assert seen(Work("w", "", shapes.inputs_of(request, response))) == inputs
    assert text_of(response) == text
