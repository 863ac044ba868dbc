"""Agreement statistics against published examples, and how ratings meet scores."""

import numpy as np
import pytest

from sanso.analysis import agreement_statistics as statistics
from sanso.analysis.agreement import agreements, disagreements
from sanso.domain.links import EVERY_REQUIREMENT, fitting, place
from sanso.domain.ratings import Rating, held_out, rating_order, wording_of
from sanso.domain.results import Results
from sanso.domain.rubric import edits
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work
from sanso.views.agreement import text
from sanso.views.agreement.charts import confusion_plot
from tests.support.rated import RUBRIC, agreement

# Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four raters, twelve units.
UNITS = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]


@pytest.mark.parametrize(("level", "alpha"), [("nominal", 0.743), ("ordinal", 0.815)])
def test_alpha_matches_krippendorffs_example(level, alpha):
    units = [list(map(int, unit)) for unit in UNITS]
    assert statistics.rater_alpha(units, level).value == pytest.approx(alpha, abs=5e-4)


@pytest.mark.parametrize(
    ("first", "second", "points", "expected"),
    [
        ("1231223", "1231232", 3, 0.75),  # Ben Hamner's Metrics
        # R's irr data `anxiety`, raters 2 and 3. irr drops the unused 5 and gets 0.252.
        ("36462424332333221334", "21443216111233113322", 6, 0.229798),
    ],
)
def test_kappa_is_weighted_on_the_whole_scale(first, second, points, expected):
    sides = (np.array(list(map(int, side))) for side in (first, second))
    assert statistics.kappa(*sides, range(1, points + 1)).value == pytest.approx(expected, abs=1e-6)


def test_intervals_cover_the_true_value_about_95_times_in_100():
    random = np.random.default_rng(1)

    def draw(n):
        quality = random.normal(3, 0.9, n)
        return [np.clip(np.round(quality + random.normal(0, 0.7, n)), 1, 5).astype(int) for _side in "ab"]

    for measure in (
        lambda *sides: statistics.kappa(*sides, range(1, 6)),
        lambda *sides: statistics.rank_correlation(*sides, "kendall"),
    ):
        truth = measure(*draw(50_000)).value
        found = [measure(*draw(60)) for _try in range(200)]
        assert 0.9 < np.mean([s.low < truth < s.high for s in found]) < 0.99


def test_figures_are_over_works_and_leave_out_errors_and_references():
    found = agreement("clear", [5, 3, 2, 1, None, 5], [[3, 3], [2, 3], [2], [2, 2], [4], [1]], references=[5])
    data = found.to_data()
    assert (data["n"], data["exact"], data["within_one"], data["bias"]) == (4, 0.5, 0.75, 0.375)
    assert data["kendall"] == pytest.approx(5 / 30**0.5)
    assert [pair.work for pair in disagreements([found])] == ["w0", "w3", "w1"]


def test_false_passes_and_false_fails_are_apart():
    judge, people = ["yes", "yes", "yes", "no", "no"], [["no"], ["no", False], [True], ["yes"], ["no"]]
    found = agreement("safe", judge, people)
    assert (found.false_passes, found.false_fails) == ((2, 3), (1, 2))


def test_split_raters_are_a_tie_which_counts_only_against_their_own_agreement():
    found = agreement(
        "safe", ["yes", "yes", "no", None], [["no", "yes"], ["yes", "yes"], ["no", "no"], ["no"]]
    )
    data = found.to_data()
    assert (data["n"], data["ties"], data["undecided"], data["exact"]) == (2, 1, 1, 1)
    assert (found.false_passes, disagreements([found])) == ((0, 1), [])
    assert data["rater_alpha"] == pytest.approx(4 / 9)
    assert text.caveats({"criteria": {"safe": data}}, str)[:2] == [
        "safe: 1 rated work has no verdict, and is left out.",
        "safe: the raters are tied on 1 work, which is left out.",
    ]


def test_no_verdict_is_no_data_and_not_agreement():
    assert text.no_disagreement([agreement("clear", [None], [[4]])]).startswith("No data")
    assert "the 1 work compared" in text.no_disagreement([agreement("clear", [4], [[4]])])


def test_a_range_is_read_in_its_own_steps():
    found = agreement("share", [0.1, 0.5, 0.9, 1], [[0.1], [0.4], [0.5], [1]])
    data = found.to_data()
    assert (data["exact"], data["within_one"], data["bias"]) == (0.5, 0.75, pytest.approx(0.125))
    assert [pair.work for pair in disagreements([found])] == ["w2", "w1"]
    assert confusion_plot(found).data[0].z[5][9] == 1


def test_ordered_labels_have_distances_and_others_have_none():
    graded = agreement("grade", ["poor", "fair", "good"], [["fair"], ["fair"], ["good"]]).to_data()
    assert (graded["within_one"], graded["bias"]) == (1, pytest.approx(-1 / 3))
    people = [["casual"], ["formal", "formal", "casual"], ["neutral"], ["casual", "formal"]]
    tone = agreement("tone", ["casual", "formal", "formal", "neutral"], people).to_data()
    assert (tone["n"], tone["ties"], tone["kappa"]) == (3, 1, pytest.approx(0.5))
    assert (tone["bias"], tone["undefined"]["kendall"]) == (None, "These labels have no order.")


def test_thumbs_can_be_linked_to_every_requirement_and_stars_cannot():
    rubric = edits.add_criterion(RUBRIC, "requirement", "true", "Is it true?")
    said = {"w0": ("yes", "yes"), "w1": ("yes", "no"), "w2": (None, "no"), "w3": (None, "yes")}
    verdicts = [
        Verdict(key, "requirement", name, 0, "ok" if value else "error", value)
        for key, values in said.items()
        for name, value in zip(("safe", "true"), values, strict=True)
    ]
    ratings = [
        Rating(key, "u", "thumbs", value) for key, value in zip(said, ("👍", 1, -1, True), strict=True)
    ]
    ratings += [Rating("w0", "u", "stars", 1), Rating("w1", "u", "stars", 5)]
    placed = place(ratings, rubric, {"thumbs": EVERY_REQUIREMENT, "stars": "safe"})
    results = Results(rubric, [Work(key, key) for key in said], to_frame(verdicts))
    (found,) = agreements(results, placed).values()
    assert (found.false_passes, found.false_fails, found.undecided) == ((0, 1), (1, 2), 1)
    assert placed.unused == {"stars": 2}
    assert [target.name for target in fitting(rubric, [1, 5])] == ["clear"]


@pytest.mark.parametrize(
    ("judge", "people", "name", "reason"),
    [
        ([3], [[4]], "kendall", "It takes at least two works."),
        ([3, 3], [[2], [4]], "spearman", "The judge gave every work the same score."),
        ([2, 3], [[4], [4]], "kendall", "The raters gave every work the same score."),
        ([3, 3], [[3], [3]], "kappa", "The judge and the raters gave every work the same score."),
        ([2, 3], [[2], [4]], "rater_alpha", "No work has two raters yet."),
        ([2, 3], [[4, 4], [4, 4]], "rater_alpha", "The raters gave every work the same score."),
        ([None], [[4]], "exact", "No work has both scores."),
    ],
)
def test_an_undefined_statistic_says_why(judge, people, name, reason):
    data = agreement("clear", judge, people).to_data()
    assert (data[name], data["undefined"][name]) == (None, reason)


def test_ratings_survive_a_rename_in_both_directions_and_the_latest_wins():
    renamed = edits.rename_criterion(RUBRIC, "clear", "lucid")
    ratings = [
        Rating("w", "ann", "lucid", "4", formerly=("clear",), time=2),
        Rating("w", "Ann", "clear", 1, time=1),
        Rating("w", "bo", "clear", 9),
        Rating("w", "bo", "thumbs", True),
    ]
    for rubric, name in (RUBRIC, "clear"), (renamed, "lucid"):
        placed = place(ratings, rubric)
        assert [rating.value for rating in placed.ratings[name]["w"]] == [4]
        assert placed.unused == {"clear": 1, "thumbs": 1}
    assert wording_of(renamed, "lucid") == wording_of(RUBRIC, "clear")


def test_the_order_and_the_held_out_works_are_stable():
    works = [Work(f"w{i}", f"text {i}") for i in range(200)]
    keys = [work.key for work in works]
    assert rating_order(works) == rating_order(reversed(works)) != works
    assert not held_out(works, keys[:19])
    assert held_out(works, keys[:20]) == held_out(works, keys) & set(keys[:20]) != set()
    assert 45 < len(held_out(works, keys)) < 75
