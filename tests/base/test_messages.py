"""The Japanese catalogue is whole. If it is not, run `python -m scripts.messages` and fill in the gaps."""

import ast
from string import Formatter

from sanso.base.i18n import _, ngettext, speaking
from scripts.messages import read_catalogue, source_files, source_messages


def first(forms):
    return forms if isinstance(forms, str) else forms[0]


def placeholders(text):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name}


def test_every_message_is_translated_with_its_placeholders():
    translated = {first(message.id): first(message.string) for message in read_catalogue() if message.id}
    wanted = {first(forms): forms if isinstance(forms, str) else forms[1] for forms in source_messages()}
    assert translated.keys() == wanted.keys()
    assert [
        key for key, text in translated.items() if not text or placeholders(text) != placeholders(wanted[key])
    ] == []


def test_every_message_is_a_literal_that_extraction_finds():
    found = set(map(first, source_messages()))
    calls = [
        node
        for file in source_files()
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "ngettext")
    ]
    assert [ast.unparse(call) for call in calls if getattr(call.args[0], "value", None) not in found] == []


def test_messages_follow_the_language():
    assert (_("Quality"), ngettext("{n} character", "{n} characters", 1200)) == (
        "Quality",
        "1,200 characters",
    )
    with speaking("ja"):
        assert (_("Quality"), ngettext("{n} character", "{n} characters", 1200)) == ("品質", "1,200文字")
