"""Everything that people have said about a run's works, and adding to it."""

import threading
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from weakref import WeakSet

from cachetools import LRUCache

from sanso.analysis.calibration import Calibration
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.expectations import Expectation
from sanso.domain.links import EVERY_REQUIREMENT, Placed, are_thumbs, place
from sanso.domain.ratings import (
    RATE_ORDER,
    WITHDRAWN,
    Audit,
    Rating,
    criterion_rated,
    ends_of,
    findings,
    held_out,
    rater_name,
    tuned_on,
    version_of,
    wording_of,
)
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.runs import Run
from sanso.domain.scale import Value
from sanso.domain.works import Work, loose
from sanso.store import Store, ratings
from sanso.store.annotations import Annotation
from sanso.store.connection import NotFound
from sanso.store.runs import get_run, set_notes

_all: "WeakSet[Annotations]" = WeakSet()
_all_lock = threading.Lock()


class Annotations:
    """Read from MLflow once, then kept up to date as it is written to. Threads may share it."""

    def __init__(self, store: Store, run: Run, works: Sequence[Work], copies: bool = True) -> None:
        self.store, self.revision = store, 0
        self._ratings: dict[tuple[str, ...], Rating] = {}
        self._audits: dict[tuple[str, ...], Audit] = {}
        self._expectations: list[Expectation] = []
        self._placed: LRUCache[tuple[str, int], Placed] = LRUCache(8)
        self._held_out: tuple[int, frozenset[str]] = (-1, frozenset())
        self._lock = threading.RLock()
        self.read(run, works, copies)
        with _all_lock:
            _all.add(self)

    def read(self, run: Run, works: Sequence[Work], copies: bool = True) -> None:
        """Without `copies` it is quicker, but misses ratings given on an evaluation in MLflow's UI."""
        started, read_at, expected = time.time(), time.monotonic(), set(self._expectations)
        found = ratings.read_annotations(self.store, run, [work.key for work in works], copies)
        links = _links_of(self.store, run.source_id)
        with self._lock:
            known: list[Rating | Audit] = [*self._ratings.values(), *self.audits]
            found += [said for said in known if said.time >= int(started * 1000)]  # saved meanwhile
            changed = expected.symmetric_difference(self._expectations)  # added or removed meanwhile
            found = [said for said in found if said not in changed] + [*changed - expected]
            self.works, self.read_at, self.has_copies = works, read_at, copies
            self._keys = {work.key for work in works}
            self.run_id, self.links = run.source_id, links
            self._ratings, self._audits, self._expectations = {}, {}, []
            self._take(found)

    @property
    def ratings(self) -> list[Rating]:
        with self._lock:
            return [rating for rating in self._ratings.values() if rating.value != WITHDRAWN]

    @property
    def audits(self) -> list[Audit]:
        with self._lock:
            return list(self._audits.values())

    @property
    def expectations(self) -> list[Expectation]:
        with self._lock:
            order = {work.key: index for index, work in enumerate(self.works)}
            return sorted(self._expectations, key=lambda expected: (order[expected.work], expected.kind))

    @property
    def held_out(self) -> frozenset[str]:
        with self._lock:
            if self._held_out[0] != self.revision:
                self._held_out = self.revision, held_out(self.works, self.rated_by())
            return self._held_out[1]

    def held_out_from(self, rubric: Rubric) -> frozenset[str]:
        """A work can join the held-out ones after a model read it for this rubric. It then tests nothing."""
        held = self.held_out
        return held - tuned_on(rubric, (work for work in self.works if work.key in held))

    def values_of(self, name: str) -> set[Value]:
        """What was said under this name."""
        return {rating.value for rating in self.ratings if rating.criterion == name}

    def link(self, links: Mapping[str, str | None]) -> None:
        """Count feedback as ratings of a target, in every evaluation of the run. None undoes that."""
        for name, target in links.items():
            if target and not self.values_of(name):
                known = ", ".join(sorted({rating.criterion for rating in self.ratings})) or _("none")
                raise SansoError(
                    _(
                        "These works have no feedback named {name}. They have: {known}.",
                        name=name,
                        known=known,
                    )
                )
            if target == EVERY_REQUIREMENT and not are_thumbs(self.values_of(name)):
                raise SansoError(
                    _("{name} is not thumbs, or yes and no. Name the criterion that it is about.", name=name)
                )
        stored = {**_links_of(self.store, self.run_id), **links}
        kept = {name: target for name, target in stored.items() if target}
        set_notes(self.store, self.run_id, {"links": kept})
        with self._lock:
            self.links = kept
            self.revision += 1

    def rated_by(self, rater: str | None = None) -> set[str]:
        """The works that this person, or anyone, has rated."""
        person = rater and loose(rater)
        with self._lock:
            return {
                work
                for (work, who, *_rest), rating in self._ratings.items()
                if person in (None, who) and rating.value != WITHDRAWN
            }

    def placed(self, rubric: Rubric) -> Placed:
        with self._lock:
            key = rubric.digest, self.revision
            if key not in self._placed:
                self._placed[key] = place(self.ratings, rubric, self.links)
            return self._placed[key]

    def calibration(self, results: Results) -> Calibration:
        return Calibration(
            results, self.placed(results.rubric), self.audits, self.held_out_from(results.rubric), self.run_id
        )

    def answers(self, work: Work, rater: str, rubric: Rubric) -> dict[str, Rating]:
        """One person's ratings of one work, by criterion."""
        own = self._given(work, rater)
        return {name: by_work[work.key][0] for name, by_work in place(own, rubric).ratings.items()}

    def rate(
        self,
        work: Work,
        rater: str,
        rubric: Rubric,
        answers: Mapping[str, tuple[object, str]],
        withdrawn: Collection[str] = (),
    ) -> None:
        """`answers` are a score and a note by criterion. Only those that changed are written."""
        rater, earlier, changed = rater_name(rater), self.answers(work, rater, rubric), []
        for name, (score, note) in answers.items():
            if name not in rubric.criteria:
                raise SansoError(_("The rubric has no criterion named {name}.", name=name))
            if (value := rubric.scales[name].read(score)) is None:
                raise SansoError(_("The score {score} is not on the scale.", score=score))
            said = value, note.strip(), wording_of(rubric, name)
            old = earlier.get(name)
            if old is None or (old.value, old.note, old.wording) != said:
                formerly, ends = rubric.lineage(name)[:-1], ends_of(rubric.scales[name])
                changed.append(Rating(work.key, rater, name, *said, formerly, sample=RATE_ORDER, ends=ends))
        changed += [
            rating._replace(value=WITHDRAWN, note="")
            for rating in self._given(work, rater)
            if criterion_rated(rubric, rating.lineage) in withdrawn
        ]
        self._share(work.key, ratings.save(self.store, changed))

    def _given(self, work: Work, rater: str) -> list[Rating]:
        return [r for r in self.ratings if r.work == work.key and loose(r.rater) == loose(rater)]

    def finding(self, work: Work, rater: str, rubric: Rubric, criterion: str, rationale: str) -> str:
        """What this person found in this very rationale, or "" if they have not audited it."""
        audit = self._audits.get(Audit(work.key, rater, criterion, "", version_of(rubric), rationale).slot)
        return audit.finding if audit else ""

    def audit(self, work: Work, rater: str, rubric: Rubric, found: Mapping[str, tuple[str, str]]) -> None:
        """`found` is a finding and the rationale that it is about, by criterion."""
        changed = [
            Audit(work.key, rater_name(rater), name, finding, version_of(rubric), rationale)
            for name, (finding, rationale) in found.items()
            if finding in findings() and finding != self.finding(work, rater, rubric, name, rationale)
        ]
        self._share(work.key, ratings.save(self.store, changed))

    def expect(self, expectation: Expectation, rubric: Rubric | None = None) -> None:
        """Add an expectation, unless the work already has it."""
        expectation.require_complete(rubric)
        if all(other._replace(id="") != expectation for other in self._expectations):
            self._share(expectation.work, [ratings.add_expectation(self.store, expectation)])

    def stop_expecting(self, expectation: Expectation) -> None:
        ratings.remove_expectation(self.store, expectation)
        for holder in self._holders(expectation.work):
            with holder._lock:
                holder._expectations = [kept for kept in holder._expectations if kept.id != expectation.id]

    def _share(self, work: str, said: Sequence[Annotation]) -> None:
        for holder in self._holders(work):
            holder._take(said)

    def _holders(self, work: str) -> set["Annotations"]:
        """Runs can share a work, such as a reference, and each of them must show what is said of it."""
        with _all_lock:
            others = [other for other in _all if other.store.address == self.store.address]
        return {self, *(other for other in others if work in other._keys)}

    def _take(self, annotations: Iterable[Annotation]) -> None:
        with self._lock:
            for said in sorted(annotations, key=lambda said: getattr(said, "time", 0)):
                if isinstance(said, Rating):
                    self._ratings[said.slot] = said
                elif isinstance(said, Audit):
                    self._audits[said.slot] = said
                else:
                    self._expectations.append(said)
            self.revision += 1


def _links_of(store: Store, run_id: str) -> dict[str, str]:
    try:
        return get_run(store, run_id).notes.get("links") or {}
    except NotFound:  # an evaluation outlives the run that it judged
        return {}
