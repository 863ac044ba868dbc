"""What must not leave, or happen."""

import os
import stat

import pytest

from sanso import api
from sanso.domain.rubric import preset
from sanso.store import drafts
from sanso.store.runs import ensure_experiment, list_runs
from tests.support.commands import launch
from tests.support.works import import_run


@pytest.mark.parametrize(
    "command",
    [
        "judge RUN --rubric support-en --model openai:/m",
        "compare RUN OTHER --rubric support-en --model openai:/m",
        "freeze RUN --name judge --rubric support-en --model openai:/m",
        "import works FILE --experiment e --name n",
        "price openai:/m --input 1 --output 1",
        "cap 5",
    ],
)
def test_read_only_holds_for_a_command(store, home, cli, provider, monkeypatch, command):
    run, other = import_run("e"), import_run("e")
    (home / "w.csv").write_text("text\na\n")
    names = {"RUN": run.id, "OTHER": other.id, "FILE": home / "w.csv"}
    monkeypatch.setenv("SANSO_READ_ONLY", "")  # so that it is put back afterwards
    done = cli("--read-only", *(names.get(word, word) for word in command.split()))
    assert (done.status, "read-only mode" in done.error) == (1, True)
    assert (provider.calls, len(list_runs(store, run.experiment_id))) == ([], 2)
    assert not (home / "prices.json").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_home_s_files_are_their_owner_s_alone(store, home):
    home.chmod(0o755)
    api.set_price("openai:/m", input=1, output=1)
    api.judge(import_run("e").id, rubric="support-en", model="openai:/m")
    drafts.Draft("d", preset("blank")).edit(lambda _old: preset("support-en"))
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in home.iterdir()}
    assert {"mlflow.db", "drafts.db", "prices.json", "cache-1.db"} <= modes.keys()
    assert {name: oct(mode) for name, mode in modes.items() if mode & 0o077} == {}


def test_an_experiment_that_another_import_has_just_created_is_used(store, monkeypatch):
    create, theirs = store.client.create_experiment, []

    def too_late(*given):
        theirs.append(create(*given))
        return create(*given)

    monkeypatch.setattr(store.client, "create_experiment", too_late)
    assert [ensure_experiment(store, "new")] == theirs


@pytest.mark.slow
def test_a_killed_ratings_import_leaves_nothing_once_it_is_run_again(store, cli, tmp_path):
    run, file = import_run("e"), tmp_path / "ratings.csv"
    file.write_text("work_id,rater,criterion,score\n" + "".join(f"w{n},r1,clear,4\n" for n in range(3)))
    die = (
        "import os, sanso.store.ratings as r; add, done = r._add, []\n"
        "r._add = lambda *given: os.kill(os.getpid(), 9) if len(done) == 2 else done.append(add(*given))"
    )

    def stored():
        traces = store.client.search_traces(locations=[run.experiment_id], include_spans=False)
        return sorted(len(trace.info.assessments) for trace in traces)

    launch("import", "ratings", file, "--run", run.id, before=die).communicate()
    assert (stored(), len(api.ratings(run.id))) == ([0, 1, 1], 0)
    assert cli("import", "ratings", file, "--run", run.id).status == 0
    assert (stored(), len(api.ratings(run.id))) == ([1, 1, 1], 3)
