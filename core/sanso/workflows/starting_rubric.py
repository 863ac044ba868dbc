"""What a new draft starts from."""

from collections.abc import Sequence
from contextlib import suppress

from sanso.base.errors import SansoError
from sanso.domain.rubric import preset, preset_names
from sanso.domain.rubric.edits import set_value
from sanso.domain.runs import Run
from sanso.domain.works import input_fields, is_japanese, is_transcript, loose
from sanso.store import Store
from sanso.store.drafts import Start
from sanso.store.evaluations import judge_of
from sanso.workflows.notebooks import read_notebook, rubric_from
from sanso.workflows.works import Source

_LOOKED_AT = 50
_STORY_INPUTS = {"protagonist", "episode_role", "episode_intent", "episode_goal", "future_plot"}


def starting_rubric(store: Store, source: Source, runs: Sequence[Run]) -> Start:
    """Whatever last judged the run, or else its experiment. Failing that, a preset if one fits.

    `runs` are the experiment's, newest first.
    """
    judged = [run for run in runs if run.is_evaluation and not (run.incomplete or run.is_sample)]
    own = [run for run in judged if source.run.id in (run.id, run.source_id)]
    others = [run for run in judged if run not in own]
    # Reading a notebook's run takes all of its traces, so of the other runs only the latest is tried.
    for run in own + [run for run in others if run.kind or run is others[0]]:
        with suppress(SansoError):  # a newer Sanso's rubric, or a notebook with only code scorers
            if run.kind:
                return Start(judge_of(run).rubric, "run", run.name)
            notebook = read_notebook(store, run)
            if not notebook.unplaced:
                return Start(rubric_from(notebook), "run", run.name)
            if run in own:
                return Start(preset("blank"), "unplaced", run.name)
    language = "ja" if any(is_japanese(work.text) for work in source.works[:_LOOKED_AT]) else "en"
    if (name := f"{_kind_of_works(source)}-{language}") in preset_names():
        return Start(preset(name), "preset", name)
    return Start(set_value(preset("blank"), ("language",), language), "blank")


def _kind_of_works(source: Source) -> str | None:
    works = source.works[:_LOOKED_AT]
    fields = set(map(loose, input_fields(works)))
    if fields & _STORY_INPUTS:
        return "first-episode"
    if "retrieved" in fields:
        return "rag"
    # A notebook's `predict_fn` sends any task as one message, so there it takes more to tell.
    least = 2 if source.run.is_evaluation else 1
    inputs = (value for work in works for value in work.inputs.values())
    return "support" if any(is_transcript(value) and len(value) >= least for value in inputs) else None
