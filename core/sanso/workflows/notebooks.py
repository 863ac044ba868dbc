"""Taking a judge to a notebook, and bringing one in."""

import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from cachetools import TTLCache, cached

from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.base.i18n import _, speaking
from sanso.domain.evaluation import Evaluation
from sanso.domain.frozen import FrozenJudge, judge_in
from sanso.domain.judge import Judge
from sanso.domain.rubric import LAYERS, Rubric, preset
from sanso.domain.runs import Run
from sanso.domain.scale import YES_NO
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work, default_inputs, is_japanese
from sanso.judging.plan import Plan, run_checks, skipped
from sanso.llm.batch import Batch
from sanso.llm.providers import Provider
from sanso.store import Store
from sanso.store.notebook import IGNORED, read_notebook_evaluation
from sanso.store.scorers import make_scorer
from sanso.workflows.models import provider_for

_SECONDS_BETWEEN_CHECKS = 5
_LINE_END, _SENTENCE_END = re.compile(r"\n"), re.compile(r"[.!?]\s|[。！？]")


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
            work = replace(work, corrections={**work.corrections, **chosen.context_for(work)})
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
        make_scorer(name, judge.model, f"{rubric.criteria[name].text}\n\n{mark}", partial(verdict, name))
        if name in rubric.criteria
        else make_scorer(name, None, "", partial(verdict, name))
        for name in rubric.layers
    ]


def read_notebook(store: Store, run: Run, layers: Mapping[str, str] | None = None) -> Evaluation:
    """A notebook's run, where criteria that only ever say Yes or No are taken to be requirements."""
    if run.kind or not run.is_evaluation:
        raise SansoError(_("The run {name} was not judged with mlflow.genai.evaluate.", name=run.name))
    if unknown := [layer for layer in (layers or {}).values() if layer not in (*LAYERS, IGNORED)]:
        raise SansoError(_("{name} is not a layer.", name=unknown[0]))
    found = read_notebook_evaluation(store, run, layers)
    said = found.verdicts.dropna(subset="value").groupby("criterion")["value"].agg(list)
    yes_no = [n for n in found.unplaced if n in said and all(YES_NO.read(v) for v in said[n])]
    if not yes_no:
        return found
    return read_notebook_evaluation(store, run, {**(layers or {}), **dict.fromkeys(yes_no, "requirement")})


def rubric_from(notebook: Evaluation) -> Rubric:
    """A layer's common opening becomes its scale, and the rest of each instruction stays as it is."""
    if notebook.unplaced:
        raise SansoError(
            _("Choose a layer for each of these first: {names}.", names=", ".join(notebook.unplaced))
        )
    read = notebook.rubric
    # A code scorer stores no instructions, so there is nothing to ask a model.
    instructions = {name: c.text for name, c in read.criteria.items() if c.text != name}
    if not instructions:
        raise SansoError(_("The run {name} holds no judge's instructions.", name=notebook.run.name))
    language = "ja" if any(map(is_japanese, instructions.values())) else "en"
    method = preset(f"first-episode-{language}")
    data: dict[str, Any] = {
        "name": re.sub(r"[^A-Za-z0-9_.-]+", "-", read.name).strip("-") or "notebook",
        "language": language,
        "checks": read.checks.model_dump(),
        "context": {
            name: field.model_dump()
            for name, field in method.context.items()
            if any(work.input(name) for work in notebook.works)
        },
    }
    for layer in LAYERS:
        texts = {name: text for name, text in instructions.items() if read.layers[name] == layer}
        opening = common_opening(list(texts.values()))
        data[layer] = {"scale": opening, "criteria": {n: text[len(opening) :] for n, text in texts.items()}}
    return Rubric.from_data(data)


def common_opening(texts: Sequence[str]) -> str:
    """The whole lines that all texts begin with, or else the whole sentences. Each keeps something."""
    columns = zip(*(text.rstrip()[:-1] for text in texts), strict=False) if len(texts) > 1 else ()
    shared = "".join(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
    for boundary in _LINE_END, _SENTENCE_END:
        if ends := [match.end() for match in boundary.finditer(shared)]:
            return shared[: ends[-1]]
    return ""
