"""A run, and what Sanso has noted on it. Only the store knows under which tags."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from sanso.base.errors import SansoError
from sanso.base.i18n import _

Origin: TypeAlias = Literal["judged", "recorded", "imported", "notebook"]
RunKind: TypeAlias = Literal["works", "references", "selection", "evaluation"]


class JudgeNote(TypedDict):
    rubric: dict[str, Any]
    model: str
    inputs: list[str]
    parameters: dict[str, Any]
    identity: dict[str, str]
    cache_name: NotRequired[str]
    """What stood for the model in its requests' keys, if that is not its identity's text."""
    origin: Origin
    repeats: int


class GenerationNote(TypedDict):
    model: str
    parameters: dict[str, Any]
    system: str
    identity: dict[str, str]
    source: str


class PickedFields(TypedDict):
    """Each path is the keys that lead to a value in a trace's request and response."""

    text: list[str | int]
    inputs: list[list[str | int]]


class Notes(TypedDict, total=False):
    format: str
    kind: RunKind
    works: int
    """How many were counted when the run was whole."""
    sample: str
    """The language of the sample that the run belongs to."""

    # On a run of works.
    inputs: list[str] | None
    """The inputs that a person chose for judges to see."""
    fields: PickedFields | None
    references: list[str]
    """The ids of the attached reference runs."""
    layers: dict[str, str]
    """Where a person placed each of a notebook's criteria."""
    values: dict[str, Any]
    """The scale that they confirmed for each, as a rubric's `values`."""
    selection: dict[str, Any]
    generation: GenerationNote
    no_text: int
    """How many inputs got no text when the run was generated. Its evaluations say so too."""
    recorded_edit: list[str]
    """The sample's evaluations before and after the edit that Tune replays."""
    corrected: int
    """Changes with every correction of a work's context, so that dashboards read the works again."""
    ratings_imported: str
    """Changes with every import of ratings."""
    links: dict[str, str]
    """What feedback under a name of its own counts as: a criterion, or every requirement at once."""

    # On an evaluation.
    source_run: str
    judge: JudgeNote
    frozen: str
    """The name of the frozen judge that made it."""
    prompt_version: int
    requests: str
    """The digest of the plan that was judged."""
    unusable: int
    errors: int


@dataclass(frozen=True)
class Run:
    id: str
    name: str
    experiment_id: str
    started: datetime
    status: str
    notes: Notes = field(default_factory=lambda: Notes())
    prompts: list[str] = field(default_factory=list)
    """The linked prompt versions, as `NAME@VERSION`."""
    is_evaluation: bool = False
    """Made by Sanso, or by `mlflow.genai.evaluate`."""
    damaged: tuple[str, ...] = ()
    """The tags that should hold a note, but cannot be read."""

    @property
    def kind(self) -> RunKind | None:
        """None for a run that Sanso did not make."""
        return self.notes.get("kind")

    @property
    def source_id(self) -> str:
        """The run that holds the original works: for one of Sanso's evaluations, the run that it judged."""
        return self.notes.get("source_run", self.id)

    @property
    def size(self) -> int:
        """How many works Sanso counted when it finished writing this run. 0 for any other run."""
        return self.notes.get("works", 0)

    @property
    def incomplete(self) -> bool:
        """Sanso began to write this run and has not counted it whole."""
        return bool(self.kind) and not self.size

    @property
    def is_sample(self) -> bool:
        return "sample" in self.notes

    def require_whole(self) -> None:
        if self.incomplete:
            raise SansoError(
                _(
                    "The run {name} is still being written, or was stopped. If so, start it again: "
                    "verdicts that were paid for are reused.",
                    name=self.name,
                )
            )
        if self.damaged:
            raise SansoError(
                _(
                    "The tag {tag} of the run {name} cannot be read. Restore it in MLflow.",
                    tag=self.damaged[0],
                    name=self.name,
                )
            )
