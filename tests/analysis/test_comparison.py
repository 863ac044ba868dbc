import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from sanso.analysis import intervals
from sanso.base.errors import SansoError
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import set_value
from sanso.views.comparison import charts, markup, works
from sanso.views.comparison.notes import notes
from sanso.views.comparison.text import sentence, title
from sanso.views.shared.elements import join
from sanso.workflows.comparison import compare, compare_all, is_regression, to_data
from tests.support.versions import RUBRIC, evaluation, false_winners, scored

LOW, HIGH = [2, 3, 2, 3, 2, 3, 2, 1], [4, 4, 3, 5, 4, 3, 4, 3]
STRICTER = set_value(RUBRIC, ("quality", "criteria", "voice", "text"), "Has it a rare voice?")


@pytest.mark.parametrize("works", [3, 8, 30, 100])
def test_equal_prompts_seldom_get_a_winner(works):
    overall, any_criterion = false_winners(works, 3, 500)
    assert max(overall, any_criterion) <= (0 if works < 6 else 0.07)  # 5%, and two standard errors


@pytest.mark.parametrize(
    ("works", "rise", "verdict"),
    [(6, 1, "better"), (6, -1, "worse"), (5, 1, "unclear"), (1, 1, "unclear"), (9, 0, "unclear")],
)
def test_works_that_all_move_alike(works, rise, verdict):
    before = [2, 3, 4, 2, 3, 4, 2, 3, 4][:works]
    found = to_data(compare(scored("a", before), scored("b", [score + rise for score in before])))
    assert (found["quality"]["verdict"], found["quality"]["delta"]) == (verdict, rise)
    assert verdict in found["sentence"]
    json.dumps(found, allow_nan=False)


def test_the_interval_is_scipys_whatever_the_order_of_the_works():
    after = scored("b", HIGH)
    found = compare(scored("a", LOW), replace(after, works=after.works[::-1])).quality
    assert (found.low, found.high) == pytest.approx(tuple(stats.ttest_rel(HIGH, LOW).confidence_interval()))


def test_unclear_says_how_many_works_would_be_enough():
    found = compare(scored("a", [3] * 8), scored("b", [4, 2, 4, 3, 2, 4, 4, 3]))
    needed = to_data(found)["quality"]["works_needed"]
    assert f"about {needed} works" in sentence(found)
    draws = np.random.default_rng(0).normal(found.quality.delta, found.quality.spread, (2000, needed))
    assert np.mean(stats.ttest_1samp(draws, 0, axis=1).pvalue < 0.05) == pytest.approx(0.81, abs=0.04)


def test_one_lucky_criterion_among_many_is_not_a_finding():
    lucky, flat = intervals.Interval(30, 3.0, 3.4, p=0.02), intervals.Interval(30, 3.0, 3.0)
    assert intervals.decide({"a": lucky})["a"].direction == 1
    assert intervals.decide({"a": lucky, "b": flat, "c": flat})["a"].direction == 0


def test_four_rises_among_ties_are_not_a_win():
    found = compare(scored("a", [3] * 8), scored("b", [4, 4, 4, 4, 3, 3, 3, 3]))
    assert (found.quality.low > 0, found.verdict) == (True, "unclear")
    assert "Too few pairs moved" in sentence(found)


def test_more_versions_make_a_win_harder():
    baseline, close = scored("a", [3] * 8), scored("b", [4, 4, 4, 4, 4, 4, 3, 2])
    assert compare(baseline, close).verdict == "better"
    assert compare_all([baseline, close, scored("c", LOW)])[0].verdict == "unclear"


def test_samples_are_averaged_and_errors_references_and_strays_stay_out():
    def row(topic, voice, pace, **more):
        return {"inputs": {"topic": topic}, "voice": voice, "pace": pace, **more}

    before = evaluation("a", [row("x", 1, 1), row("x", 3, 3), row("y", 3, 1), row("old", 5, 5)])
    after = evaluation(
        "b", [row("x", 4, 4), row("y", 4, None), row("x", 1, 1, reference=True), row("new", 1, 1)]
    )
    found = to_data(compare(before, after))
    assert (found["quality"]["pairs"], found["quality"]["delta"]) == (2, 1.5)
    assert found["quality"]["criteria"]["pace"]["pairs"] == 1
    assert found["unpaired"] == {"before": ["w3"], "after": ["w3"]}
    assert found["notes"] == [
        "2 works have no partner, and are left out of the change.",
        "1 of 14 verdicts is an error, and is left out.",
    ]
    assert is_regression(compare(before, after))


def test_one_shared_input_gives_welchs_interval():
    before, after = (
        evaluation(name, [{"inputs": {"topic": "same"}, "voice": score} for score in scores])
        for name, scores in (("a", LOW), ("b", HIGH[:7]))
    )
    found = compare(before, after)
    expected = stats.ttest_ind(HIGH[:7], LOW, equal_var=False).confidence_interval()
    assert (found.quality.low, found.quality.high) == pytest.approx(tuple(expected))
    assert "Welch" in notes(found)[0]
    assert "better than a: quality changed by +1.61 over 8 and 7 works" in sentence(found)


def test_conversations_pair_without_what_made_the_reply():
    def chats(name, scores):
        made = {"system_prompt": name, "model": name, "parameters": {"seed": name}, "tool_steps": name}
        rows = [
            {"inputs": {"messages": [{"role": "user", "content": str(i)}], **made}, "voice": score}
            for i, score in enumerate(scores)
        ]
        return evaluation(name, rows, inputs=("messages", "tool_steps"))

    before, after = chats("a", LOW), chats("b", HIGH)
    assert (compare(before, after).quality.n, compare(before, after).verdict) == (8, "better")
    assert compare(before, after, ["messages", "model"]).pairing.pairs == []
    with pytest.raises(SansoError, match="Cannot pair on nothing"):
        compare(before, after, ["nothing"])


@pytest.mark.parametrize(
    ("options", "inputs", "summary"),
    [
        ({"rubric": STRICTER}, {}, "voice"),
        ({"model": "openai:/other"}, {}, "Judge model"),
        ({"parameters": {"temperature": 0}}, {}, "Parameters"),
        ({"inputs": ()}, {}, "Inputs that the judge sees"),
        ({}, {"role": "prologue"}, "role differs in 8 pairs"),
    ],
)
def test_unlike_judges_name_no_winner(options, inputs, summary):
    rows = [{"inputs": {"topic": f"t{i}", **inputs}, "voice": score} for i, score in enumerate(HIGH)]
    comparison = compare(scored("a", LOW), evaluation("b", rows, **options))
    found = to_data(comparison)
    assert (found["comparable"], found["quality"]["verdict"], found["quality"]["delta"]) == (
        False,
        "unclear",
        None,
    )
    assert found["differences"][0]["summary"] == summary
    assert is_regression(comparison)


def test_a_label_or_a_rubrics_name_is_no_difference():
    relabelled = set_value(
        set_value(RUBRIC, ("quality", "criteria", "voice", "label"), "Voice"), ("name",), "x"
    )
    assert compare(scored("a", LOW), scored("b", HIGH, rubric=relabelled)).verdict == "better"


def test_another_length_limit_is_a_labelled_experiment():
    longer = set_value(RUBRIC, ("checks", "max_characters"), 400)
    before = evaluation("a", [{"voice": score, "within_200_characters": "no"} for score in LOW])
    rows = [{"voice": score, "within_400_characters": "yes", "text": "Text.Text."} for score in HIGH]
    found = compare(before, evaluation("b", rows, longer))
    assert title(found) == "Length experiment: Better"
    assert [flip.broke for flip in found.requirements.flips] == [False] * 8
    assert notes(found)[-1].startswith("b is 100% longer")


def test_the_same_works_under_another_judge_are_never_better_writing():
    found = compare(scored("a", LOW), scored("a", HIGH, rubric=STRICTER))
    assert (title(found), found.verdict, found.quality.delta) == ("Change of judge", "unclear", 1.5)
    assert "better" not in markup.answer(found) + markup.change_table(found)


def test_layers_stay_apart():
    before = evaluation(
        "a", [{"voice": 3, "gloom": 1, "on_topic": "no" if i == 0 else "yes"} for i in range(8)]
    )
    after = evaluation(
        "b", [{"voice": 3, "gloom": 5, "on_topic": "no" if i == 1 else "yes"} for i in range(8)]
    )
    found = compare(before, after)
    assert (found.verdict, found.quality.delta, found.diagnostics["gloom", None].delta) == ("unclear", 0, 4)
    assert [(flip.pair.after[0].id, flip.broke) for flip in found.requirements.flips] == [
        ("w1", True),
        ("w0", False),
    ]
    assert sentence(found).endswith("New requirement failures: on_topic (1).")
    assert "better" not in markup.change_table(found, "diagnostic")
    assert is_regression(found)
    assert not is_regression(compare(before, replace(before, run=after.run)))


@pytest.mark.parametrize("topics", [["<img>", "y", "z"], ["<img>"], ["other"]])
def test_every_view_draws_and_keeps_text_as_text(topics):
    def side(name, given, **values):
        return evaluation(name, [{"inputs": {"topic": t}, "text": "<img>", **values} for t in given])

    before = side("<img>a", ["<img>", "y"], voice=2, pace=None, on_topic="yes")
    found = compare(before, side("<img>b", topics, voice=4, on_topic="no"))
    parts = [markup.answer, markup.change_table, markup.requirement_table]
    html = join(part(found) for part in parts) + markup.flip_cards(found, found.requirements.flips)
    html += works.as_html(works.of_pairs(found), works.plain_name)
    for pair in found.pairing.pairs:
        html += markup.pair_texts(found, pair, "voice") + markup.pair_scores(found, pair, "voice")
    drawn = [chart.to_plotly_json() for chart in charts.version_histograms(found)]
    assert "&lt;img&gt;" in html
    assert "<img>" not in html
    assert "<img>" not in str([figure["layout"] for figure in drawn])
    assert bool(found.requirements.new_failures) == (topics != ["other"])


def labelled(name, scores, topic="t", **options):
    rows = [{"inputs": {"topic": f"{topic}{i}", "arm": name}, "voice": s} for i, s in enumerate(scores)]
    return evaluation(name, rows, **options)


@pytest.mark.parametrize(
    ("topic", "summary"), [("t", "arm differs in 8 pairs"), ("u", "arm names the version")]
)
def test_a_judge_that_saw_the_versions_name_names_no_winner(topic, summary):
    seen = {"inputs": ("topic", "arm")}
    found = compare(labelled("a", LOW, **seen), labelled("b", HIGH, topic, **seen))
    assert (found.kind, [difference.summary for difference in found.differences]) == ("refused", [summary])
    assert sentence(found).endswith("The judge could tell the versions apart by: arm.")


def test_a_versions_name_that_no_judge_saw_does_not_keep_works_from_pairing():
    found = compare(labelled("a", LOW), labelled("b", HIGH))
    assert (found.fields, found.quality.n, found.verdict) == (("topic",), 8, "better")


def test_the_same_works_under_another_limit_are_no_length_experiment():
    longer = set_value(RUBRIC, ("checks", "max_characters"), 400)
    assert title(compare(scored("a", LOW), scored("a", LOW, rubric=longer))) == "Change of judge"


def test_another_text_from_the_same_trace_is_named():
    found = compare(evaluation("a", [{"voice": 1, "text": "Reply(id=1)"}]), evaluation("a", [{"voice": 4}]))
    assert [difference[:2] for difference in found.differences] == [
        ("text", "Another text was read from the trace of 1 work")
    ]


@pytest.mark.parametrize("pairs", [5, 6])
def test_too_few_pairs_get_no_plot_and_no_estimate_of_works(pairs):
    found = compare(scored("a", [3] * pairs), scored("b", [4, 2, 3, 5, 2, 3][:pairs]))
    assert len(charts.change_plots(found)) == (pairs == 6)
    assert ("A verdict takes at least 6 pairs" in sentence(found)) == (pairs == 5)
    assert ("It would take about" in sentence(found)) == (pairs == 6)


def test_the_same_works_under_each_rubric_with_their_references():
    def judged(name, voice, references, rubric):
        rows = [{"voice": voice, "pace": 3}, *[{"voice": 4, "pace": None, "reference": True}] * references]
        found = evaluation("a", rows, rubric)
        return replace(found, run=replace(found.run, name=f"a · {name}"))

    table = works.of_same_works([judged("first", 5, 0, RUBRIC), judged("second", 2, 1, STRICTER)])
    assert works.as_texts(table) == [
        ["Work", "a · first", "a · second"],
        ["w0", "4.00 / 5 (3×1, 5×1)", "2.50 / 5 (2×1, 3×1)"],
        ["◆ w1", "–", "4.00 (1 of 2) / 5 (4×1)"],
    ]


def test_the_works_needed_go_by_the_scale_that_moved():
    criteria = {
        "voice": "Has it a voice?",
        "pace": {"text": "Does it move?", "values": {"from": 1, "to": 10}},
    }
    rubric = Rubric.from_data({"quality": {"criteria": criteria}})
    moved = [4, 2, 4, 3, 2, 5, 4, 4]

    def compared(paces):
        sides = (("a", [3] * 8), ("b", paces))
        return compare(*(evaluation(n, [{"voice": 3, "pace": p} for p in ps], rubric) for n, ps in sides))

    found = compared(moved)
    needed, size = intervals.works_needed(intervals.paired(np.full(8, 3), np.array(moved)), 9)
    assert found.works_needed == needed
    assert f"about {needed} works per version to show a change of {size:.2f} on the scale" in sentence(found)
    assert "No mean moved at all" in sentence(compared([3] * 8))
    assert "A verdict takes at least 6 pairs" in sentence(compared([4, 3, 5, *[None] * 5]))


def test_each_version_of_a_pair_is_read_with_its_own_evidence():
    def side(name, retrieved):
        inputs = {"question": "When?", "retrieved": retrieved, "tier": "gold"}
        found = evaluation(name, [{"inputs": inputs, "voice": 3}], inputs=tuple(inputs))
        works = [replace(work, kinds={"retrieved": "evidence"}) for work in found.works]
        quoted = found.verdicts.assign(evidence=[(retrieved,)] * len(found.verdicts))
        return replace(found, works=works, verdicts=quoted)

    found = compare(side("a", "Old timetable"), side("b", "New timetable"))
    (pair,) = found.pairing.pairs
    old, new = markup.pair_texts(found, pair, "voice").split("<h5>b</h5>")
    assert ("<mark>Old timetable" in old, "New timetable" in old) == (True, False)
    assert ("<mark>New timetable" in new, "Old timetable" in new) == (True, False)
    inputs = markup.pair_inputs(found, pair)
    assert (inputs.count("gold"), inputs.count("timetable")) == (1, 0)
