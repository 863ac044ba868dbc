"""A trace that holds more than one judge's word."""

from mlflow.entities import AssessmentSource, Feedback

from sanso import api
from sanso.store.runs import get_run
from sanso.store.traces import trace_infos
from tests.support.works import import_run


def test_only_this_runs_judge_counts(store, provider):
    provider.script = lambda call: call.answer("yes" if call.yes_no else 3)
    run_id = api.judge(import_run("e", 1).id, rubric="first-episode-en", model="openai:/scripted").run_id
    [[info]] = trace_infos(store, get_run(store, run_id))
    ids = {assessment.name: assessment.assessment_id for assessment in info.assessments}
    person, model = AssessmentSource("HUMAN", "rater"), AssessmentSource("LLM_JUDGE", "other")
    for feedback in (
        Feedback("characterization", 5, source=person),
        Feedback("scene_execution", 5, source=model, metadata={"mlflow.assessment.sourceRunId": "f" * 32}),
        Feedback("reader_momentum", 5, source=person, overrides=ids["reader_momentum"]),
        Feedback("opening_engagement", "4", source=model, overrides=ids["opening_engagement"]),
    ):
        store.tracing.log_assessment(info.trace_id, feedback)

    quality = api.scores(run_id).query("layer == 'quality'")
    assert len(quality) == 8
    assert {
        name: value for name, value in zip(quality.criterion, quality.value, strict=True) if value != 3
    } == {"opening_engagement": 4}
