"""What is shown of a rated run."""

from sanso import api
from sanso.domain.works import Work
from sanso.views.agreement.markup import disagreement_cards
from sanso.workflows.annotations import Annotations
from sanso.workflows.browsing import get_run, read_evaluation
from sanso.workflows.preview_works import without_held_out
from sanso.workflows.works import open_source
from tests.support.rated import HONEST, learner, rated_run


def judged(store, run):
    done = api.judge(run.id, rubric=HONEST, model="openai:/j")
    return read_evaluation(store, get_run(store, done.run_id)).results


def test_tunes_stored_scores_leave_out_the_held_out_works(store, provider, tmp_path):
    run = rated_run("e", tmp_path, 30, rubric=HONEST)
    results = judged(store, run)
    source = open_source(store, run)
    annotations = Annotations(store, run, source.works)
    shown = without_held_out(results, source, annotations)
    assert annotations.held_out
    assert set(shown.by_key) == set(shown.verdicts["work"]) == set(results.by_key) - set(annotations.held_out)


def test_a_disagreement_shows_the_question_above_the_reply(store, provider):
    provider.script = learner
    run = api.import_works([Work("w", "At nine.", {"question": "When?"})], experiment="e", name="replies")
    results = judged(store, run)
    (work,) = open_source(store, run).works
    annotations = Annotations(store, run, [work])
    annotations.rate(work, "Ann", HONEST, {"honest": ("no", "")})
    calibration = annotations.calibration(results)
    card = disagreement_cards(calibration.criteria["honest"].pairs, calibration)
    assert card.index("When?") < card.index("The judged reply") < card.rindex("At nine")
