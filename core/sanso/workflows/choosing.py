"""Choose: judges against people and against their cost, and trying another model on the rated works."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sanso.analysis.agreement import agreements
from sanso.analysis.choosing import Choice, Contender
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.links import targets
from sanso.domain.ratings import tuned_on
from sanso.domain.results import Results
from sanso.domain.usage import Usage
from sanso.llm.prices import Price, price_of
from sanso.llm.providers import Provider
from sanso.store import Store, gateway
from sanso.store.drafts import recall, remember
from sanso.workflows.annotations import Annotations
from sanso.workflows.cases import MOST_TESTED, measured_works
from sanso.workflows.models import provider_for
from sanso.workflows.preview import Preview, judging_only


class Trial:
    """An evaluation's judge with another model, on the rated works and criteria. It writes nothing."""

    def __init__(self, evaluation: Evaluation, annotations: Annotations, provider: Provider) -> None:
        if evaluation.origin == "notebook":
            raise SansoError(
                _("Trying a model needs the rubric's wording. Evaluate this run with Sanso first.")
            )
        self.evaluation, self.annotations, self.provider = evaluation, annotations, provider
        placed, known = annotations.placed(evaluation.rubric), targets(evaluation.rubric)
        judge = replace(evaluation.judge, model=provider.model, identity=None, frozen_as="")
        self.preview = Preview(
            judging_only(judge, {column for name in placed.ratings for column in known[name].columns}),
            measured_works(evaluation.works, placed.works, MOST_TESTED),
            provider,
            evaluation.repeats,
        )

    @property
    def contender(self) -> Contender:
        """From the verdicts that are in. Unrated criteria are taken to cost as much as the rated ones."""
        results, evaluation = self.preview.results, self.evaluation
        return Contender(
            label=_("{model}, tried on the rated works", model=self.provider.model),
            model=self.provider.model,
            run_id=None,
            rubric=evaluation.rubric,
            criteria=agreements(results, self.annotations.placed(evaluation.rubric)),
            tuned_on=tuned_on(evaluation.rubric, evaluation.works),
            cost_per_1000=_cost_per_1000(
                results, evaluation.results, price_of(self.provider, evaluation.judge.parameters)
            ),
        )


def choice_among(
    evaluations: Sequence[Evaluation], annotations: Annotations, trials: Sequence[Trial] = ()
) -> Choice:
    """`annotations` are those of the first evaluation's works."""
    keys = set(evaluations[0].results.counted)
    for other in evaluations[1:]:
        if keys.isdisjoint(other.results.counted):
            raise SansoError(
                _(
                    "{first} and {other} judged different works. Judge one run with both judges.",
                    first=evaluations[0].run.name,
                    other=other.run.name,
                )
            )
    stored = [_contender(evaluation, annotations) for evaluation in evaluations]
    return Choice([*stored, *(trial.contender for trial in trials)])


def models_at_hand(store: Store, chosen: str | None) -> list[str]:
    """Those that can be offered without typing a name."""
    endpoints = [f"gateway:/{name}" for name in gateway.endpoints(store)]
    return list(dict.fromkeys([chosen, *endpoints] if chosen else endpoints))


def tried_models(evaluation_id: str) -> list[str]:
    """Their verdicts are in the cache, so their names are all that has to be kept."""
    return list(recall(f"tried {evaluation_id}", []))


def remember_tried(evaluation_id: str, model: str) -> None:
    remember(f"tried {evaluation_id}", list(dict.fromkeys([*tried_models(evaluation_id), model])))


def _contender(evaluation: Evaluation, annotations: Annotations) -> Contender:
    price = None
    if evaluation.origin == "judged":
        with suppress(
            SansoError
        ):  # the model that answered then is out of reach, and its figures still stand
            price = price_of(provider_for(evaluation.judge, annotations.store), evaluation.judge.parameters)
    return Contender(
        label=evaluation.run.name,
        model=evaluation.judge.model,
        run_id=evaluation.run.id,
        rubric=evaluation.rubric,
        criteria=agreements(evaluation.results, annotations.placed(evaluation.rubric)),
        tuned_on=tuned_on(evaluation.rubric, evaluation.works),
        cost_per_1000=_cost_per_1000(evaluation.results, evaluation.results, price),
    )


def _cost_per_1000(measured: Results, whole: Results, price: Price | None) -> float | None:
    """The mean cost of the `measured` calls, times the calls that a work of `whole` takes."""
    verdicts = measured.verdicts
    usages = [
        usage for usage in verdicts.loc[verdicts["work"].isin(measured.counted), "usage"] if usage != Usage()
    ]
    if not (price and usages):
        return None
    calls = whole.coverage(whole.rubric.criteria).asked / len(whole.counted)
    return 1000 * calls * price.of(sum(usages, Usage())) / len(usages)
