"""A support bot's autologged traces, from selecting them to comparing two prompt versions."""

import shutil
from datetime import UTC, datetime, timedelta, timezone

import pytest

from sanso import api
from sanso.base.errors import SansoError
from sanso.domain.rubric import LAYERS, from_yaml, preset, to_yaml
from sanso.domain.selection import Listed, Selection, period_of
from sanso.domain.works import Work
from sanso.store import connect
from sanso.store.runs import get_run, list_runs
from sanso.store.traces import read_works
from tests.support.chat_app import run_app

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def bot_database(tmp_path_factory, empty_database, scripted_provider):
    """Seven conversations under each of two prompt versions."""
    file = shutil.copy(empty_database, tmp_path_factory.mktemp("bot"))
    run_app("support_bot", f"sqlite:///{file}", "bot", scripted_provider, 7)
    return file


@pytest.fixture
def store(home, bot_database):
    shutil.copy(bot_database, home / "mlflow.db")
    return connect()


@pytest.fixture
def select(store, cli):
    return lambda *options: cli("select", "--experiment", "bot", "--name", "picked", *options)


def works_of(store, selected):
    return read_works(store, get_run(store, selected.json["run_id"])).works


def test_select_judge_and_compare(store, cli, select, provider):
    provider.script = lambda call: call.answer("yes" if call.yes_no else 4 if "Gladly" in call.text else 2)
    runs = [select("--prompt", f"bot@{version}").json for version in (1, 2)]
    assert [(run["traces"], run["prompts"]) for run in runs] == [(7, ["bot@1"]), (7, ["bot@2"])]
    judged = [
        cli("judge", run["run_id"], "--rubric", "support-en", "--model", "openai:/m").json for run in runs
    ]

    # Two tool calls read the same under both versions, so they are paid for once.
    assert [(done["calls"], done["errors"]) for done in judged] == [(70, 0), (50, 0)]
    for call in provider.calls:
        assert "is late.\n\n[assistant]\nSorry! Which order is it?" in call.prompt
        assert not any(hidden in str(call.body) for hidden in ("house rules", "bot-mk"))
    assert any("[tool]\nOrder 2 left the depot." in call.prompt for call in provider.calls)
    assert any(call.text.startswith("(calls the tool find_order") for call in provider.calls)
    scores = api.scores(judged[0]["run_id"])
    assert list(scores[scores.criterion == "non_empty"].value) == ["yes"] * 7

    compared = cli("compare", *(done["run_id"] for done in judged)).json
    assert compared["comparable"]
    assert (compared["quality"]["pairs"], compared["quality"]["verdict"]) == (7, "better")
    assert compared["quality"]["delta"] == pytest.approx(5 * 2 / 7)
    assert select().json["traces"] == 14  # the copies are not selected again


def test_the_system_prompt_is_sent_on_request(select, provider):
    run = select("--sample", 1).json["run_id"]
    api.judge(run, rubric="support-ja", model="openai:/m", inputs=["messages", "system_prompt"])
    assert ["house rules" in call.prompt for call in provider.calls] == [True] * 10


def test_a_selection_links_and_leaves_the_traces_as_they_were(store, select):
    def every_trace():
        found = store.client.search_traces(locations=["1"], include_spans=False)
        return {trace.info.trace_id: trace.info.to_dict() for trace in found}

    before = every_trace()
    works = works_of(store, select("--tag", "channel=mail", "--prompt", "bot"))
    assert every_trace() == before
    assert [before[work.trace_id]["tags"]["channel"] for work in works] == ["mail"] * 6


def test_dates(store, select):
    times = sorted(
        t.info.request_time for t in store.client.search_traces(locations=["1"], include_spans=False)
    )
    first, fifth, last = (datetime.fromtimestamp(times[index] / 1000, UTC) for index in (0, 4, -1))
    assert select("--since", first.date(), "--until", last.date()).json["traces"] == 14
    assert select("--since", fifth.astimezone(timezone(timedelta(hours=9))).isoformat()).json["traces"] == 10
    assert select("--until", fifth.isoformat()).json["traces"] == 4
    assert "No trace matches" in select("--since", last.date() + timedelta(1)).error


def test_one_seed_draws_the_same_conversations_from_both_versions(store, select):
    def drawn(version, seed):
        works = works_of(store, select("--prompt", f"bot@{version}", "--sample", 3, "--seed", seed))
        return [work.inputs["messages"][0]["content"] for work in works]

    assert len(drawn(1, 0)) == 3
    assert drawn(1, 0) == drawn(2, 0) != drawn(1, 1)


def test_a_sample_does_not_draw_equal_requests_together():
    now = datetime.now(UTC)
    traces = [Listed(f"t{i}", now, True, {}, [], "thanks" if i % 2 else f"q{i}") for i in range(1000)]
    assert 30 < sum(trace.request == "thanks" for trace in Selection(sample=100).drawn(traces)) < 70


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--tag", "channel"], "NAME=VALUE"),
        (["--tag", "channel=it's"], "No trace matches"),
        (["--tag", "channel=mail", "--tag", "channel=chat"], "only one value"),
        (["--prompt", "bot@3"], "No trace matches"),
        (["--since", "yesterday"], "is not a date"),
        (["--since", "2026-02-02", "--until", "2026-02-01"], "ends before it begins"),
        (["--sample", 0], "at least one"),
        (["--experiment", "other"], "has no experiment other"),
    ],
)
def test_a_bad_selection_makes_no_run(store, select, options, message):
    assert message in select(*options).error
    assert list_runs(store, "1") == []


def test_a_selection_that_is_not_whole_leaves_no_run(store, monkeypatch):
    link = store.client.link_traces_to_run
    monkeypatch.setattr(store.client, "link_traces_to_run", lambda ids, run: link(ids[1:], run))
    with pytest.raises(SansoError, match="did not keep 1"):
        api.select("bot", name="picked")
    assert list_runs(store, "1") == []


def test_a_day_is_whole_in_the_given_zone():
    start, end = period_of("2026-03-01", "2026-03-01", timezone(timedelta(hours=9)))
    assert (start, end) == (datetime(2026, 2, 28, 15, tzinfo=UTC), datetime(2026, 3, 1, 15, tzinfo=UTC))


def test_a_criterion_that_does_not_apply_costs_nothing_and_counts_nowhere(store, provider):
    rubric = from_yaml("""
        requirement:
          criteria:
            sourced: {text: ALWAYS yes, when: {input: documents}}
        quality:
          criteria:
            clear: ALWAYS 2
            refund: {text: ALWAYS 5, when: {input: topic, equals: refund}}
    """)
    inputs = [{"topic": "Refund", "documents": ["Terms"]}, {"topic": "login", "documents": []}, {}]
    run = api.import_works(
        [Work(f"w{i}", f"Reply {i}", given) for i, given in enumerate(inputs)], experiment="e", name="n"
    )
    done = api.judge(run.id, rubric=rubric, model="openai:/m")
    assert {(c.text, c.criterion) for c in provider.calls if c.criterion != "clear"} == {
        ("Reply 0", "sourced"),
        ("Reply 0", "refund"),
    }
    assert api.scores(done.run_id).status.value_counts().to_dict() == {"ok": 5, "skipped": 4}
    assert store.client.get_run(done.run_id).data.metrics == {
        "sourced/mean": 1,
        "clear/mean": 2,
        "refund/mean": 5,
    }


def test_the_support_presets_match_and_know_nothing_of_episodes():
    english, japanese = preset("support-en"), preset("support-ja")
    assert english.layers == japanese.layers
    assert all(english.section(layer).criteria for layer in LAYERS)
    assert not any("episode" in to_yaml(rubric) for rubric in (english, japanese, preset("blank")))
