"""How well an evaluation's judge agrees with people."""

from functools import cached_property
from typing import Any

from ..analysis.agreement import Agreement, Pair, agreements, audit_tally, disagreements
from ..analysis.results import Results
from ..evaluation import Evaluation
from ..formats import FORMAT
from ..ratings import version_of
from ..store import Store
from ..works import loose
from .ratings import Ledger


class Calibration:
    def __init__(self, results: Results, ledger: Ledger) -> None:
        self.results, self.held_out = results, ledger.held_out
        placed = ledger.placed(results.rubric)
        self.unused = placed.unused
        self.criteria = agreements(results, placed)
        self.audits = audit_tally(ledger.audits, results.rubric)
        pairs = [pair for agreement in self.criteria.values() for pair in agreement.pairs]
        self.works = len({pair.work for pair in pairs})
        self.ratings = sum(len(pair.ratings) for pair in pairs)
        self.raters = len(set(map(loose, {rating.rater for pair in pairs for rating in pair.ratings})))

    @cached_property
    def tuning(self) -> dict[str, Agreement]:
        return {name: agreement.without(self.held_out) for name, agreement in self.criteria.items()}

    @cached_property
    def held(self) -> dict[str, Agreement]:
        """Empty while no work is held out."""
        return {name: a.on(self.held_out) for name, a in self.criteria.items()} if self.held_out else {}

    @cached_property
    def disagreements(self) -> list[Pair]:
        """Without held-out works: whoever has read them would tune to them."""
        return disagreements(self.tuning.values())

    def to_data(self) -> dict[str, Any]:
        version = version_of(self.results.rubric)
        return {
            "format": FORMAT,
            "works": self.works,
            "raters": self.raters,
            "ratings": self.ratings,
            "criteria": {name: agreement.to_data() for name, agreement in self.criteria.items()},
            "held_out": {
                name: {"n": a.n, **{s: a.statistic(s).value for s in ("exact", "kappa", "kendall")}}
                for name, a in self.held.items()
            },
            "audits": {name: dict(count) for (name, of), count in self.audits.items() if of == version},
        }


def ledger_of(store: Store, evaluation: Evaluation) -> Ledger:
    return Ledger(store, evaluation.run, evaluation.works)


def calibration_of(
    store: Store, evaluation: Evaluation, ledger: Ledger | None = None
) -> dict[str, Any] | None:
    """The agreement at this moment as plain data, or None if no judged work has a rating.

    - `format`, and how many `works`, `raters` and `ratings` the figures are over.
    - `criteria`: for each rated criterion, `layer`, `n` (works), `exact` and `within_one` (shares of 1),
      `bias` (judge minus people), `kappa`, `kendall`, `spearman` and `rater_alpha`. An undefined one is None,
      with its reason under `undefined`. `intervals` has 95% `[low, high]` by statistic, where there is one.
      `reworded` counts ratings given under another wording. Yes/No adds `false_passes` and `false_fails`.
    - `held_out`: for each criterion, `n`, `exact`, `kappa` and `kendall` on held-out works. May be empty.
    - `audits`: for each criterion, the count of each of `ratings.findings()` under this rubric version.
    """
    calibration = Calibration(evaluation.results, ledger or ledger_of(store, evaluation))
    return calibration.to_data() if calibration.works else None
