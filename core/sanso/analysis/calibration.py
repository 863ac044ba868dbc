"""All that ratings say about one evaluation's judge."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from sanso.analysis.agreement import Agreement, Placed, RatedWork, agreements, audit_tally, disagreements
from sanso.base.formats import FORMAT
from sanso.domain.ratings import Audit, version_of
from sanso.domain.results import Results
from sanso.domain.works import loose


class Calibration:
    def __init__(
        self, results: Results, placed: Placed, audits: Iterable[Audit], held_out: frozenset[str]
    ) -> None:
        self.results, self.held_out = results, held_out
        self.unused = placed.unused
        self.criteria = agreements(results, placed)
        self.audits = audit_tally(audits, results.rubric)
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
    def disagreements(self) -> list[RatedWork]:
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
