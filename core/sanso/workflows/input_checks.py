"""Refusing, before anything is paid, to judge on inputs that are missing or too large."""

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.works import EVIDENCE, input_fields, loose
from sanso.judging.plan import Plan
from sanso.llm.catalogue import exceeded_window
from sanso.llm.providers import Provider


def require_judgeable(plan: Plan, provider: Provider) -> None:
    _require_named_inputs(plan)
    _require_evidence_to_fit(plan, provider)


def _require_named_inputs(plan: Plan) -> None:
    """A mistyped name would be judged without what it stands for. Evidence is only there when it was used."""
    rubric, known = plan.judge.rubric, input_fields(plan.works)
    allowed = set(map(loose, [*known, *rubric.context, *EVIDENCE]))
    for criterion in {call.criterion: None for calls in plan.calls.values() for call in calls}:
        if unknown := [
            name for name in rubric.criteria[criterion].inputs or () if loose(name) not in allowed
        ]:
            raise SansoError(
                _(
                    "The criterion {criterion} names the input {name}, which no work has. "
                    "They have: {known}.",
                    criterion=rubric.label(criterion),
                    name=unknown[0],
                    known=", ".join(known) or _("none"),
                )
            )


def _require_evidence_to_fit(plan: Plan, provider: Provider) -> None:
    for work in (work for work in plan.works if plan.calls[work.key] and work.inputs.keys() & EVIDENCE):
        call = max(plan.calls[work.key], key=lambda call: call.request.tokens)
        window = exceeded_window(provider, call.request)
        seen = plan.judge.visible_inputs(work, call.criterion) if window else {}
        if evidence := [name for name in seen if work.is_evidence(name)]:
            raise SansoError(
                _(
                    "With its evidence, the prompt for {work} has about {tokens:,} tokens, and {model} reads "
                    "{window:,}. Nothing is shortened. Leave {name} out of the `inputs` of {criterion} or of "
                    "the run, or choose a larger model.",
                    work=work.label,
                    tokens=call.request.tokens,
                    model=provider.model,
                    window=window,
                    name=max(evidence, key=lambda name: len(seen[name])),
                    criterion=plan.judge.rubric.label(call.criterion),
                )
            )
