"""Freezing a judge with the works that it was tuned on."""

from contextlib import suppress
from dataclasses import replace

from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.frozen import FrozenJudge
from sanso.domain.judge import Judge, context_of
from sanso.domain.pairing import asked_inputs
from sanso.domain.rubric import preset_names
from sanso.domain.runs import Run
from sanso.domain.works import counted, default_inputs
from sanso.store import Store
from sanso.store.evaluations import judge_of
from sanso.store.frozen import frozen_names, load_frozen, save_frozen
from sanso.store.runs import set_notes
from sanso.workflows.calibration import calibration_of
from sanso.workflows.matching import as_judged_in, find_evaluation
from sanso.workflows.models import provider_for
from sanso.workflows.works import Source, open_source

_FROZEN_LOOKED_AT = 20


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
    judge = replace(judge, identity=provider_for(judge, store).identity)
    baseline = baseline or find_evaluation(store, source, judge)
    kept = {*default_inputs(source.works), *judge.inputs}
    works = [
        replace(
            work,
            inputs={field: value for field, value in asked_inputs(work).items() if field in kept},
            corrections=context_of(work, judge.rubric),
        )
        for work in source.works
    ]
    calibration = calibration_of(store, baseline) if baseline else None
    frozen = save_frozen(store, name, judge, works, baseline.run.id if baseline else None, calibration)
    if baseline and not baseline.judge.frozen_as:
        with suppress(SansoError):  # someone else's run; the judge is frozen all the same
            set_notes(store, baseline.run.id, {"frozen": name})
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
    if name := frozen or run.notes.get("frozen"):
        return load_frozen(store, name)
    if run.kind != "evaluation" or run.notes["judge"]["origin"] != "judged":
        return None
    return pinned_judge(run)


def latest_frozen_for(store: Store, source: Source) -> FrozenJudge | None:
    """The judge that was last frozen with these works, or with another version's for the same inputs."""
    for name in frozen_names(store)[:_FROZEN_LOOKED_AT]:
        with suppress(SansoError):  # a newer Sanso's, or one that was partly deleted
            frozen = load_frozen(store, name)
            if any(map(frozen.knows, counted(source.works))):
                return frozen
    return None


def pinned_judge(run: Run) -> Judge:
    """An evaluation's judge, tied to the model that answered then."""
    return replace(judge_of(run), frozen_as="")
