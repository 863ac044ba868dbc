"""Prompts that are too long for a model."""

from types import SimpleNamespace

import pytest

from sanso.domain.identity import ModelIdentity
from sanso.llm.catalogue import exceeded_window
from sanso.llm.request import Question, Request, Subject


@pytest.mark.parametrize(
    ("name", "text", "window"),
    [
        ("openai/o4-mini", "1,2;" * 70_000, 200_000),
        ("openai/o4-mini", "word " * 70_000, None),
        ("openai/unlisted", "1,2;" * 70_000, None),
    ],
    ids=["digits", "prose of the same length", "unlisted"],
)
def test_a_listed_window_tells_before_any_call(name, text, window):
    model = SimpleNamespace(model="gateway:/judge", identity=ModelIdentity(name))
    assert exceeded_window(model, Request(Subject("", text), Question(""))) == window
