"""From what a user names to a rubric and a judge."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import settings
from ..errors import SansoError
from ..files.text import read_text
from ..i18n import _
from ..judge.model import Judge
from ..rubric import Rubric, from_yaml, preset, preset_names
from ..store import Store, registry
from .works import Source


def resolve_rubric(store: Store, rubric: str | Path | Rubric) -> Rubric:
    """A preset, a YAML path or `NAME@VERSION`."""
    if isinstance(rubric, Rubric):
        return rubric
    if str(rubric) in preset_names():
        return preset(str(rubric))
    path = Path(rubric).expanduser()
    if path.is_file() or path.suffix in (".yaml", ".yml"):
        return from_yaml(read_text(path))
    if "@" in str(rubric):
        return registry.load_rubric(store, str(rubric))
    raise SansoError(
        _(
            "{name} is not a YAML file, a saved NAME@VERSION or a preset ({presets}).",
            name=rubric,
            presets=", ".join(preset_names()),
        )
    )


def resolve_judge(
    store: Store,
    source: Source,
    rubric: str | Path | Rubric,
    model: str | None = None,
    inputs: Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
) -> tuple[Source, Judge]:
    """The judge that these arguments name, and the works as it is to see them."""
    chosen, model = resolve_rubric(store, rubric), model or settings.default_model()
    if not model:
        raise SansoError(_("Name a model, or set SANSO_MODEL."))
    source.require_works()
    source.require_fields([field for field in inputs or () if field not in chosen.context])
    return source, Judge(chosen, model, source.inputs if inputs is None else tuple(inputs), parameters or {})
