"""A rubric that a model drafted, with what each criterion came from."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from sanso.domain.rubric import Rubric


class Passage(NamedTuple):
    kind: Literal["comment", "passage", "goal"]
    work: str
    """The label of the work that it is in, or about."""
    quote: str


@dataclass(frozen=True)
class Drafted:
    rubric: Rubric
    sources: dict[str, list[Passage]]
    """By criterion."""
    links: dict[str, str]
    """The feedback that can test it, and what that should count as."""
