from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.verdicts import Verdict, to_frame
from sanso.store.evaluations import _graded_means
from tests.support.calls import seeded
from tests.support.works import make_works

RUBRIC = Rubric.from_data(
    {"quality": {"criteria": {"q0": "?", "q1": "?"}}, "diagnostic": {"criteria": {"d0": "?", "d1": "?"}}}
)
WORKS = make_works(3)


def verdicts_in(layer):
    place = st.tuples(
        st.sampled_from([w.key for w in WORKS]), st.sampled_from(RUBRIC.names(layer)), st.integers(0, 1)
    )
    return st.dictionaries(place, st.none() | st.integers(1, 5), min_size=1).map(
        lambda values: [
            Verdict(work, layer, name, repeat, "ok" if value else "error", value)
            for (work, name, repeat), value in values.items()
        ]
    )


@settings(seeded, max_examples=60)
@given(verdicts_in("quality"), verdicts_in("diagnostic"))
def test_no_diagnostic_can_move_a_quality_figure(quality, diagnostics):
    alone, mixed = (Results(RUBRIC, WORKS, to_frame(said)) for said in (quality, diagnostics + quality))
    assert_frame_equal(mixed.grids["quality"], alone.grids["quality"])
    assert_frame_equal(mixed.quality, alone.quality)
    assert mixed.quality["scored"].sum() == len({(v.work, v.criterion) for v in quality if v.value})
    assert list(_graded_means(diagnostics + quality)) == list(_graded_means(quality))  # MLflow's metrics
