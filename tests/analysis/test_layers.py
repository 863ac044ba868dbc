import pytest

from sanso.domain import layers
from sanso.domain.results import Results
from sanso.domain.rubric import preset
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work

RUBRIC = preset("first-episode-en")


def quality_row(*repeats):
    verdicts = [
        Verdict("w", "quality", name, repeat, "ok" if score else "error", score)
        for repeat, scores in enumerate(repeats)
        for name, score in zip(RUBRIC.names("quality"), scores, strict=False)
    ]
    return Results(RUBRIC, [Work("w", "")], to_frame(verdicts)).quality.loc["w"]


@pytest.mark.parametrize(
    ("repeats", "mean", "distribution"),
    [
        ([[2] + [3] * 7], "2.88", "2×1, 3×7"),
        ([[3] * 2 + [4] * 6], "3.75", "3×2, 4×6"),
        ([[3] + [4] * 7], "3.88", "3×1, 4×7"),
        ([[3] * 7 + [4]], "3.13", "3×7, 4×1"),
        ([[None] + [4] * 7], "4.00 (7 of 8)", "4×7"),
        ([[None] * 8], "–", ""),
        ([[]], "–", ""),
        ([[2] * 8, [4] * 7 + [None]], "2.88", "2×1, 3×7"),
    ],
)
def test_a_works_row(repeats, mean, distribution):
    row = quality_row(*repeats)
    assert (layers.mean_text(row), layers.distribution_text(row)) == (mean, distribution)
