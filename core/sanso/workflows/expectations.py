"""Reference works as regression tests: their expectations, checked against a judge's verdicts."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.base.progress import Progress
from sanso.domain.expectations import Expectation, ExpectationResult
from sanso.domain.judge import Judge
from sanso.domain.quotes import locate
from sanso.domain.results import Results
from sanso.domain.scale import Labels
from sanso.domain.works import Work
from sanso.judging.review import misjudgement_request, read_misjudgement
from sanso.llm.batch import Batch
from sanso.llm.providers import Provider
from sanso.llm.request import Failure, Reply, Request
from sanso.llm.running import RunningBatch
from sanso.workflows.evaluation import require_repeats
from sanso.workflows.preview import Preview, judging_only


class _Rationales(NamedTuple):
    said: list[tuple[str, str]]
    request: Request
    key: str


class Regression:
    """The expectations against some results. Only a misjudgement takes a call, one for all its rationales."""

    def __init__(
        self, expectations: Sequence[Expectation], results: Results, judge: Judge, provider: Provider
    ) -> None:
        self.results, self.judge, self.provider = results, judge, provider
        self._checks = [(expectation, self._check(expectation)) for expectation in expectations]
        self.batch = Batch(
            provider, {c.key: c.request for _e, c in self._checks if isinstance(c, _Rationales)}
        )

    @cached_property
    def replies(self) -> Mapping[str, Reply | Failure]:
        return self.batch.known()

    @property
    def calls(self) -> int:
        """How many it would take to check the rest."""
        return sum(not isinstance(self.replies.get(key), Reply) for key in self.batch.requests)

    @cached_property
    def outcomes(self) -> list[ExpectationResult]:
        return [c if isinstance(c, ExpectationResult) else self._read(e, c) for e, c in self._checks]

    def _check(self, expectation: Expectation) -> ExpectationResult | _Rationales:
        results, key = self.results, expectation.work
        names = expectation.criteria(results.rubric)
        if not names:
            return ExpectationResult(expectation, "unchecked", _("The rubric has no such quality criterion."))
        # A mean without a verdict that is due would be another figure. A skipped criterion is not due.
        grid, verdicts = results.grids["quality"][names], results.verdicts
        skipped = verdicts.loc[(verdicts["status"] == "skipped") & verdicts["criterion"].isin(names), "work"]
        due = len(names) - skipped.value_counts().reindex(grid.index, fill_value=0)
        means = grid[grid.count(axis=1) == due].mean(axis=1).dropna().round(9)
        if key not in means:
            return ExpectationResult(expectation, "unchecked", _("The reference is not fully judged."))
        if expectation.kind == "never":
            cells = results.cells([key])
            said = [
                (name, v.rationale)
                for name in names
                for v in cells[key, name]
                if v.status == "ok" and v.rationale
            ]
            if not said:
                return ExpectationResult(expectation, "unchecked", _("The judge gave no rationale."))
            request = misjudgement_request(expectation.misjudgement, said, self.judge.parameters)
            return _Rationales(said, request, request.key(self.provider.identity))
        scale, score = results.rubric.scales[names[0]], means[key]
        detail = (
            f"{two_places(score)} ({scale.text(score)})" if isinstance(scale, Labels) else two_places(score)
        )
        if expectation.kind == "above_generated":
            generated = means[[not results.by_key[other].reference for other in means.index]]
            if generated.empty:
                return ExpectationResult(expectation, "unchecked", _("No generated work is judged."))
            passed = score > round(generated.mean(), 9)
            others = two_places(generated.mean())
            detail = _("{score} against {others} (n = {n:,})", score=detail, others=others, n=len(generated))
        elif (bound := expectation.bound(results.rubric)) is None:
            detail = _("The score {score} is not on the scale.", score=expectation.score)
            return ExpectationResult(expectation, "unchecked", detail)
        else:
            passed = score >= bound if expectation.kind == "at_least" else score <= bound
        return ExpectationResult(expectation, "pass" if passed else "fail", detail)

    def _read(self, expectation: Expectation, check: _Rationales) -> ExpectationResult:
        reply = self.replies.get(check.key)
        if not isinstance(reply, Reply):
            return ExpectationResult(expectation, "unchecked", reply.message if reply else "")
        answer = read_misjudgement(reply.text, check.said)
        quotes = tuple(
            (next((name for name, rationale in check.said if locate(quote, rationale)), ""), quote)
            for quote in answer.evidence
        )
        return ExpectationResult(
            expectation, "fail" if answer.value == "yes" else "pass", answer.rationale, quotes
        )


def check_after(
    previewing: RunningBatch | None,
    expectations: Sequence[Expectation],
    references: Preview,
    progress: Progress,
) -> None:
    """Once `job` has ended, look for misjudgements in whichever of the references are then judged."""
    if previewing and previewing.wait() and previewing.stopped:
        return
    Regression(expectations, references.results, references.plan.judge, references.provider).batch.run(
        progress
    )


def needed_for(
    expectations: Sequence[Expectation],
    works: Sequence[Work],
    judge: Judge,
    provider: Provider,
    repeats: int = 1,
) -> Preview:
    """No more works and criteria than the expectations need."""
    expected = {expectation.work for expectation in expectations}
    compared = any(expectation.kind == "above_generated" for expectation in expectations)
    needed = [work for work in works if work.key in expected or (compared and not work.reference)]
    names = {name for expectation in expectations for name in expectation.criteria(judge.rubric)}
    return Preview(judging_only(judge, names), needed, provider, repeats)


def check_references(
    expectations: Sequence[Expectation],
    works: Sequence[Work],
    judge: Judge,
    provider: Provider,
    progress: Progress,
    repeats: int = 1,
) -> list[ExpectationResult]:
    """Judge what the expectations need, and check them. Nothing is written to MLflow."""
    require_repeats(repeats)
    if not expectations:
        raise SansoError(_("No reference work of this run has an expectation. Add one first."))
    preview = needed_for(expectations, works, judge, provider, repeats)
    regression = Regression(expectations, results := preview.judged(progress), judge, provider)
    regression.batch.run(progress)
    causes = dict(zip(results.errors["work"], results.errors["rationale"], strict=True))
    return [
        outcome._replace(detail=f"{outcome.detail} {causes[outcome.expectation.work]}")
        if outcome.status == "unchecked" and outcome.expectation.work in causes
        else outcome
        for outcome in regression.outcomes
    ]
