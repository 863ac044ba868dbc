import pytest

from sanso import api
from sanso.llm.runner import runner
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import list_experiments, list_runs
from sanso.workflows.sample.content import LANGUAGES, Sample
from sanso.workflows.sample.install import install_once
from scripts.record_sample import requests_of


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_recorded_replies_answer_exactly_todays_prompts(language):
    """If this fails, a preset or the judge prompt has changed: see scripts/record_sample.py."""
    sample = Sample(language)
    assert sample.replies().keys() == requests_of(sample).keys()


def test_the_sample_is_installed_once_and_never_enters_the_cache(store):
    install_once(store)
    install_once(store)
    runs = [run for experiment in list_experiments(store) for run in list_runs(store, experiment)]
    evaluations = [read_evaluation(store, run) for run in runs if run.is_evaluation]
    assert sorted(run.size for run in runs if not run.is_evaluation) == [3, 3, 6, 6, 6, 6]
    assert len(evaluations) == 9
    assert all("model-labelled" in e.provenance and e.results.errors.empty for e in evaluations)
    assert runner().cache.get(Sample("en").replies()) == {}

    named = {run.name: run.id for run in runs}
    for name in "Prompt v{} · recorded", "プロンプト v{} · 記録済み":
        comparison = api.compare(named[name.format(1)], named[name.format(2)])
        assert (comparison.verdict, len(comparison.pairing.pairs)) == ("better", 6)


def test_the_sample_stays_out_of_a_users_store(server_store):
    before = list_experiments(server_store)
    install_once(server_store)
    assert list_experiments(server_store) == before
