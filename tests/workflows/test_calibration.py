"""Ratings in MLflow, and ratings and scores as files."""

import csv
import json
from dataclasses import replace

import pytest
from mlflow.entities import AssessmentSource, Feedback
from openpyxl import load_workbook

from sanso import api
from sanso.base.errors import SansoError
from sanso.domain.expectations import Expectation
from sanso.domain.ratings import version_of
from sanso.domain.rubric import Rubric, edits, to_yaml
from sanso.store import ratings as stored
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import get_run, list_runs
from sanso.store.traces import trace_infos
from sanso.workflows.annotations import Annotations
from sanso.workflows.calibration import calibration_of
from sanso.workflows.works import open_source
from tests.support.works import import_run

RUBRIC = Rubric.from_data({
    "checks": {"non_empty": True},
    "requirement": {"criteria": {"safe": "Is it safe?"}},
    "quality": {"criteria": {"clear": "Is it clear? ALWAYS 4"}},
})  # fmt: skip
HEADER = "work_id,rater,criterion,score,note\n"


@pytest.fixture
def run(store, experiment):
    return import_run(experiment)


@pytest.fixture
def file(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def annotations_of(store, run):
    return Annotations(store, run, open_source(store, run).works)


def judge(run, rubric=RUBRIC):
    return api.judge(run.id, rubric=rubric, model="openai:/judge").run_id


def test_a_changed_rating_replaces_only_that_persons_and_follows_the_work(store, run):
    first = judge(run)
    assert calibration_of(store, read_evaluation(store, get_run(store, first))) is None
    ann, bo = annotations_of(store, run), annotations_of(store, run)
    work = ann.works[0]
    ann.rate(work, "Ann", RUBRIC, {"clear": (1, "muddy"), "safe": ("no", "")})
    bo.rate(work, "Bo", RUBRIC, {"clear": (3, "")})
    bo.rate(work, "ann ", RUBRIC, {"clear": (2, "better")})
    on_trace = store.tracing.get_trace_info(work.key).assessments
    valid = {(a.source.source_type, a.source.source_id, a.name, a.value) for a in on_trace if a.valid}
    assert valid == {
        ("HUMAN", "Ann", "safe", "no"),
        ("HUMAN", "Bo", "clear", 3),
        ("HUMAN", "ann", "clear", 2),
    }

    edited = edits.set_value(RUBRIC, edits.text_place(RUBRIC, "clear"), "Lucid? ALWAYS 5")
    later = judge(run, edits.rename_criterion(edited, "clear", "lucid"))
    found = json.loads(json.dumps(calibration_of(store, read_evaluation(store, get_run(store, later)))))
    assert (found["works"], found["raters"], found["ratings"]) == (1, 2, 3)
    assert (found["criteria"]["lucid"]["bias"], found["criteria"]["lucid"]["reworded"]) == (2.5, 2)
    assert (found["criteria"]["safe"]["false_passes"], found["criteria"]["safe"]["reworded"]) == (1, 0)


def test_an_override_on_a_copy_in_mlflow_counts_in_later_evaluations(store, run):
    (copy, *_others), *_pages = trace_infos(store, get_run(store, judge(run)))
    verdict = next(a for a in copy.assessments if a.name == "clear")
    source = AssessmentSource("HUMAN", "cy")
    store.tracing.log_assessment(
        copy.trace_id, Feedback("clear", "2", source=source, overrides=verdict.assessment_id)
    )
    clear = api.agreement(judge(run))["criteria"]["clear"]
    assert (clear["n"], clear["bias"]) == (1, 2)


def test_audits_are_tallied_by_rubric_version_and_are_not_ratings(store, run):
    annotations, other = annotations_of(store, run), edits.set_value(RUBRIC, ("task",), "Another task")
    one, two, _three = annotations.works
    annotations.audit(one, "Ann", RUBRIC, {"clear": ("sound", "Because.")})
    annotations.audit(one, "Ann", RUBRIC, {"clear": ("invented", "Because.")})
    annotations.audit(two, "Ann", RUBRIC, {"clear": ("invented", "Since.")})
    annotations.audit(two, "Ann", other, {"clear": ("sound", "Since.")})
    found = api.agreement(judge(run))
    assert (found["audits"], found["ratings"], found["unused"]) == ({"clear": {"invented": 2}}, 0, {})
    assert [audit.rubric for audit in annotations_of(store, run).audits].count(version_of(other)) == 1


def test_imported_files_give_agreement_on_a_server(server_store, experiment, cli, file):
    run = import_run(experiment)
    before = next(trace_infos(server_store, run))[0]
    ratings = file(HEADER + "w0,a,Clear,1,\nw0,b,clear,2,\nw1,a,clear,3,\nw1,b,clear,3,\nw2,a,clear,5,\n")
    assert cli("import", "ratings", ratings, "--run", run.id).json["ratings"] == 5
    assert cli("import", "ratings", ratings, "--run", run.id).json["unchanged"] == 5
    after = next(trace_infos(server_store, run))[0]
    assert (len(after.assessments), after.tags, after.trace_metadata) == (
        2,
        before.tags,
        before.trace_metadata,
    )

    scores = file(
        "work_id;criterion;repeat;score\nw0;clear;1;1,5\nw0;clear;2;2.5\nw1;clear;1;3.5E+00\nw2;clear;1;4\n"
    )
    rubric = file(to_yaml(RUBRIC), "rubric.yaml")
    evaluation = cli("import", "scores", scores, "--run", run.id, "--rubric", rubric).json["run_id"]
    clear = cli("agreement", evaluation).json["criteria"]["clear"]
    assert (clear["n"], clear["kendall"], clear["spearman"], clear["bias"]) == (3, 1, 1, 0)
    assert clear["rater_alpha"] == pytest.approx(5 / 6)


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("w9,a,clear,3,", "The run has no work with the id “w9”."),
        ("w1,,clear,3,", "A rater needs a name"),
        ("w1,a,clear,3.5,", "The score “3.5” is not on the scale: 1 to 5, in steps of 1."),
        ("w1,a,clear,,", "The score “” is not on the scale"),
        ("w1,a,clear,yes,", "The score “yes” is not on the scale"),
        ("w0,A,clear,4,", "It contradicts line 2."),
    ],
)
def test_a_bad_rating_is_refused_by_line(store, run, cli, file, row, problem):
    done = cli("import", "ratings", file(f"{HEADER}w0,a,clear,3,\n{row}\n"), "--run", run.id)
    assert done.status == 1
    assert f"table.csv, line 3: {problem}" in done.error
    assert api.ratings(run.id).empty


def test_every_score_off_the_scale_is_named_and_no_run_is_made(store, run, file):
    rows = "".join(
        f"w0,clear,{repeat},{score}\n" for repeat, score in enumerate([3, 0, 0.6, 6, -1, "nan", 0, 0])
    )
    with pytest.raises(SansoError, match=r"(?s)7 rows are bad.*line 3: .*The other lines: 8, 9$"):
        api.import_scores(file("work_id,criterion,repeat,score\n" + rows), run=run.id, rubric=RUBRIC)
    assert len(list_runs(store, run.experiment_id)) == 1


@pytest.mark.parametrize("can_clean_up", [True, False])
def test_an_interrupted_import_counts_for_nothing(store, run, file, monkeypatch, can_clean_up):
    api.import_ratings(file(HEADER + "w0,a,clear,1,\n"), run=run.id)
    table, add = file(HEADER + "w0,a,clear,3,\nw1,a,clear,3,\nw2,a,clear,3,\n"), stored._add

    def broken(*_arguments):
        raise OSError("gone")

    with monkeypatch.context() as patch:
        steps = iter([add, add, broken])
        patch.setattr(stored, "_add", lambda *arguments: next(steps)(*arguments))
        if not can_clean_up:
            patch.setattr(store.tracing, "delete_assessment", broken)
        with pytest.raises(SansoError, match="gone"):
            api.import_ratings(table, run=run.id)
    assert sum(len(info.assessments) for info in next(trace_infos(store, run))) == (1 if can_clean_up else 3)
    assert list(api.ratings(run.id)["score"]) == [1]
    api.import_ratings(table, run=run.id)
    assert list(api.ratings(run.id)["score"]) == [3, 3, 3]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_exports_hold_no_formula_and_import_again(store, run, experiment, cli, file, tmp_path, suffix):
    api.import_ratings(file(HEADER + "w0,@ann,clear,3,=1+1 灯\nw1,bo,safe,No,\n"), run=run.id)
    evaluation, other = judge(run), import_run(experiment)
    ratings, scores = tmp_path / f"ratings{suffix}", tmp_path / f"scores{suffix}"
    assert cli("export", "ratings", evaluation, "--output", ratings).json["rows"] == 2
    assert cli("export", "scores", evaluation, "--output", scores).json["rows"] == 9
    if suffix == ".csv":
        assert next(csv.DictReader(ratings.read_text("utf-8-sig").splitlines()))["note"] == "'=1+1 灯"
    else:
        cell = load_workbook(ratings).active["F2"]
        assert (cell.value, cell.data_type) == ("=1+1 灯", "s")

    api.import_ratings(ratings, run=other.id)
    assert api.ratings(other.id).drop(columns="time").equals(api.ratings(run.id).drop(columns="time"))
    again = api.import_scores(scores, run=other.id, rubric=RUBRIC).run_id
    assert api.scores(again).drop(columns="evidence").equals(api.scores(evaluation).drop(columns="evidence"))


def test_a_rating_saved_while_the_ratings_are_read_again_is_kept(store, run, monkeypatch):
    annotations, read = annotations_of(store, run), stored.read_annotations

    def slow_read(*arguments):
        found = read(*arguments)
        annotations.rate(annotations.works[0], "Ann", RUBRIC, {"clear": (3, "")})
        return found

    monkeypatch.setattr(stored, "read_annotations", slow_read)
    annotations.read(run, annotations.works)
    assert annotations.rated_by("ann") == {annotations.works[0].key}


def test_so_are_changes_to_the_expectations(store, run, monkeypatch):
    annotations, read = annotations_of(store, run), stored.read_annotations
    annotations.expect(Expectation(annotations.works[0].key, "at_least", score=2))

    def slow_read(*arguments):
        found = read(*arguments)
        annotations.stop_expecting(annotations.expectations[0])
        annotations.expect(Expectation(annotations.works[0].key, "at_least", score=4))
        return found

    monkeypatch.setattr(stored, "read_annotations", slow_read)
    annotations.read(run, annotations.works)
    assert [expected.score for expected in annotations.expectations] == [4]


def test_ratings_are_added_to_a_users_own_trace_without_sending_it_again(store, run, file, monkeypatch):
    infos = stored._infos
    monkeypatch.setattr(stored, "_infos", lambda *a: (replace(info, trace_metadata={}) for info in infos(*a)))
    monkeypatch.setattr(store.tracing, "start_trace", None)
    api.import_ratings(file(HEADER + "w0,a,clear,1,\nw0,b,clear,2,\n"), run=run.id)
    assert list(api.ratings(run.id)["score"]) == [1, 2]


def test_a_rating_counts_only_on_the_range_that_it_was_given_on(store, run, file):
    wide = edits.set_value(RUBRIC, ("quality", "values"), {"from": 1, "to": 10})
    annotations = annotations_of(store, run)
    annotations.rate(annotations.works[0], "Ann", RUBRIC, {"clear": (5, "")})
    api.import_ratings(file(HEADER + "w1,Bo,clear,5,\n"), run=run.id, rubric=wide)
    annotations = annotations_of(store, run)
    for rubric, rated in zip((RUBRIC, wide), annotations.works, strict=False):
        placed = annotations.placed(rubric)
        assert (placed.works, placed.unused) == ({rated.key}, {"clear": 1})
