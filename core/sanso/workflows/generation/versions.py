"""Closing the loop: generate with an edited prompt, and judge both versions alike."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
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
from sanso.domain.runs import Run
from sanso.domain.works import TOOL_STEPS, Work, as_text, counted, default_inputs
from sanso.files.tables import read_table
from sanso.files.text import read_text
from sanso.judging.plan import Plan
from sanso.llm.batch import Estimate, estimate
from sanso.llm.budget import current_budget
from sanso.llm.prices import price_of
from sanso.llm.request import estimate_tokens
from sanso.store import Store, drafts, registry, shapes
from sanso.store.connection import NotFound
from sanso.store.generation import variables_of
from sanso.store.runs import get_run
from sanso.workflows.evaluation import require_repeats
from sanso.workflows.generation.messages import messages_for, recovered_inputs
from sanso.workflows.generation.recipe import Recipe, recipe_of
from sanso.workflows.generation.writing import write_version
from sanso.workflows.matching import judge_all, match_versions
from sanso.workflows.models import provider_for
from sanso.workflows.works import Source, open_source


@dataclass(frozen=True, eq=False)
class Baseline:
    """A run, and what it takes to generate its works again."""

    source: Source
    prompt: Version
    recipe: Recipe
    briefs: list[Work]
    """Its works, with the inputs that the prompt needs."""

    def needs_regenerating(self, recipe: Recipe) -> bool:
        """True if its own texts would differ from new ones by more than the prompt."""
        known = self.recipe
        other_model = known.model and (recipe.model, recipe.parameters) != (known.model, known.parameters)
        works = zip(counted(self.source.works), self.briefs, strict=True)
        unpairable = any(work.inputs.keys() - brief.inputs.keys() for work, brief in works)
        used_tools = any(TOOL_STEPS in brief.inputs for brief in self.briefs)
        return bool(other_model) or used_tools or unpairable or not known.reproducible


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


def open_baseline(store: Store, source: Source, prompt: str | None = None) -> Baseline:
    """`prompt` is the `NAME@VERSION` that wrote the run, if the run is not linked to exactly one."""
    source.require_works()
    linked = [prompt] if prompt else source.run.prompts or source.contents.prompts
    if len(linked) != 1:
        raise SansoError(
            _(
                "The run {name} is not linked to one prompt version. Name the one that wrote it.",
                name=source.run.name,
            )
        )
    version, works = generation_prompt(store, linked[0]), counted(source.works)
    briefs = [replace(w, inputs=recovered_inputs(version.template, w), reference=False) for w in works]
    return Baseline(source, version, recipe_of(store, source.run, works, version), briefs)


def generation_prompt(store: Store, reference: str) -> Version:
    version = registry.get_version(store, reference)
    if registry.KIND_TAG in version.tags:
        raise SansoError(_("{name} is not a generation prompt.", name=reference))
    return version


def table_inputs(path: Path, baseline: Baseline) -> list[dict[str, Any]]:
    """Rows that have the prompt's inputs. A `text` column is ignored unless the prompt takes it."""
    fields = variables_of(baseline.prompt.template) or list(default_inputs(baseline.briefs))
    rows = read_table(path, [*fields, "work_id", "title"], fields or ["work_id"])
    return [{k: v for k, v in row.values.items() if k != "text" or k in fields} for row in rows]


def new_briefs(baseline: Baseline, rows: Sequence[Mapping[str, Any]]) -> list[Work]:
    """The rows that the run does not answer yet."""
    fields = [*variables_of(baseline.prompt.template), "messages"]
    fields += default_inputs(baseline.briefs) if len(fields) == 1 else ()

    def key(inputs: Mapping[str, Any]) -> tuple[str, ...]:
        return tuple(as_text(inputs.get(name)).strip() for name in fields)

    seen, ids = {key(work.inputs) for work in baseline.briefs}, {work.id for work in baseline.briefs}
    briefs = []
    for row in rows:
        inputs = shapes.inputs_of(dict(row))
        if any(key(inputs)) and key(inputs) in seen:
            continue
        work_id = as_text(inputs.pop("work_id", "")).strip()[:250]
        title = as_text(inputs.get("title") if "title" in fields else inputs.pop("title", "")).strip()[:250]
        briefs.append(Work("" if work_id in ids else work_id, "", inputs, title))
        seen.add(key(inputs))
        ids.add(work_id)
    return briefs


def check_ready(
    store: Store,
    baseline: Baseline,
    template: Template,
    recipe: Recipe,
    judge: Judge | FrozenJudge | None,
    added: Sequence[Work] = (),
    both: bool = False,
) -> None:
    """Everything that can be refused before a version is saved or a call is paid for."""
    settings.require_writable()
    if not recipe.model:
        raise SansoError(_("The run does not say which model wrote it. Name the model to generate with."))
    if not (template.strip() if isinstance(template, str) else template):
        raise SansoError(_("The prompt is empty."))
    provider_for(Judge(Rubric(), recipe.model, (), recipe.parameters), store)
    if judge:
        judging = provider_for(judge_in(judge), store)
        current_budget().require_enforceable(price_of(judging), judging.model)
    for brief in *baseline.briefs, *added:
        messages_for(template, brief)
    for brief in *(baseline.briefs if both or baseline.needs_regenerating(recipe) else ()), *added:
        messages_for(baseline.prompt.template, brief)


def generate(
    store: Store,
    baseline: Baseline,
    prompt: Version | Template,
    recipe: Recipe,
    judge: Judge | FrozenJudge | None = None,
    *,
    added: Sequence[Work] = (),
    both: bool = False,
    message: str = "",
    repeats: int = 1,
    progress: Progress | None = None,
) -> Generated:
    """A template is first saved as a new version. `both` generates the old version afresh too."""
    old, source, progress = baseline.prompt, baseline.source, progress or Progress()
    require_repeats(repeats)
    check_ready(
        store,
        baseline,
        prompt.template if isinstance(prompt, Version) else prompt,
        recipe,
        judge,
        added,
        both,
    )
    if not isinstance(prompt, Version):
        prompt = save_prompt(store, old, prompt, message)
    briefs, sources, failures = [*baseline.briefs, *added], [], []
    afresh = both or baseline.needs_regenerating(recipe)
    kept = [] if afresh else counted(source.works)
    # Until all of it is judged, the same request takes up the runs that it has already paid for.
    request = (
        source.run.id,
        str(old),
        str(prompt),
        repr(recipe),
        afresh,
        [dict(brief.inputs) for brief in added],
    )
    attempt = f"generated {store.name} {digest(*request)}"
    made: dict[str, Any] = drafts.recall(attempt) or {}
    sides = {"old": (old, briefs if afresh else added, kept), "new": (prompt, briefs, [])}
    for side, (version, wanted, linked) in sides.items():
        if not wanted:
            sources.append(source)
            continue
        run = _still_there(store, made[side][0]) if side in made else None
        if run is None:
            run, failed = write_version(store, source.run, version, recipe, wanted, progress, linked)
            made[side] = run.id, failed
            drafts.remember(attempt, made)
        failures += [(label, cause) for label, cause in made[side][1]]
        sources.append(open_source(store, run))
    runs = sources[0].run.id, sources[1].run.id
    matched = match_versions(sources, judge, repeats=repeats) if judge else None
    try:
        evaluations = judge_all(store, matched.assignments, progress) if matched else []
    except SansoError as error:
        raise SansoError(
            _("{cause} The generated works are saved as the run {id}.", cause=error, id=runs[1])
        ) from None
    drafts.remember(attempt, None)
    return Generated(str(prompt), runs, evaluations, failures, matched.adjustments if matched else [])


def estimates(
    baseline: Baseline, judge: Judge | FrozenJudge, added: Sequence[Work], both: bool
) -> tuple[Estimate, Estimate]:
    """The most that writing, and then judging, would take if new texts are as long as the run's own."""
    own = len(baseline.briefs)
    texts, judged = (own + len(added)) + (own * both + len(added)), 2 * (own + len(added))
    sent = sum(estimate_tokens(baseline.prompt.text + as_text(dict(b.inputs))) for b in baseline.briefs)
    written = sum(estimate_tokens(brief.text) for brief in baseline.briefs)
    once = estimate(Plan(judge_in(judge), baseline.source.works, ModelIdentity("")).requests, {})
    return Estimate(own, 0, sent, written).times(texts / own), once.times(judged / own)


def _still_there(store: Store, run_id: str) -> Run | None:
    with suppress(NotFound):
        return get_run(store, run_id)
    return None


def save_prompt(store: Store, old: Version, template: Template, message: str = "") -> Version:
    """An unchanged prompt stays the version that it is."""
    if template == old.template:
        return old
    return registry.save_version(store, old.name, template, message, settings=old.settings)


def read_template(path: Path) -> Template:
    """A text file, or a .json file with a chat prompt's messages."""
    text = read_text(path)
    if path.suffix.lower() != ".json":
        return text.removesuffix("\n")  # editors add one
    with suppress(ValueError, TypeError, LookupError):
        return [{"role": str(turn["role"]), "content": as_text(turn["content"])} for turn in json.loads(text)]
    raise SansoError(_("{name} is not a list of messages with a role and a content.", name=path.name))
