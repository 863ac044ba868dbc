"""Scores and ratings keep their scales on the way through files."""

import pytest

from sanso import api
from sanso.base.errors import SansoError
from sanso.domain.rubric import from_yaml
from tests.support.works import import_run

RUBRIC = from_yaml("""
quality:
  values: {from: 1, to: 10}
  criteria:
    helpful: Does it help?
    faithful: {text: How much is supported, values: {from: 0, to: 1, step: 0.1}}
    ready: {text: Could it be sent, values: [rewrite, edit, send]}
""")
GIVEN = {"helpful": 9, "faithful": 0.7, "ready": "edit"}


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_exported_scores_import_again_and_agree_with_the_same_ratings(store, provider, cli, tmp_path, suffix):
    provider.script = lambda call: call.answer(GIVEN[call.criterion])
    run, scores, ratings = import_run("e", 1), tmp_path / f"scores.{suffix}", tmp_path / "ratings.csv"
    judged = api.judge(run.id, rubric=RUBRIC, model="openai:/scripted")
    assert cli("export", "scores", judged.run_id, "--output", scores).status == 0
    imported = api.import_scores(scores, run=run.id, rubric=RUBRIC)

    header = "work_id,rater,criterion,score\n"
    ratings.write_text(header + "w0,Ann,ready,4\n")
    with pytest.raises(SansoError, match=r"not on the scale.*rewrite"):
        api.import_ratings(ratings, run=run.id, rubric=RUBRIC)
    ratings.write_text(header + "".join(f"w0,Ann,{name},{value}\n" for name, value in GIVEN.items()))
    api.import_ratings(ratings, run=run.id, rubric=RUBRIC)
    found = api.agreement(imported.run_id)["criteria"]
    assert {name: (row["n"], row["exact"]) for name, row in found.items()} == dict.fromkeys(GIVEN, (1, 1))
