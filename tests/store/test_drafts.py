import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from sanso.base.errors import SansoError
from sanso.domain.rubric.edits import add_criterion, set_value
from sanso.store import drafts
from tests.support.calls import rubric_of


def draft():
    return drafts.Draft("run", rubric_of(0))


def write_task(text):
    return draft().edit(lambda rubric: set_value(rubric, ("task",), text))


def test_edits_made_at_once_are_all_kept():
    def add(number):
        draft().edit(lambda rubric: add_criterion(rubric, "quality", f"c{number}", "?"))

    with ThreadPoolExecutor(8) as tabs:
        list(tabs.map(add, range(24)))
    assert set(draft().history().head.rubric.criteria) == {f"c{number}" for number in range(24)}


def test_an_edit_after_undo_loses_no_text():
    assert write_task("first") and not write_task("first\n")
    draft().go_to(0)
    assert draft().history().redo.rubric.task == "first"
    write_task("second")
    assert [step.rubric.task for step in draft().history().steps] == ["", "first", "second"]


def test_newer_drafts_are_refused_and_left_as_they_are(home):
    write_task("first")
    with closing(sqlite3.connect(home / "drafts.db")) as database:
        database.execute("PRAGMA user_version = 9")
    before = (home / "drafts.db").read_bytes()
    with pytest.raises(SansoError, match=r"drafts\.db was stored by a newer Sanso \(format 9\)"):
        write_task("second")
    assert (home / "drafts.db").read_bytes() == before


def test_a_full_disk_is_named_and_earlier_edits_stay(monkeypatch):
    write_task("first")
    connect = sqlite3.connect

    def full(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    monkeypatch.setattr(sqlite3, "connect", full)
    with pytest.raises(SansoError, match=r"Cannot use the drafts in .*: database or disk is full"):
        write_task("x" * 50_000)
    drafts.remember("run", "x" * 50_000)  # a choice is not worth stopping a page for
    assert draft().history().head.rubric.task == "first"


def test_damaged_drafts_are_named_and_never_replaced(home):
    (home / "drafts.db").write_text("damaged " * 100)
    with pytest.raises(SansoError, match=r"drafts\.db: file is not a database"):
        write_task("first")
    assert drafts.recall("run", "default") == "default"
    assert (home / "drafts.db").read_text() == "damaged " * 100
