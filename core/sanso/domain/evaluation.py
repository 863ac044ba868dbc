"""An evaluation: a run's works with their stored verdicts, and the judge that gave them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.judge import Judge
from sanso.domain.notebook import Scorer, rubric_of
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.runs import Origin, Run
from sanso.domain.works import Work


@dataclass(frozen=True, eq=False)
class Evaluation:
    run: Run
    judge: Judge
    origin: Origin
    repeats: int
    works: list[Work]
    """References included. Their inputs hold the context values that the judge was given."""
    verdicts: pd.DataFrame
    """As `verdicts.to_frame` gives them."""
    scorers: dict[str, Scorer] = field(default_factory=dict)
    """A notebook's, also those that its rubric lacks."""
    unusable: int = 0
    """Traces of the source run that failed or could not be read, and so were not judged."""

    @property
    def rubric(self) -> Rubric:
        return self.judge.rubric

    @property
    def unplaced(self) -> list[str]:
        """A notebook's criteria whose layer nobody has chosen. No mean may be shown while there are any."""
        return [name for name, scorer in self.scorers.items() if scorer.layer is None]

    @property
    def prompt_version(self) -> int:
        """Of the prompt that Sanso puts around the rubric."""
        return int(self.run.notes.get("prompt_version") or 1)

    @property
    def no_text(self) -> int:
        """How many inputs got no text when Sanso generated the works."""
        return self.run.notes.get("no_text", 0)

    def require_placed(self) -> None:
        if self.unplaced:
            raise SansoError(
                _("Choose a layer for each criterion of {name} on the Scores page first.", name=self.run.name)
            )

    def in_current_language(self) -> "Evaluation":
        """A notebook's criteria have no labels of their own, and get the reader's."""
        if not self.scorers or (rubric := rubric_of(self.run.name, self.scorers)) == self.rubric:
            return self
        return replace(self, judge=replace(self.judge, rubric=rubric))

    @cached_property
    def results(self) -> Results:
        return Results(self.rubric, self.works, self.verdicts)

    @property
    def provenance(self) -> str:
        """Where the verdicts came from. It goes wherever they are shown."""
        if self.judge.frozen_as:
            return _("Judged by {model}, frozen as {name}", model=self.judge.model, name=self.judge.frozen_as)
        return {
            "judged": _("Judged by {model}", model=self.judge.model),
            "recorded": _("Recorded verdicts, model-labelled by {model}", model=self.judge.model),
            "imported": _("Imported scores from {model}", model=self.judge.model),
            "notebook": _("Judged with mlflow.genai.evaluate by {model}", model=self.judge.model),
        }[self.origin]


def short_names(evaluations: Sequence[Evaluation]) -> list[str]:
    """The shortest names that tell them apart."""
    whole = [each.run.name for each in evaluations]
    candidates = [
        [name.partition(" · ")[0] for name in whole],
        whole,
        [f"{each.run.name} · {each.judge.model}" for each in evaluations],
        [f"{name} ({number})" for number, name in enumerate(whole, 1)],
    ]
    return next(names for names in candidates if len(set(names)) == len(names))
