"""Improve: trying new wordings of the rated criteria, and testing the winner on works that it never saw."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sanso.analysis.agreement import Agreement, agreements, disagreements
from sanso.analysis.effects import Effect, merit
from sanso.analysis.improvement import Improvement, Rewording, reworded
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.judge import Judge
from sanso.domain.links import EVERY_REQUIREMENT, Target, targets
from sanso.domain.ratings import SOUND, criterion_named
from sanso.domain.results import Results
from sanso.domain.works import Work
from sanso.judging.authoring import APPROACHES, SHORT, Wording, rewrite_request
from sanso.judging.plan import Plan
from sanso.llm.batch import Batch, Estimate, estimate
from sanso.llm.budget import current_budget
from sanso.llm.prices import price_of
from sanso.llm.providers import Provider
from sanso.llm.request import Failure, Reply
from sanso.workflows import cases
from sanso.workflows.annotations import Annotations
from sanso.workflows.expectations import check_references, needed_for
from sanso.workflows.input_checks import require_judgeable
from sanso.workflows.preview import Preview, judging_only

ROUNDS = 2
"""Each starts from the best wording so far. One that finds nothing better is the last."""
MOST_FAILED = 0.2
"""If more of a step's calls fail, the works that are left may not be typical."""


class _Judged(NamedTuple):
    judge: Judge
    results: Results
    agreement: Agreement


class _GivenUp(Exception):
    pass


class Improver:
    """It calls the judge's own model, and writes nothing. A later `attempt` asks for fresh wordings."""

    def __init__(
        self,
        annotations: Annotations,
        judge: Judge,
        provider: Provider,
        *,
        criterion: str | None = None,
        repeats: int = 1,
        attempt: int = 0,
    ) -> None:
        self.annotations, self.judge, self.provider = annotations, judge, provider
        self.repeats, self.attempt = repeats, attempt
        self.placed, self.held_out = annotations.placed(judge.rubric), annotations.held_out_from(judge.rubric)
        self.searches = [_Search(self, target, names) for target, names in self._wanted(criterion)]

    @property
    def estimate(self) -> Estimate:
        """If every round is needed."""
        parts = [part for search in self.searches for part in search.estimates()]
        return Estimate(*(sum(part[index] for part in parts) for index in range(len(Estimate._fields))))

    def improve(self, progress: Progress) -> Improvement:
        if not self.searches:
            raise SansoError(self._nothing_rated())
        rated = [work for search in self.searches for work in (*search.tuning, *search.testing)]
        require_judgeable(Plan(self.judge, list(dict.fromkeys(rated)), self.provider.identity), self.provider)
        if announce := current_budget().announce:
            cost = self.estimate.text(price_of(self.provider, self.judge.parameters))
            announce(_("Tries new wordings of every rated criterion: up to {cost}.", cost=cost))
        judge, found, seen = self.judge, {}, []
        for search in self.searches:
            rewording = found[search.target.name] = search.run(judge, progress)
            if rewording.accepted:  # later ones build on it, as an expectation may be about their mean
                judge = replace(judge, rubric=reworded(judge.rubric, rewording.texts))
                seen += search.tuning
        if all(rewording.problem for rewording in found.values()):
            raise SansoError(next(iter(found.values())).problem)
        return Improvement(replace(self.judge, identity=self.provider.identity), found, seen)

    def _wanted(self, criterion: str | None) -> list[tuple[Target, list[str]]]:
        """Each rated target, with the criteria to reword for it."""
        rubric, rated = self.judge.rubric, self.placed.ratings
        only = criterion and criterion_named(rubric, criterion)
        if criterion and only not in rubric.criteria:
            raise SansoError(_("The rubric has no criterion named {name}.", name=criterion))
        wanted = []
        for target in sorted(targets(rubric).values(), key=lambda target: target.name == EVERY_REQUIREMENT):
            # A requirement that has ratings of its own is worded by those.
            names = [
                name
                for name in target.columns
                if name in rubric.criteria
                and (name == target.name or name not in rated)
                and only in (None, name)
            ]
            if names and cases.measured_works(self.annotations.works, rated.get(target.name, ())):
                wanted.append((target, names))
        return wanted

    def _nothing_rated(self) -> str:
        if not self.placed.unused:
            return _("There are no ratings to learn from. Rate some works, or import ratings.")
        return _(
            "There are no ratings to learn from. Link this feedback first, on Agreement or with "
            "`sanso link`: {names}.",
            names=", ".join(self.placed.unused),
        )


class _Search:
    """For the best wording for one target."""

    def __init__(self, improver: Improver, target: Target, names: list[str]) -> None:
        self.improver, self.target, self.names = improver, target, names
        annotations, rubric = improver.annotations, improver.judge.rubric
        works = cases.measured_works(annotations.works, improver.placed.ratings[target.name])
        self.tuning = [work for work in works if work.key not in improver.held_out]
        # They have a limit of their own, so that more ratings can settle a gain.
        self.testing = cases.measured_works(
            annotations.works,
            improver.held_out.intersection(improver.placed.ratings[target.name]),
            cases.MOST_TESTED,
        )
        keys = {work.key for work in self.tuning}
        self.faults = [
            audit
            for audit in sorted(annotations.audits, key=lambda audit: -audit.time)
            if rubric.current_name(audit.criterion) in names and audit.finding != SOUND and audit.work in keys
        ]
        self.expectations = [
            expectation
            for expectation in annotations.expectations
            if target.layer == "quality"
            and (not expectation.criterion or criterion_named(rubric, expectation.criterion) in names)
        ]
        self.guards = [
            work for work in annotations.works if work.reference and work.key not in keys
        ] + self.tuning
        self.found = Rewording(target)

    def estimates(self) -> list[Estimate]:
        judge, provider = self.improver.judge, self.improver.provider
        wordings = ROUNDS * len(APPROACHES)
        # No reply is known for a stand-in of the length that a new wording may have.
        longer = {
            name: f"{judge.rubric.criteria[name].text} {'x' * (SHORT // len(self.names))}"
            for name in self.names
        }
        new = replace(judge, rubric=reworded(judge.rubric, longer))
        tuning = estimate(self._preview(judging_only(new, self.names), self.tuning).requests, {})
        shown = min(len(self.tuning), cases.MOST_MISSES + cases.MOST_HITS + len(self.faults))
        per_case = (tuning.input_tokens + tuning.output_tokens) // max(tuning.calls, 1)
        parts = [
            self._preview(judge, self.tuning + self.testing).estimate,
            Estimate(1, 0, shown * per_case, SHORT).times(wordings),
            tuning.times(wordings),
            estimate(self._preview(judging_only(new, self.names), self.testing).requests, {}),
        ]
        if self.expectations:
            reading = Estimate(1, 0, per_case, per_case).times(
                sum(e.kind == "never" for e in self.expectations)
            )
            parts += [
                needed_for(self.expectations, self.guards, judge, provider).estimate,
                needed_for(
                    self.expectations, self.guards, judging_only(new, self.names), provider
                ).estimate.times(wordings),
                reading.times(wordings + 1),
            ]
        return parts

    def run(self, judge: Judge, progress: Progress) -> Rewording:
        found = self.found = Rewording(self.target)
        try:
            best = self._best(judge, progress)
            if self.testing:
                sides = self._judged([judge, best], self.testing, progress)
                found.effect = Effect.between(sides[0].agreement, sides[1].agreement)
        except _GivenUp as error:
            found.problem, found.texts = str(error), {}
        return found

    def _best(self, judge: Judge, progress: Progress) -> Judge:
        (best,) = self._judged([judge], self.tuning, progress)
        for _round in range(ROUNDS):
            if not (disagreements([best.agreement]) or self.faults):
                break
            wordings = self._wordings(best, progress)
            judges = [replace(judge, rubric=reworded(judge.rubric, wording.texts)) for wording in wordings]
            tried = self._judged(judges, self.tuning, progress)
            self.found.tried += len(tried)
            # On the same works, or a wording could win by failing on the hard ones.
            shared = best.agreement.works.intersection(*(other.agreement.works for other in tried))
            if not shared:
                break
            merits = [merit(other.agreement.on(shared)) for other in tried]
            ahead = [i for i, value in enumerate(merits) if value > merit(best.agreement.on(shared))]
            ranked = sorted(ahead, key=merits.__getitem__, reverse=True)
            winner = next((i for i in ranked if self._keeps_expectations(judge, judges[i], progress)), None)
            if winner is None:
                break
            best, self.found.texts = tried[winner], wordings[winner].texts
            self.found.reason = f"{self.found.reason}\n\n{wordings[winner].reason}".strip()
        return best.judge

    def _wordings(self, best: _Judged, progress: Progress) -> list[Wording]:
        judge, standing = judging_only(best.judge, self.target.columns), cases.standing_of(best.agreement)
        requests = [
            rewrite_request(
                judge,
                self.names,
                standing,
                cases.cases_for(judge, best.results, best.agreement, self.faults, turn),
                approach,
                self.improver.attempt,
            )
            for turn, approach in enumerate(APPROACHES)
        ]
        batch = Batch.of(self.improver.provider, requests)
        outcomes = self._run(batch, progress, most_failed=0.5)
        read = (
            request.question.read(reply.text)
            for key, request in batch.requests.items()
            if isinstance(reply := outcomes[key], Reply)
        )
        return [wording for wording in read if isinstance(wording, Wording)]

    def _judged(self, judges: Sequence[Judge], works: Sequence[Work], progress: Progress) -> list[_Judged]:
        previews = [self._preview(judge, works) for judge in judges]
        requests = {key: request for preview in previews for key, request in preview.requests.items()}
        self._run(Batch(self.improver.provider, requests), progress, MOST_FAILED)
        return [
            _Judged(
                judge, preview.results, agreements(preview.results, self.improver.placed)[self.target.name]
            )
            for judge, preview in zip(judges, previews, strict=True)
        ]

    def _run(self, batch: Batch, progress: Progress, most_failed: float) -> dict[str, Reply | Failure]:
        calls = batch.run(progress)
        self.found.failed_calls += calls.errors
        self.found.cause = calls.cause or self.found.cause
        if calls.errors > most_failed * calls.total:
            raise _GivenUp(
                _(
                    "{failed:,} of {calls:,} calls failed, so nothing is offered: {cause}",
                    failed=calls.errors,
                    calls=calls.total,
                    cause=calls.cause,
                )
            )
        return calls.outcomes

    def _keeps_expectations(self, old: Judge, new: Judge, progress: Progress) -> bool:
        """Whether the new wording meets every expectation that the old one meets."""
        if not self.expectations:
            return True
        before, after = (
            check_references(self.expectations, self.guards, judge, self.improver.provider, progress)
            for judge in (old, new)
        )
        kept = all(
            now.status == "pass" for was, now in zip(before, after, strict=True) if was.status == "pass"
        )
        self.found.broke_expectations += not kept
        return kept

    def _preview(self, judge: Judge, works: Sequence[Work]) -> Preview:
        improver = self.improver
        return Preview(judging_only(judge, self.target.columns), works, improver.provider, improver.repeats)
