"""What a report is made from, and how much of the works' wording may go into it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sanso.analysis.comparison import Comparison
from sanso.analysis.health import Health
from sanso.base.errors import redact
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work, shortened

LONGEST_TEXT, LONGEST_RATIONALE, LONGEST_QUOTE, LONGEST_TITLE = 20_000, 900, 240, 200
MOST_QUOTES = 2


@dataclass(frozen=True)
class Disclosure:
    """Every word of a work, and of the judge about it, reaches the report through these methods."""

    texts: bool = True
    quotes: bool = True
    """Rationales go with the quotes, because they quote too. Both go with the texts."""
    reference_texts: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "quotes", self.quotes and self.texts)

    def text(self, work: Work) -> str | None:
        return cut(work.text, LONGEST_TEXT) if self._shows(work) else None

    def verdict(self, verdict: Verdict, work: Work) -> Verdict | None:
        """None for a work that is left out: no filter could keep its names out of a rationale."""
        if not (self.quotes and self._shows(work)):
            return None
        evidence = tuple(cut(quote, LONGEST_QUOTE) for quote in verdict.evidence[:MOST_QUOTES])
        return verdict._replace(
            rationale=cut(verdict.rationale, LONGEST_RATIONALE), evidence=evidence, note=""
        )

    def _shows(self, work: Work) -> bool:
        return self.texts and (self.reference_texts or not work.reference)


class HumanCheck(NamedTuple):
    origin: str
    """A sentence on where the ratings come from."""
    figures: dict[str, Any]
    """As `calibration_of` gives them."""
    estimates: Sequence[tuple[str, dict[str, Any]]] = ()
    """Today's figures of each evaluation shown, after its name. An estimate holds for no other works."""


@dataclass(frozen=True)
class Contents:
    evaluation: Evaluation
    """In a comparison, the later one."""
    comparison: Comparison | None
    """Only its figures may be shown: the labels of its pairs can be a work's first words."""
    health: Health
    examined: int
    """How many works the health checks read."""
    human_check: HumanCheck | None
    rubric_versions: dict[str, str]
    """`NAME@VERSION` by digest, for rubrics that were saved."""
    disclosure: Disclosure

    @property
    def sides(self) -> tuple[Evaluation, ...]:
        return self.comparison.sides if self.comparison else (self.evaluation,)

    @property
    def name(self) -> str:
        """What to call the evaluation. The rest of a run's name is its rubric."""
        return self.comparison.names[1] if self.comparison else self.evaluation.run.name.partition(" · ")[0]


def without_credentials(evaluation: Evaluation) -> Evaluation:
    run, judge = evaluation.run, evaluation.judge
    name, model = redact(run.name), redact(judge.model)
    if (name, model) == (run.name, judge.model):
        return evaluation  # with all that has been worked out from it
    return replace(evaluation, run=replace(run, name=name), judge=replace(judge, model=model))


def with_titles(evaluation: Evaluation) -> Evaluation:
    """An untitled work gets a number, or else its first words would be its label."""

    def titled(number: int, work: Work) -> Work:
        unnamed = work.id in ("", work.trace_id)
        title = work.title or _("Work {id}", id=number if unnamed else work.id)
        return replace(work, title=cut(title, LONGEST_TITLE))

    return replace(evaluation, works=[titled(*numbered) for numbered in enumerate(evaluation.works, 1)])


def cut(text: str, limit: int) -> str:
    """At most so many characters, without credentials."""
    return shortened(redact(text), limit)
