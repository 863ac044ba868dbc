"""An evaluation: a run's works with their stored verdicts, and the judge that gave them."""

from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from sanso.base.i18n import _
from sanso.domain.judge import Judge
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
    unplaced: list[str] = field(default_factory=list)
    """A notebook's criteria whose layer nobody has chosen. No mean may be shown while there are any."""
    unusable: int = 0
    """Traces of the source run that failed or could not be read, and so were not judged."""

    @property
    def rubric(self) -> Rubric:
        return self.judge.rubric

    @property
    def prompt_version(self) -> int:
        """Of the prompt that Sanso puts around the rubric."""
        return int(self.run.notes.get("prompt_version") or 1)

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
