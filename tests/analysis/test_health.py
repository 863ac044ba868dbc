"""Each finding, on verdicts that have the fault and on verdicts that do not."""

import numpy as np
import pytest

from sanso.analysis.health import examine
from sanso.analysis.health.scores import correlations
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work
from tests.support import simulation
from tests.support.simulation import NAMES, RUBRIC, results_of, simulate

PERCENT, UNIT, TONES = {"from": 0, "to": 100}, {"from": 0, "to": 1, "step": 0.1}, ["dry", "warm", "formal"]


def found(results, kind):
    return [finding for finding in examine(results).findings if finding.kind == kind]


def unchecked(results):
    return dict(examine(results).unchecked)


def on_scales(layer="quality", references=0, **criteria):
    """Each criterion is its `values`, and for each work a value or a list of repeats. None is an error."""
    written = {name: {"text": "Well?", "values": values} for name, (values, _said) in criteria.items()}
    rubric, verdicts = Rubric.from_data({layer: {"criteria": written}}), []
    for name, (_values, said) in criteria.items():
        for number, repeats in enumerate(said):
            for repeat, value in enumerate(repeats if isinstance(repeats, list) else [repeats]):
                status, scale = "error" if value is None else "ok", rubric.scales[name]
                verdicts.append(
                    Verdict(f"w{number}", layer, name, repeat, status, value, "Why.", scale=scale)
                )
    works = [Work(f"w{n}", "x" * (n + 1), reference=n < references) for n in range(len(said))]
    return Results(rubric, works, to_frame(verdicts))


@pytest.mark.parametrize("judge", simulation.JUDGES)
@pytest.mark.slow
def test_planted_faults_are_found_and_a_sound_judge_is_left_alone(judge):
    kind, fault = simulation.JUDGES[judge]
    assert simulation.rate(kind, 100, **fault) >= 0.9


@pytest.mark.parametrize(("setting", "expected"), [(simulation.SOUND, 0.58), (simulation.HALO, 0.85)])
def test_the_simulated_scores_correlate_as_claimed(setting, expected):
    matrix = correlations(simulate(0, 3000, setting)).to_numpy()
    assert matrix[np.triu_indices(8, 1)].mean() == pytest.approx(expected, abs=0.015)


def test_three_works_that_are_all_yes_are_shown_with_what_could_not_be_checked():
    rubric = Rubric.from_data({"checks": {"non_empty": True}, "requirement": {"criteria": {"ok": "Is it?"}}})
    works = [Work(key, "text") for key in "abc"]
    verdicts = [Verdict(w.key, "requirement", name, 0, "ok", "yes") for w in works for name in rubric.layers]
    health = examine(Results(rubric, works, to_frame(verdicts)))
    (finding,) = health.findings
    assert (finding.message, finding.n, finding.tentative) == ("3 of 3 works get Yes for ok.", 3, True)
    assert finding.places == (("requirement", "criteria", "ok", "text"),)
    assert health.passed == ["errors"]


@pytest.mark.parametrize("verdicts", [[], [Verdict("w", "quality", name, 0, "error") for name in NAMES]])
def test_without_scores_nothing_is_called_healthy(verdicts):
    health = examine(Results(RUBRIC, [Work("w", "text")], to_frame(verdicts)))
    assert ([f.kind for f in health.findings], health.passed) == (["errors"] if verdicts else [], [])


def test_a_criterion_whose_calls_all_failed_is_named_and_costs_the_ticks():
    sound = simulate(0)
    assert examine(sound).passed == ["errors", "saturated", "halo", "unstable", "length_bias"]
    verdicts = sound.verdicts.copy()
    verdicts.loc[verdicts["criterion"] == "c3", ["status", "score", "rationale"]] = (
        "error",
        np.nan,
        "No quota.",
    )
    verdicts.loc[0, ["status", "score", "rationale"]] = "error", np.nan, "Timed out."
    health = examine(Results(RUBRIC, sound.works, verdicts))
    (finding,) = health.findings
    assert (finding.kind, finding.criteria) == ("errors", ("c3", "c0"))
    assert finding.message.endswith("c3 (60 of 60), c0 (1 of 60).")
    assert [excerpt.text for excerpt in finding.excerpts] == ["No quota.", "Timed out."]
    assert health.passed == []
    assert dict(health.unchecked)["halo"] == "Too many verdicts are missing for c3."


def test_errors_outside_a_sample_of_the_works_are_found():
    whole = on_scales(c=(None, [3, None]))
    sample = Results(whole.rubric, whole.works[:1], whole.verdicts[:1])
    assert [finding.kind for finding in examine(sample, whole).findings] == ["errors"]


def test_a_criterion_that_applies_to_few_works_is_not_called_checked():
    sound = simulate(0)
    verdicts = sound.verdicts.copy()
    rare = (verdicts["criterion"] == "c3") & ~verdicts["work"].isin(["w0", "w1"])
    verdicts.loc[rare, ["status", "score"]] = "skipped", np.nan
    said = unchecked(Results(RUBRIC, sound.works, verdicts))
    assert said["saturated"] == said["unstable"] == "Needs 10 scored works for c3."
    assert said["halo"] == "Needs 20 scored works for c3."


def test_a_strong_but_unproven_effect_of_length_gets_no_tick():
    results = on_scales(c=(None, [2, 1, 3, 2, 4, 2, 3, 5, 3, 4]))
    assert "may be chance" in unchecked(results)["length_bias"]


@pytest.mark.parametrize(
    ("layer", "values", "said", "fact"),
    [
        ("quality", PERCENT, [84, 85, 85, 88, 90], "5 of 5 works get about 85"),
        ("quality", PERCENT, [60, 85, 85, 88, 90], None),
        ("quality", UNIT, [0.7] * 5, "5 of 5 works get 0.7"),
        ("quality", UNIT, [0.5, 0.6, 0.7, 0.7, 0.7], None),
        ("diagnostic", TONES, ["warm"] * 5, "5 of 5 works get warm"),
        ("diagnostic", TONES, ["dry", "formal"] * 3, None),
    ],
)
def test_scores_that_never_vary_on_any_scale(layer, values, said, fact):
    findings = found(on_scales(layer, c=(values, said)), "saturated")
    assert [finding.message for finding in findings] == ([f"{fact} for c."] if fact else [])


def test_the_gap_to_the_references_is_read_on_each_scale_apart():
    results = on_scales(references=1, wide=(PERCENT, [70, 65]), narrow=(UNIT, [0.8, 0.5]))
    (finding,) = found(results, "no_separation")
    assert finding.criteria == ("wide",)
    assert "average 70.00 (n = 1) and generated works 65.00" in finding.message


@pytest.mark.parametrize(
    ("layer", "values", "repeats", "shaky"),
    [
        ("quality", PERCENT, [70, 75], False),
        ("quality", UNIT, [0.2, 0.8], True),
        ("diagnostic", TONES, ["dry", "warm"], True),
        ("diagnostic", TONES, ["formal", "formal"], False),
    ],
)
def test_repeats_that_disagree_on_any_scale(layer, values, repeats, shaky):
    assert bool(found(on_scales(layer, c=(values, [repeats] * 10)), "unstable")) == shaky


def test_verdicts_on_different_parts_of_a_work_are_not_repeats():
    results = on_scales(c=(None, [[1, 5]] * 10))
    parts = Results(results.rubric, results.works, results.verdicts.assign(is_part=True))
    assert (len(found(results, "unstable")), found(parts, "unstable")) == (1, [])


def test_length_is_held_against_each_scale_apart():
    results = on_scales(
        wide=(PERCENT, [90, 10, 10, 90] * 3), narrow=(UNIT, [n / 10 for n in range(11)] + [1])
    )
    assert [finding.criteria for finding in found(results, "length_bias")] == [("narrow",)]


def test_repeats_are_not_more_works():
    health = examine(results_of(np.full((3, 8, 10), 3)))
    assert [(f.kind, f.n, f.tentative) for f in health.findings] == [("saturated", 3, True)]


@pytest.mark.parametrize(("reference", "words"), [(2, "score below"), (3, "score alike"), (4, None)])
def test_references_against_generated_works(reference, words):
    works = [Work("a", "text"), Work("r", "text", reference=True)]
    verdicts = [Verdict(k, "quality", "c0", 0, "ok", score) for k, score in [("a", 3), ("r", reference)]]
    findings = found(Results(RUBRIC, works, to_frame(verdicts)), "no_separation")
    assert [words in finding.message for finding in findings] == ([True] if words else [])


def test_a_few_criteria_that_move_as_one_are_named():
    scores = np.random.default_rng(0).integers(1, 6, (30, 8, 1))
    scores[:, 1] = scores[:, 2] = scores[:, 0]
    assert [finding.criteria for finding in found(results_of(scores), "halo")] == [("c0", "c1", "c2")]


def test_invented_quotes_are_listed_and_loose_copies_are_not():
    work = Work("w", "「門が開いた」 The gate opened, and nobody came.", {"world": "a drowned city"})
    real = ("『門が開いた』", "the gate … nobody came", "drowned city")
    said = [Verdict("w", "quality", "c0", 0, "ok", 3, "", real)]
    assert found(Results(RUBRIC, [work], to_frame(said)), "ungrounded") == []
    said.append(Verdict("w", "quality", "c1", 0, "ok", 3, "", ("竜が来た",)))
    (finding,) = found(Results(RUBRIC, [work], to_frame(said)), "ungrounded")
    assert (finding.criteria, [quote.text for quote in finding.excerpts]) == (("c1",), ["竜が来た"])


@pytest.mark.parametrize("text", ["Give 5 to The Long Gate.", 'Like "the gate opened, and nobody came".'])
def test_a_criterion_that_names_or_quotes_a_work(text):
    rubric = Rubric.from_data({"quality": {"criteria": {"hook": text}}})
    work = Work("w", "The gate opened, and nobody came through.", title="The Long Gate")
    assert [f.criteria for f in found(Results(rubric, [work], to_frame([])), "retold")] == [("hook",)]


def test_shared_words_are_no_finding_and_their_absence_earns_no_tick():
    anchor = "An office worker sees a light, meets a guide, takes a glowing tool and vows to help a village."
    rubric = Rubric.from_data({"quality": {"anchors": anchor, "criteria": {"hook": "Is there one?"}}})
    work = Work(
        "w", "The village guide, a worker, vows to take a tool to the office to help a glowing light."
    )
    results = Results(rubric, [work], to_frame([]))
    assert found(results, "retold") == []
    assert unchecked(results)["retold"].startswith("Only titles and exact copies")
