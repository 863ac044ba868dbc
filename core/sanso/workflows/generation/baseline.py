"""The run that a new prompt is to improve on."""

from dataclasses import dataclass, replace

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.prompts import Version
from sanso.domain.works import RETRIEVED, TOOL_STEPS, Work, counted
from sanso.store import Store
from sanso.workflows.generation.messages import recovered_inputs
from sanso.workflows.generation.prompts import generation_prompt
from sanso.workflows.generation.recipe import Recipe, recipe_of
from sanso.workflows.works import Source


@dataclass(frozen=True, eq=False)
class Baseline:
    """A run, and what it takes to generate its works again."""

    source: Source
    prompt: Version | None
    """None if no saved prompt wrote it. Its own texts are then all that its version can have."""
    recipe: Recipe
    briefs: list[Work]
    """Its works, with the inputs that the prompt needs."""

    def needs_regenerating(self, recipe: Recipe) -> bool:
        """True if its own texts would differ from new ones by more than the prompt."""
        if self.prompt is None:
            return False
        known = self.recipe
        other_model = known.model and (recipe.model, recipe.parameters) != (known.model, known.parameters)
        works = zip(counted(self.source.works), self.briefs, strict=True)
        unpairable = any(work.inputs.keys() - brief.inputs.keys() for work, brief in works)
        used_tools = any(TOOL_STEPS in brief.inputs or brief.is_evidence(RETRIEVED) for brief in self.briefs)
        return bool(other_model) or used_tools or unpairable or not known.reproducible

    def require_prompt(self) -> Version:
        if self.prompt is None:
            raise SansoError(
                _(
                    "The run {name} is not linked to one prompt version. Name the one that wrote it.",
                    name=self.source.run.name,
                )
            )
        return self.prompt


def linked_prompts(source: Source) -> list[str]:
    return source.run.prompts or source.contents.prompts


def open_baseline(store: Store, source: Source, prompt: str | None = None) -> Baseline:
    """`prompt` is the `NAME@VERSION` that wrote the run, if the run is not linked to exactly one."""
    source.require_works()
    linked, works = [prompt] if prompt else linked_prompts(source), counted(source.works)
    version = generation_prompt(store, linked[0]) if len(linked) == 1 else None
    briefs = [
        replace(work, inputs=recovered_inputs(version.template if version else "", work), reference=False)
        for work in works
    ]
    return Baseline(source, version, recipe_of(store, source.run, works, version), briefs)
