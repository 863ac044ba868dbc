"""Generating one run."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.prompts import Version
from sanso.domain.runs import GenerationNote, Notes, Run
from sanso.domain.works import HIDDEN_BY_DEFAULT, RETRIEVED, TOOL_STEPS, Work, as_text, loose
from sanso.llm.batch import Batch
from sanso.llm.request import Failure, Reply
from sanso.store import Store
from sanso.store.generation import variables_of
from sanso.store.writer import new_run
from sanso.workflows.generation.messages import Conversation, Turns, messages_for
from sanso.workflows.generation.recipe import Recipe
from sanso.workflows.models import open_provider

_PROVENANCE = HIDDEN_BY_DEFAULT - {"id", "work_id", "title", "kind"} | {TOOL_STEPS}


class Written(NamedTuple):
    run: Run
    failures: list[tuple[str, str]]
    """The label of each input that got no text, and why."""


def write_version(
    store: Store,
    source: Run,
    prompt: Version,
    recipe: Recipe,
    briefs: Sequence[Work],
    first_draw: int,
    progress: Progress,
    kept: Sequence[Work] = (),
) -> Written:
    """A new run with a text for each brief. `kept` works are linked into it as they are.

    Requests are numbered from `first_draw`, and only the same numbers find their texts in the cache.
    """
    provider = open_provider(recipe.model or "", store)
    turns = [messages_for(prompt.template, brief, recipe.system) for brief in briefs]
    requests = [Conversation.of(sent, recipe.parameters, draw) for draw, sent in enumerate(turns, first_draw)]
    batch = Batch.of(provider, requests)
    made = GenerationNote(
        model=provider.model,
        parameters=dict(recipe.parameters),
        system=recipe.system,
        identity=asdict(provider.identity),
        source=source.id,
    )
    notes = Notes(
        kind="works",
        generation=made,
        references=source.notes.get("references", []),
        inputs=source.notes.get("inputs"),
    )
    if kept:
        notes["fields"] = source.notes.get("fields")
    params = {"model": provider.model} | {name: as_text(value) for name, value in recipe.parameters.items()}
    progress.batch, progress.saved, progress.to_save = None, 0, len(briefs)
    outcomes = list(batch.run(progress, urgent=False).wait_for(batch.requests).values())
    failures = [
        (brief.label or f"#{number}", outcome.message)
        for number, (brief, outcome) in enumerate(zip(briefs, outcomes, strict=True), 1)
        if isinstance(outcome, Failure)
    ]
    if len(failures) == len(briefs):
        raise SansoError(_("Nothing could be generated: {cause}", cause=failures[0][1]))
    if failures:
        notes["no_text"] = len(failures)
    with new_run(
        store, source.experiment_id, str(prompt), len(briefs), notes, [str(prompt)], params
    ) as writer:
        writer.link([work.trace_id for work in kept])
        for brief, sent, outcome in zip(briefs, turns, outcomes, strict=True):
            progress.raise_if_cancelled()
            if isinstance(outcome, Reply):
                writer.add(_work(brief, prompt, sent, outcome.text))
            progress.saved += 1
    return Written(writer.run, failures)


def _work(brief: Work, prompt: Version, sent: Turns, text: str) -> Work:
    """With the brief's inputs and context, but nothing that told how its earlier text was made."""
    used = variables_of(prompt.template)
    left_out = {name for name, kind in brief.kinds.items() if kind == "setting"}
    documents = as_text(brief.inputs.get(RETRIEVED))
    if brief.is_evidence(RETRIEVED) and not any(documents in as_text(turn["content"]) for turn in sent):
        left_out.add(RETRIEVED)  # this writer never saw them
    inputs = {
        name: value
        for name, value in brief.inputs.items()
        if name in used or not (name in left_out or loose(name) in _PROVENANCE)
    }
    if "system_prompt" in brief.inputs and "system_prompt" not in used:
        inputs["system_prompt"] = "\n\n".join(as_text(t["content"]) for t in sent if t["role"] == "system")
    work_id = "" if brief.id == brief.trace_id else brief.id
    return replace(brief, id=work_id, text=text, inputs=inputs | dict(brief.corrections), trace_id="")
