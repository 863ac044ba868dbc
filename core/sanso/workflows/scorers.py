"""Taking a judge to a notebook."""

import threading
from dataclasses import replace
from functools import partial
from typing import Any

from cachetools import TTLCache, cached

from sanso.base.digests import digest
from sanso.base.i18n import speaking
from sanso.domain.frozen import FrozenJudge, judge_in
from sanso.domain.judge import Judge
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work, default_inputs
from sanso.judging.plan import Plan, run_checks, skipped
from sanso.llm.batch import Batch
from sanso.llm.providers import Provider
from sanso.store import Store
from sanso.store.scorers import make_scorer
from sanso.workflows.models import provider_for

_SECONDS_BETWEEN_CHECKS = 5


def scorers_for(store: Store, chosen: Judge | FrozenJudge, usual_inputs: bool = False) -> list[Any]:
    """One per criterion and code check. With `usual_inputs` the judge sees each row's default inputs."""
    judge = judge_in(chosen)
    rubric = judge.rubric

    # A scorer can live for days, and an endpoint can be repointed meanwhile.
    @cached(TTLCache(1, _SECONDS_BETWEEN_CHECKS), condition=threading.Condition())
    def provider() -> Provider:
        return provider_for(judge, store)

    def verdict(name: str, work: Work) -> Verdict:
        if isinstance(chosen, FrozenJudge):
            work = chosen.view_of(work)
        with speaking(rubric.language):
            for known in *run_checks(rubric, work), *skipped(rubric, work):
                if known.criterion == name:
                    return known
        seeing = replace(judge, inputs=default_inputs([work])) if usual_inputs else judge
        model = provider()
        call = next(c for c in Plan(seeing, [work], model.identity).calls[work.key] if c.criterion == name)
        return call.verdict(Batch.of(model, [call.request]).run(urgent=False).outcomes[call.key])

    provider()
    # The scale, the task and the parameters are part of a judge too. A digest lets a comparison see that.
    mark = f"(Sanso judge {digest(rubric.digest, dict(judge.parameters))[:12]})"
    return [
        make_scorer(
            store, name, judge.model, f"{rubric.criteria[name].text}\n\n{mark}", partial(verdict, name)
        )
        if name in rubric.criteria
        else make_scorer(store, name, None, "", partial(verdict, name))
        for name in rubric.layers
    ]
