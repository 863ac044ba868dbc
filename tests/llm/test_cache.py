import sqlite3
from contextlib import closing

import pytest

from sanso.domain.usage import Usage
from sanso.llm.cache import Cache
from sanso.llm.request import Reply

REPLIES = {
    f"k{i}": Reply(f'{{"rationale": "{"猫" * 99} {i}", "score": 4}}', Usage(i, 2, 3, 4)) for i in range(80)
}


def filled(home):
    """The file of a cache that holds REPLIES, with nothing left in its write-ahead log."""
    cache = Cache(home)
    for key, reply in REPLIES.items():
        cache.put(key, reply)
    cache._connection.close()
    return home / "cache-1.db"


def test_replies_outlive_the_process(home):
    filled(home)
    assert Cache(home).get([*REPLIES, *map(str, range(2000))]) == REPLIES


@pytest.mark.parametrize(
    ("damage", "kept"),
    [
        (lambda data: b"not a database" * 500, 0),
        (lambda data: data[: len(data) // 2], 0),
        (lambda data: b"", 0),
        (lambda data: data[:4096] + b"\xff" * (len(data) - 4096), 0),
        (lambda data: data.replace(b' 7", "score": 4', b' 7", "score": 5'), 79),
        (lambda data: data.replace(b' 7", "score": 4', b' 7", "sc\xffre": 4'), 79),
    ],
)
def test_damage_costs_tokens_and_never_changes_a_reply(home, damage, kept):
    file = filled(home)
    file.write_bytes(damage(file.read_bytes()))
    cache = Cache(home)
    found = cache.get(REPLIES)
    assert len(found) == kept
    assert found.items() <= REPLIES.items()
    cache.put("k7", REPLIES["k7"])
    assert Cache(home).get(["k7"]) == {"k7": REPLIES["k7"]}


def test_the_file_can_be_deleted_while_in_use(home):
    cache = Cache(home)
    cache.put("k0", REPLIES["k0"])
    (home / "cache-1.db").unlink()
    cache.put("k1", REPLIES["k1"])
    assert Cache(home).get(REPLIES) == {"k1": REPLIES["k1"]}


def test_replies_wait_in_memory_while_the_disk_is_full(home, monkeypatch, caplog):
    connect, cache = sqlite3.connect, Cache(home)

    def full(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 4")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", full)
        for key, reply in REPLIES.items():
            cache.put(key, reply)
    assert "database or disk is full" in cache.problem
    assert caplog.text.count("Sanso cannot write its cache") == 1
    assert cache.get(REPLIES) == REPLIES
    cache.put("later", Reply("text"))
    assert (cache.problem, Cache(home).get(REPLIES)) == ("", REPLIES)


def test_a_cache_that_cannot_be_opened_says_so_and_works_from_memory(home):
    (home / "cache-1.db").mkdir()
    cache = Cache(home)
    cache.put("k0", REPLIES["k0"])
    assert cache.get(REPLIES) == {"k0": REPLIES["k0"]}
    assert "unable to open database file" in cache.problem


def test_a_newer_release_s_cache_is_left_alone(home):
    newer = filled(home).rename(home / "cache-2.db")
    assert Cache(home).get(REPLIES) == {}
    with closing(sqlite3.connect(newer)) as connection:
        assert connection.execute("SELECT count(*) FROM checked_replies").fetchone() == (80,)
