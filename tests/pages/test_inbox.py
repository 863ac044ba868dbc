"""Each action is applied once, in order, with the handler that was drawn for it."""

import pytest

from pages.widgets.shared.inbox import KEPT_DRAWINGS, Handler, Inbox


@pytest.fixture
def inbox():
    inbox = Inbox()
    inbox.offer("remove a", Handler(lambda _value: "removed a"))
    inbox.offer("undo", Handler(lambda _value: "undid", counts=True))
    inbox.end_drawing()
    inbox.offer("remove b", Handler(lambda _value: "removed b"))
    return inbox


def done(inbox, *actions):
    usual = {"tab": inbox.tab, "value": None, "seen": 0, "again": False}
    sent = [usual | {"number": number} | action for number, action in enumerate(actions, 1)]
    return [handler and handler.do(value) for handler, value in inbox.take(sent)]


def test_what_is_sent_again_is_not_applied_again(inbox):
    first, second = {"token": "remove a"}, {"token": "undo"}
    assert done(inbox, first) == ["removed a"]
    assert done(inbox, first, second) == ["undid"]
    assert done(inbox, first) == []


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"token": "remove a"}, {"token": "remove a"}, ["removed a"]),
        ({"token": "remove a"}, {"token": "remove b", "seen": 1, "again": True}, ["removed a"]),
        ({"token": "remove a"}, {"token": "remove b", "seen": 1}, ["removed a", "removed b"]),
        ({"token": "remove a"}, {"token": "remove a", "seen": 1}, ["removed a", "removed a"]),
        ({"token": "undo"}, {"token": "undo", "again": True}, ["undid", "undid"]),
    ],
)
def test_a_double_click_is_one_action_unless_each_counts(inbox, first, second, expected):
    assert done(inbox, first, second) == expected


def test_an_action_from_before_a_restart_is_not_applied(inbox):
    assert done(inbox, {"token": "undo", "tab": "another"}) == []


def test_a_control_that_is_long_gone_has_no_handler(inbox):
    for _ in range(KEPT_DRAWINGS):
        inbox.end_drawing()
    assert done(inbox, {"token": "remove a"}) == [None]


def test_a_click_counts_where_the_tail_of_a_double_click_had_landed(inbox):
    clicks = {"token": "remove a"}, {"token": "remove b", "again": True}, {"token": "remove b"}
    assert done(inbox, *clicks) == ["removed a", "removed b"]
