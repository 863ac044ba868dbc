"""Rubrics: the model, its YAML form, edits, differences and presets."""

from sanso.domain.rubric.model import Rubric
from sanso.domain.rubric.parts import (
    LAYERS,
    Checks,
    Condition,
    ContextField,
    Criterion,
    Layer,
    Section,
    layer_title,
    scale_of,
)
from sanso.domain.rubric.yaml_format import from_yaml, preset, preset_names, to_yaml

__all__ = [
    "LAYERS",
    "Checks",
    "Condition",
    "ContextField",
    "Criterion",
    "Layer",
    "Rubric",
    "Section",
    "from_yaml",
    "layer_title",
    "preset",
    "preset_names",
    "scale_of",
    "to_yaml",
]
