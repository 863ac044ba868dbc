"""Judges against each other, and people's estimate, from stored evaluations."""

import pytest

from sanso import api
from sanso.base.errors import SansoError
from sanso.store.runs import list_runs
from tests.support.notebook_runs import notebook_run
from tests.support.provider import refusal
from tests.support.rated import HONEST, rated_run
from tests.support.works import import_run

pytestmark = pytest.mark.slow


@pytest.fixture
def run(store, experiment, provider, tmp_path):
    def script(call):
        if call.body["model"] == "patchy" and "Reply 1" in call.text:
            return refusal(400, "Too long.")
        return call.answer("no" if "refund" in call.text and call.body["model"] != "lax" else "yes")

    provider.script = script
    return rated_run(experiment, tmp_path, 40)


def judged(run, model):
    return api.judge(run.id, rubric=HONEST, model=f"openai:/{model}").run_id


def test_each_judge_is_set_against_the_first_with_its_cost(store, run, cli):
    api.set_price("openai:/large", input=10, output=50)
    api.set_price("openai:/small", input=1, output=5)
    first, lax = judged(run, "large"), judged(run, "lax")
    stored = len(list_runs(store, run.experiment_id))
    judges = cli("agreement", first, lax, "--try", "openai:/small", "--try", "openai:/patchy").json["judges"]
    assert [judge["run_id"] for judge in judges] == [first, lax, None, None]
    assert [judge["cost_per_1000"] for judge in judges] == [pytest.approx(2), None, pytest.approx(0.2), None]
    rows = [judge["criteria"]["honest"] for judge in judges]
    assert [(row["kappa"], row.get("verdict")) for row in rows] == [
        (1, None),
        (0, "worse"),
        (1, "as_good"),
        (1, "unclear"),
    ]
    assert (rows[1]["n"], rows[1]["false_passes"], rows[3]["undecided"]) == (29, 14, 11)
    assert len(list_runs(store, run.experiment_id)) == stored


def test_judges_of_other_works_are_refused(run, experiment):
    with pytest.raises(SansoError, match="judged different works"):
        api.agreement(judged(run, "large"), judged(import_run(experiment), "large"))


def test_imported_ratings_are_a_sample_once_the_user_says_so(run, cli, tmp_path):
    evaluation = judged(run, "lax")
    assert api.agreement(evaluation)["criteria"]["honest"]["people"] is None
    cli("import", "ratings", tmp_path / "ratings.csv", "--run", run.id, "--random-sample")
    people = api.agreement(evaluation)["criteria"]["honest"]["people"]
    assert (people["value"], people["judge"], people["n"]) == (0.5, 1, 40)
    api.report(evaluation, output=tmp_path / "report.html")
    assert "What people would have said" in (tmp_path / "report.html").read_text()


def test_a_notebooks_judge_cannot_be_tried_with_another_model(store, provider):
    notebook = notebook_run(store, characterization=[3, 4])
    with pytest.raises(SansoError, match="Evaluate this run with Sanso first"):
        api.agreement(notebook.id, try_models=["openai:/other"])
    assert provider.calls == []
