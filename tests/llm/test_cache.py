import sqlite3
from contextlib import closing

import pytest

from sanso.domain.usage import Usage
from sanso.llm.cache import Cache
from sanso.llm.request import Reply
from sanso.llm.runner import runner
from tests.support.calls import start, verdicts

REPLIES = {
    f"k{i}": Reply(f'{{"rationale": "{"猫" * 99} {i}", "score": 4}}', Usage(i, 2, 3, 4, i % 2))
    for i in range(80)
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


def test_the_oldest_replies_go_at_the_bound(home, monkeypatch):
    monkeypatch.setenv("SANSO_CACHE_MB", "1")
    cache = Cache(home)
    for number in range(3001):
        cache.put(str(number), Reply("x" * 900))
    assert list(Cache(home).get(["0", "2000", "2500", "3000"])) == ["2500", "3000"]
    assert 0.8 <= cache.size().megabytes <= 1


def test_clearing_leaves_no_text_on_disk_or_in_another_process(home, cli, monkeypatch):
    other = Cache(home)
    other.put("k", Reply("a private rationale"))
    assert cli("cache").json["replies"] == 1
    with monkeypatch.context() as patch:
        patch.setenv("SANSO_READ_ONLY", "1")
        assert "read-only" in cli("cache", "--clear").error
    assert cli("cache", "--clear").json["replies"] == 0
    assert other.get(["k"]) == {}
    assert not any(b"private" in file.read_bytes() for file in home.glob("cache*"))


def test_a_cached_reply_whose_score_was_a_draft_is_asked_again(provider):
    plan, job = start()
    assert job.wait(30)
    runner().cache.put(*plan.requests, Reply('[THINK]{"score": 1}[/THINK]A four.'))
    assert verdicts()[0].value != 1
    assert len(provider.calls) == 2
