"""Closing the loop: generate with an edited prompt, and judge both versions alike."""

import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sanso.base import settings
from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.frozen import FrozenJudge, judge_in
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.domain.prompts import Template, Version
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import set_value
from sanso.domain.runs import Run
from sanso.domain.works import Work, as_text, counted
from sanso.judging.plan import Plan
from sanso.llm.batch import Estimate, estimate
from sanso.llm.budget import current_budget
from sanso.llm.prices import price_of
from sanso.llm.request import estimate_tokens
from sanso.store import Store, drafts
from sanso.store.connection import NotFound
from sanso.store.runs import get_run
from sanso.views.comparison.notes import no_text
from sanso.workflows.evaluation import require_repeats
from sanso.workflows.generation import prompts
from sanso.workflows.generation.baseline import Baseline
from sanso.workflows.generation.messages import messages_for
from sanso.workflows.generation.recipe import Recipe
from sanso.workflows.generation.writing import write_version
from sanso.workflows.input_checks import require_judgeable
from sanso.workflows.matching import judge_all, match_versions
from sanso.workflows.models import Provider, provider_for
from sanso.workflows.works import Source, open_source


@dataclass(frozen=True, eq=False)
class Generation:
    """A new version to write and to judge beside a baseline."""

    baseline: Baseline
    template: Template
    recipe: Recipe
    judge: Judge | FrozenJudge | None = None
    added: Sequence[Work] = ()
    """More inputs, which both versions get."""
    both: bool = False
    """Generate the old version afresh, also where that is not needed."""
    max_characters: int | None = None
    """The new version's length limit. The old one keeps the judge's."""
    repeats: int = 1

    @property
    def afresh(self) -> bool:
        return self.both or self.baseline.needs_regenerating(self.recipe)

    @property
    def briefs(self) -> tuple[list[Work], list[Work]]:
        """What the old prompt is to write, and what the new one is."""
        every = [*self.baseline.briefs, *self.added]
        return every if self.afresh else list(self.added), every

    @property
    def old_limit(self) -> int | None:
        return judge_in(self.judge).rubric.checks.max_characters if self.judge else None

    @property
    def new_limit(self) -> int | None:
        """None unless this is a length experiment."""
        return None if self.max_characters == self.old_limit else self.max_characters

    @property
    def keeps_prompt(self) -> bool:
        return self.baseline.prompt is not None and self.template == self.baseline.prompt.template

    def with_limit_stated(self) -> "Generation":
        """If only the length limit was changed, the prompt is made to say so."""
        if not (self.new_limit and self.keeps_prompt):
            return self
        stated = prompts.with_limit(self.template, self.old_limit, self.new_limit, self.baseline.briefs)
        return replace(self, template=stated)

    @property
    def warnings(self) -> list[str]:
        """Why it may not be worth paying for."""
        found = []
        if self.keeps_prompt:
            found.append(
                _("The prompt is unchanged, so this compares it with itself and measures only chance.")
            )
        limits = self.old_limit, self.new_limit
        stated = prompts.stated_limit(self.template, limits, self.baseline.briefs)
        if self.new_limit and stated and stated != self.new_limit:
            found.append(_("The prompt still asks for {limit:,} characters.", limit=stated))
        return found


@dataclass(frozen=True)
class Generated:
    prompt: str
    runs: tuple[str, str]
    """The runs that hold the works of the old prompt and of the new one."""
    evaluations: list[str]
    """Theirs, if there was a judge."""
    failures: list[tuple[str, str]]
    """The label of each input that got no text, and why."""
    adjustments: list[str]
    shortfalls: list[str]
    """For each version with `failures`, how many there are and why."""
    drafted: list[dict[str, Any]]
    """The added inputs that a model wrote."""


def writer_for(store: Store, recipe: Recipe) -> Provider:
    if not recipe.model:
        raise SansoError(_("The run does not say which model wrote it. Name the model to generate with."))
    return provider_for(Judge(Rubric(), recipe.model, (), recipe.parameters), store)


def check_ready(store: Store, generation: Generation) -> None:
    """Everything that can be refused before a version is saved or a call is paid for."""
    settings.require_writable()
    require_repeats(generation.repeats)
    writer_for(store, generation.recipe)
    prompts.require_text(generation.template)
    if generation.max_characters is not None and not (generation.judge and generation.max_characters > 0):
        raise SansoError(
            _("Another length limit takes a number above 0, and a judge to hold the texts to it.")
        )
    if generation.judge:
        judging = provider_for(judge := judge_in(generation.judge), store)
        require_judgeable(Plan(judge, generation.baseline.source.works, judging.identity), judging)
        current_budget().require_enforceable(price_of(judging), judging.model)
    old, new = generation.briefs
    for brief in new:
        messages_for(generation.template, brief)
    for brief in old:
        messages_for(generation.baseline.require_prompt().template, brief)


def estimates(generation: Generation, judge: Judge) -> tuple[Estimate, Estimate]:
    """The most that writing, and then judging, would take if texts grow only as their limit does."""
    baseline, (old, new) = generation.baseline, generation.briefs
    own, growth = len(baseline.briefs), 1.0
    if generation.new_limit and generation.old_limit:
        growth = generation.new_limit / generation.old_limit
    sent = sum(
        estimate_tokens(as_text(generation.template) + as_text(dict(b.inputs))) for b in baseline.briefs
    )
    written = sum(estimate_tokens(brief.text) for brief in baseline.briefs)
    writing = Estimate(own, 0, sent, written).times((len(old) + len(new)) / own)
    once = estimate(Plan(judge, baseline.source.works, ModelIdentity("")).requests, {})
    judging = once.times(2 * len(new) * generation.repeats / own)
    longer = written / own * (growth - 1)  # the tokens that one new text gains
    return (
        writing._replace(output_tokens=round(writing.output_tokens + longer * len(new))),
        judging._replace(input_tokens=round(judging.input_tokens + max(longer, 0) * judging.calls / 2)),
    )


def generate(store: Store, generation: Generation, prompt: Version, progress: Progress) -> Generated:
    """`prompt` is the generation's template as it was saved, after `check_ready`."""
    baseline, recipe = generation.baseline, generation.recipe
    source = baseline.source
    # Each attempt numbers its requests anew, so the cache never passes an old text off as a new one.
    # Until all of it is judged, however it stops, the same request takes up what it has already paid for.
    attempt = f"generating {store.name} " + digest(
        source.run.id,
        [str(baseline.prompt), str(prompt), repr(recipe), str(writer_for(store, recipe).identity)],
        [generation.afresh, [dict(brief.inputs) for brief in generation.added]],
    )
    made: dict[str, Any] = drafts.recall(attempt) or {"draws": [secrets.randbits(62) for _side in "ab"]}
    drafts.remember(attempt, made)

    def written(side: int, version: Version, kept: Sequence[Work]) -> Source:
        run = _still_there(store, made[str(side)]["run"]) if str(side) in made else None
        if run is None:
            briefs, draw = generation.briefs[side], made["draws"][side]
            run, failed = write_version(store, source.run, version, recipe, briefs, draw, progress, kept)
            made[str(side)] = {"run": run.id, "failures": failed}
            drafts.remember(attempt, made)
        if failed := made[str(side)]["failures"]:
            failures.extend((label, cause) for label, cause in failed)
            shortfalls.append(
                _shortfall(version, [cause for _label, cause in failed], run.size + len(failed))
            )
        return open_source(store, run)

    failures: list[tuple[str, str]] = []
    shortfalls: list[str] = []
    old = source
    if generation.briefs[0]:
        old = written(0, baseline.require_prompt(), [] if generation.afresh else counted(source.works))
    new = written(1, prompt, [])
    try:
        evaluations, adjustments = _judged(store, generation, [old, new], progress)
    except SansoError as error:
        raise SansoError(
            _("{cause} The generated works are saved as the run {id}.", cause=error, id=new.run.id)
        ) from None
    drafts.remember(attempt, None)
    return Generated(
        prompt=str(prompt),
        runs=(old.run.id, new.run.id),
        evaluations=evaluations,
        failures=failures,
        adjustments=adjustments,
        shortfalls=shortfalls,
        drafted=[dict(brief.inputs) for brief in generation.added if brief.is_drafted],
    )


def _judged(
    store: Store, generation: Generation, sources: Sequence[Source], progress: Progress
) -> tuple[list[str], list[str]]:
    if generation.judge is None:
        return [], []
    matched = match_versions(sources, generation.judge, repeats=generation.repeats)
    old, new = matched.assignments
    if generation.new_limit:
        rubric = set_value(new.judge.rubric, ("checks", "max_characters"), generation.new_limit)
        new = new._replace(judge=replace(new.judge, rubric=rubric, frozen_as=""))
    return judge_all(store, [old, new], progress), matched.adjustments


def _shortfall(version: Version, causes: Sequence[str], inputs: int) -> str:
    commonest = (f"{cause} ({count:,})" for cause, count in Counter(causes).most_common(3))
    return " ".join([no_text(str(version), len(causes), inputs), *commonest])


def _still_there(store: Store, run_id: str) -> Run | None:
    with suppress(NotFound):
        return get_run(store, run_id)
    return None
