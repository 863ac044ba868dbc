import pytest

from sanso.base.errors import SansoError
from sanso.domain.results import Results
from sanso.domain.rubric import from_yaml, to_yaml
from sanso.domain.scale import ONE_TO_FIVE, YES_NO, Labels, Range
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work

MIXED = from_yaml("""
requirement: {criteria: {safe: Safe}}
quality:
  values: {from: 1, to: 10}
  criteria:
    grounded: {text: Grounded, values: {from: 0, to: 1, step: 0.1}}
    helpful: Helpful
    clear: Clear
diagnostic: {criteria: {tone: {text: Tone, values: [casual, neutral, formal]}}}
""")


def results_of(**said):
    """For one work: each criterion's repeats, where None is an error."""
    verdicts = [
        Verdict(
            "w",
            MIXED.layers[name],
            name,
            repeat,
            "error" if value is None else "ok",
            value,
            scale=MIXED.scales[name],
        )
        for name, values in said.items()
        for repeat, value in enumerate(values)
    ]
    return Results(MIXED, [Work("w", "text")], to_frame(verdicts))


@pytest.mark.parametrize(
    ("scale", "raw", "value"),
    [
        (ONE_TO_FIVE, "４", 4),
        (ONE_TO_FIVE, 4.5, None),
        (ONE_TO_FIVE, True, None),
        (Range(0, 1, 0.1), 0.1 + 0.2, 0.3),
        (Range(0, 1, 0.1), "0", 0),
        (Range(-2, 2), "-2", -2),
        (YES_NO, "PASS", "yes"),
        (YES_NO, 1, None),
        (Labels(("Casual", "Formal")), " formal", "Formal"),
        (Labels(("no", "yes")), True, "yes"),
        (Labels(("1", "3")), 3.0, "3"),
    ],
)
def test_a_value_is_read_only_if_it_is_on_the_scale(scale, raw, value):
    assert scale.read(raw) == value


def test_halves_round_up_on_any_step():
    assert [Range(0, 1, 0.1).value_near(score) for score in (0.25, 0.349, 0.35)] == [0.3, 0.3, 0.4]
    assert [Range(1, 10).shade(score) for score in (1, 5.5, 10)] == [1, 3, 5]


def test_values_survive_yaml():
    assert from_yaml(to_yaml(MIXED)).scales == {
        "safe": YES_NO,
        "grounded": Range(0, 1, 0.1),
        "helpful": Range(1, 10),
        "clear": Range(1, 10),
        "tone": Labels(("casual", "neutral", "formal"), ordered=False),
    }


@pytest.mark.parametrize(
    ("layer", "values", "cause"),
    [
        ("quality", "{from: 5, to: 1}", "`from` must be below `to`"),
        ("quality", "{from: 0, to: 1, step: 0.3}", "steps of 0.3 do not lead"),
        ("quality", "{from: 0, to: 1000000}", "at most 1,001 values"),
        ("quality", "[good, Good]", "two labels are the same"),
        ("quality", "[good]", "from 2 to 20 labels"),
        ("requirement", "{from: 1, to: 5}", "a requirement is answered yes or no"),
    ],
)
def test_bad_values_are_refused_with_the_cause(layer, values, cause):
    with pytest.raises(SansoError, match=cause):
        from_yaml(f"{layer}: {{values: {values}, criteria: {{a: A}}}}")


def test_a_mean_never_mixes_scales():
    results = results_of(grounded=[0.5], helpful=[9], clear=[6])
    assert [each.quality.loc["w", "mean"] for each in results.per_quality_scale] == [7.5, 0.5]


def test_repeats_of_a_trait_give_its_commonest_label():
    score = results_of(tone=["casual", "formal", "formal"]).grids["diagnostic"].loc["w", "tone"]
    assert MIXED.scales["tone"].text(score) == "formal"


@pytest.mark.parametrize(
    ("repeats", "outcome", "coverage"),
    [
        (["yes", "yes"], "pass", (2, 2, 0)),
        (["no", None], "fail", (2, 1, 1)),
        (["yes", None], "undecided", (2, 1, 1)),
        ([], "undecided", (1, 0, 0)),
    ],
)
def test_a_requirement_passes_only_on_all_of_its_verdicts(repeats, outcome, coverage):
    results = results_of(safe=repeats, clear=[5])
    assert (results.outcomes.loc["w", "safe"], results.coverage(["safe"])) == (outcome, coverage)


@pytest.mark.parametrize(
    ("values", "scale"), [("[0, 5, 10]", Range(0, 10, 5)), ("[3, 2, 1]", Labels(("3", "2", "1")))]
)
def test_evenly_rising_numbers_are_a_range(values, scale):
    assert from_yaml(f"quality: {{values: {values}, criteria: {{c: Good}}}}").scales["c"] == scale
