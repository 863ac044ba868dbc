"""Each finding, on verdicts that have the fault and on verdicts that do not."""

import numpy as np
import pytest

from sanso.analysis.health import examine
from sanso.analysis.health.scores import correlations
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric, preset
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work
from sanso.workflows.sample.content import Sample
from tests.support import simulation
from tests.support.simulation import NAMES, RUBRIC, results_of, simulate


def found(results, kind):
    return [finding for finding in examine(results).findings if finding.kind == kind]


def with_rationales(rationales, score=2, text="The gate opened."):
    verdicts = [
        Verdict("w", "quality", name, 0, "ok", score, rationale)
        for name, rationale in zip(NAMES, rationales, strict=True)
    ]
    return Results(RUBRIC, [Work("w", text)], to_frame(verdicts))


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
    assert health.passed == ["retold"]


@pytest.mark.parametrize("verdicts", [[], [Verdict("w", "quality", name, 0, "error") for name in NAMES]])
def test_without_scores_nothing_is_called_healthy(verdicts):
    health = examine(Results(RUBRIC, [Work("w", "text")], to_frame(verdicts)))
    assert (health.findings, health.passed) == ([], ["retold"])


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


@pytest.mark.parametrize("score", [2, 3])
@pytest.mark.parametrize(
    ("complaints", "word"),
    [
        (["The lead is passive.", "Fine, but her passivity hurts."], "passive"),
        (["主人公が受け身である。", "しかし終始受け身のままだ。"], "受け身"),
        (["展開が説明的すぎる。", "ただし説明過多である。"], "説明的"),
    ],
)
def test_one_work_with_the_same_complaint_in_eight_rationales(complaints, word, score):
    (finding,) = found(with_rationales(complaints * 4, score), "halo")
    assert f"“{word}” comes up in 8 of 8" in finding.message
    assert [excerpt.text for excerpt in finding.excerpts] == complaints * 4


@pytest.mark.parametrize(
    "results",
    [
        with_rationales(
            [f"Odile is {flaw}." for flaw in ("dull", "vague", "rushed", "muddled") * 2], text="Odile woke."
        ),
        with_rationales(["The imagery is vivid."] * 8, score=3),
        with_rationales(["The lead is passive, to fine effect."] * 8, score=4),
        with_rationales(["The score for this criterion is 2."] * 8),
        with_rationales(["本文の評価は2とする。"] * 8),
    ],
)
def test_names_praise_and_boilerplate_are_not_complaints(results):
    assert found(results, "halo") == []


def test_invented_quotes_are_listed_and_loose_copies_are_not():
    work = Work("w", "「門が開いた」 The gate opened, and nobody came.", {"world": "a drowned city"})
    real = ("『門が開いた』", "the gate … nobody came", "drowned city")
    said = [Verdict("w", "quality", "c0", 0, "ok", 3, "", real)]
    assert found(Results(RUBRIC, [work], to_frame(said)), "ungrounded") == []
    said.append(Verdict("w", "quality", "c1", 0, "ok", 3, "", ("竜が来た",)))
    (finding,) = found(Results(RUBRIC, [work], to_frame(said)), "ungrounded")
    assert (finding.criteria, [quote.text for quote in finding.excerpts]) == (("c1",), ["竜が来た"])


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "en",
            "Ken, an exhausted office worker, wished to be reborn. Light filled the train. In a colourful"
            " world a guide explained it all and gave him a glowing tool. A voice named his power, and he"
            " swore to help the village.",
        ),
        (
            "ja",
            "会社員の健は光に包まれた。色鮮やかな世界で案内役が説明し、道具を渡す。声が力を解説し、彼は決意した。",
        ),
    ],
)
def test_an_anchor_that_retells_a_work(language, text):
    works = [Work("told", text), Work("other", "The gate opened. 門が開いた。")]
    (finding,) = found(Results(preset(f"first-episode-{language}"), works, to_frame([])), "retold")
    assert ([excerpt.work for excerpt in finding.excerpts], finding.places) == (
        ["told"],
        (("quality", "anchors"),),
    )


@pytest.mark.parametrize("text", ["Give 5 to The Long Gate.", 'Like "the gate opened, and nobody came".'])
def test_a_criterion_that_names_or_quotes_a_work(text):
    rubric = Rubric.from_data({"quality": {"criteria": {"hook": text}}})
    work = Work("w", "The gate opened, and nobody came through.", title="The Long Gate")
    assert [f.criteria for f in found(Results(rubric, [work], to_frame([])), "retold")] == [("hook",)]


def test_the_sample_under_shared_caps_has_a_halo_and_under_the_method_has_none():
    sample, halos = Sample("en"), {}
    for edit in sample.evaluations(1):
        plan = sample.plan(edit, sample.versions[1] + sample.references)
        results = Results(plan.judge.rubric, plan.works, to_frame(plan.verdicts(sample.replies())))
        halos[edit and edit.name] = [finding.message for finding in found(results, "halo")]
    assert halos[None] == []
    assert "in 4 of 9 works" in halos["shared caps"][0]
