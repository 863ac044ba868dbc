"""Freezing a judge with the works that it was tuned on."""

from contextlib import suppress
from dataclasses import replace

from .. import settings
from ..errors import SansoError
from ..evaluation import Evaluation
from ..frozen import FrozenJudge
from ..i18n import _
from ..judge.model import Judge, context_of
from ..judge.providers import provider_for
from ..rubric import preset_names
from ..store import Store
from ..store.evaluations import judge_of
from ..store.frozen import FROZEN_TAG, load_frozen, mark_baseline, save_frozen
from ..store.runs import Run
from ..works import default_inputs
from .alike import as_judged_in, find_evaluation
from .calibration import calibration_of
from .works import Source, open_source


def freeze(
    store: Store, source: Source, judge: Judge, name: str, baseline: Evaluation | None = None
) -> FrozenJudge:
    """It calls no model. The baseline defaults to this judge's newest evaluation of these works."""
    settings.require_writable()
    source.require_works()
    if not judge.rubric.layers:
        raise SansoError(_("The rubric has no criteria. Add one first."))
    if name in preset_names() or name.endswith((".yaml", ".yml")):
        raise SansoError(_("{name} would be taken for a preset or a file. Choose another name.", name=name))
    judge = replace(judge, answerer=provider_for(judge, store).answerer)
    baseline = baseline or find_evaluation(store, source, judge)
    kept = {*default_inputs(source.works), *judge.inputs}
    works = [
        replace(
            work,
            inputs={field: value for field, value in work.inputs.items() if field in kept},
            corrections=context_of(work, judge.rubric),
        )
        for work in source.works
    ]
    calibration = calibration_of(store, baseline) if baseline else None
    frozen = save_frozen(store, name, judge, works, baseline.run.id if baseline else None, calibration)
    if baseline and not baseline.judge.frozen_as:
        with suppress(SansoError):  # someone else's run; the judge is frozen all the same
            mark_baseline(store, baseline.run.id, name)
    return frozen


def freeze_evaluation(store: Store, evaluation: Evaluation, name: str) -> FrozenJudge:
    """The judge that made an evaluation, with the context values that it was given."""
    if evaluation.origin != "judged":
        raise SansoError(
            _("Sanso cannot call the judge of {name}. Name a rubric and a model.", name=evaluation.run.name)
        )
    source = as_judged_in(open_source(store, evaluation.run), evaluation)
    return freeze(store, source, pinned_judge(evaluation.run), name, evaluation)


def judge_to_repeat(store: Store, run: Run, frozen: str | None = None) -> Judge | FrozenJudge | None:
    """The frozen judge that is named, or else the judge of the run if Sanso made it and can call it."""
    if name := frozen or run.tags.get(FROZEN_TAG):
        return load_frozen(store, name)
    if run.kind != "evaluation" or run.note("judge")["origin"] != "judged":
        return None
    return pinned_judge(run)


def pinned_judge(run: Run) -> Judge:
    """An evaluation's judge, tied to the model that answered then."""
    return replace(judge_of(run), answerer=run.note("judge")["answerer"], frozen_as="")
