"""All that ratings say about one evaluation's judge."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from sanso.analysis.agreement import Agreement, RatedWork, agreements, audit_tally, disagreements
from sanso.analysis.people import PeopleEstimate, estimate_people
from sanso.base.formats import FORMAT
from sanso.domain.links import Placed
from sanso.domain.ratings import Audit, tuned_on, version_of
from sanso.domain.results import Results
from sanso.domain.works import loose


class Calibration:
    def __init__(
        self, results: Results, placed: Placed, audits: Iterable[Audit], held_out: frozenset[str], run_id: str
    ) -> None:
        """`run_id` is that of the run whose works were judged."""
        self.results, self.held_out, self._run_id = results, held_out, run_id
        self.unused = placed.unused
        self.criteria = agreements(results, placed)
        self.audits = audit_tally(audits, results.rubric)
        pairs = [pair for agreement in self.criteria.values() for pair in agreement.judged]
        self._works = {pair.work for pair in pairs}
        self.works = len(self._works)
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

    @cached_property
    def people(self) -> dict[str, PeopleEstimate]:
        """What people would have said of the whole run, where they have rated a random sample."""
        found = {name: estimate_people(self.results, a, self._run_id) for name, a in self.criteria.items()}
        return {name: estimate for name, estimate in found.items() if estimate}

    def to_data(self) -> dict[str, Any]:
        version = version_of(self.results.rubric)
        return {
            "format": FORMAT,
            "works": self.works,
            "raters": self.raters,
            "ratings": self.ratings,
            "criteria": {
                name: agreement.to_data()
                | {"people": self.people[name]._asdict() if name in self.people else None}
                for name, agreement in self.criteria.items()
            },
            "held_out": {name: agreement.to_data() for name, agreement in self.held.items()},
            "tuned_on": len(tuned_on(self.results.rubric, map(self.results.by_key.__getitem__, self._works))),
            "audits": {name: dict(count) for (name, of), count in self.audits.items() if of == version},
        }
