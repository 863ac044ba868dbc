"""The top of Tune's left pane, where a part of the rubric is picked."""

from collections.abc import Collection

from streamlit.delta_generator import DeltaGenerator

from pages.widgets.shared import data, state, view
from pages.widgets.shared.notices import md
from pages.widgets.tune import editor
from pages.widgets.tune.tune_state import TuneState
from sanso.analysis.problems import problems
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.views.tuning.outline import glances, outline
from sanso.workflows.drafting import Start, misfits


def draw(tune: TuneState, place: DeltaGenerator, problem_place: DeltaGenerator) -> None:
    part, start = editor.chosen_part(tune.rubric), tune.draft.start()
    found, scores = misfits(tune.rubric, tune.source.works), {}
    if scored := _scored(tune, start):
        results, names = scored
        scores = {name: glance for name, glance in glances(results).items() if name in names}
        for name, said in problems(results).items():
            found[name] += said if name in names else []
    origin = _origin(start) if tune.rubric.name == start.rubric.name else ""
    with place:
        markup = outline(tune.rubric, origin, part, scores, found)
        view.html(markup, "outline", lambda choice: state.choose(edit=choice["part"]))
    if found.get(part):
        problem_place.markdown(f":small[:orange[:material/warning:] {md(' '.join(found[part]))}]")


def _scored(tune: TuneState, start: Start) -> tuple[Results, Collection[str]] | None:
    """The preview, or else the stored evaluation, with the criteria that it judged as they now read."""
    if tune.provider and tune.preview().outcomes:
        return tune.preview().results, tune.rubric.criteria
    if not (stored := data.evaluations_of(tune.source.run)):
        return None
    results = data.evaluation(stored[0].id).results
    # A notebook's instructions were rearranged to make the draft.
    judged = start.rubric if start.origin == "run" and start.name == stored[0].name else results.rubric
    shared = tune.rubric.criteria.keys() & judged.criteria.keys()
    return results, {name for name in shared if tune.rubric.reading(name) == judged.reading(name)}


def _origin(start: Start) -> str:
    if start.origin == "run":
        return _("started from the rubric of {run}", run=start.name)
    return _("started from a preset") if start.origin == "preset" else ""
