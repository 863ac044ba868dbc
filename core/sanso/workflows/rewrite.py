"""Asking the model for a better criterion text, and measuring it before anyone accepts it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sanso.analysis.agreement import Agreement, agreements, disagreements
from sanso.analysis.effects import Effect
from sanso.base.errors import SansoError
from sanso.base.i18n import _, speaking
from sanso.base.progress import Progress
from sanso.domain.judge import Judge, context_of
from sanso.domain.ratings import SOUND, Audit, findings, rating_order
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import set_value, text_place
from sanso.domain.works import Work, counted
from sanso.judging.review import read_rewrite, rewrite_request
from sanso.llm.batch import Batch, Estimate, estimate
from sanso.llm.providers import Provider
from sanso.llm.request import Failure
from sanso.workflows.annotations import Annotations
from sanso.workflows.preview import Preview, judging_only

MOST_MEASURED = 100
_MOST_CASES = 6
_LONGEST_TEXT = 4000


@dataclass(frozen=True)
class Suggestion:
    criterion: str
    old_text: str
    text: str
    reason: str
    effect: Effect
    held_out: frozenset[str]

    def apply(self, rubric: Rubric) -> Rubric:
        if self.criterion not in rubric.criteria or rubric.criteria[self.criterion].text != self.old_text:
            raise SansoError(_("The criterion has changed since this was suggested. Ask again."))
        return set_value(rubric, text_place(rubric, self.criterion), self.text)


def measured_works(works: Sequence[Work], rated: Collection[str]) -> list[Work]:
    """The rated works on which a draft is measured: a fair sample, if there are many."""
    return rating_order(work for work in counted(works) if work.key in rated)[:MOST_MEASURED]


def effects(before: Results | None, after: Results, annotations: Annotations) -> dict[str, Effect]:
    earlier = agreements(before, annotations.placed(before.rubric)) if before else {}
    renamed = {after.rubric.current_name(name): agreement for name, agreement in earlier.items()}
    found = {}
    for name, new in agreements(after, annotations.placed(after.rubric)).items():
        old = renamed.get(name)
        shared = {p.work for p in old.pairs} & {p.work for p in new.pairs} if old else set()
        if old and shared and old.layer == new.layer:
            found[name] = Effect(old.on(shared), new.on(shared))
        else:
            found[name] = Effect(None, new)
    return found


class Rewriter:
    """For one criterion of one judge."""

    def __init__(
        self, annotations: Annotations, judge: Judge, criterion: str, provider: Provider, repeats: int
    ) -> None:
        self.annotations, self.criterion, self.provider, self.repeats = (
            annotations,
            criterion,
            provider,
            repeats,
        )
        self.judge, self.held_out = judging_only(judge, [criterion]), annotations.held_out
        self.works = measured_works(
            annotations.works, annotations.placed(judge.rubric).ratings.get(criterion, {})
        )
        self.faults = [
            audit
            for audit in sorted(annotations.audits, key=lambda audit: -audit.time)
            if judge.rubric.current_name(audit.criterion) == criterion
            and audit.finding != SOUND
            and audit.work not in self.held_out
        ]

    @property
    def estimate(self) -> Estimate:
        """For the present wording where it is not yet judged, the suggestion, and the new wording."""
        present = self._preview(self.judge)
        whole = estimate(present.requests, {})
        return whole.times((whole.calls + present.estimate.calls + 1) / max(whole.calls, 1))

    def suggest(self, attempt: int, progress: Progress) -> Suggestion:
        rubric, name = self.judge.rubric, self.criterion
        before = self._preview(self.judge).judged(progress)
        if not (cases := self._cases(before)):
            raise SansoError(
                before.errors["rationale"].iloc[0]
                if len(before.errors)
                else _("There is no disagreement or fault to learn from. Rate more works first.")
            )
        request = rewrite_request(self.judge, name, cases, attempt)
        key = request.key(self.provider.identity)
        answered = Batch.of(self.provider, [request]).run(progress)
        if isinstance(reply := answered.outcomes[key], Failure):
            raise SansoError(reply.message)
        text, reason = read_rewrite(reply.text)
        rewritten = replace(self.judge, rubric=set_value(rubric, text_place(rubric, name), text))
        after = self._preview(rewritten).judged(progress)
        unmeasured = Effect(None, Agreement(name, rubric.layers[name], "", []))
        effect = effects(before, after, self.annotations).get(name, unmeasured)
        return Suggestion(name, rubric.criteria[name].text, text, reason, effect, self.held_out)

    def _preview(self, judge: Judge) -> Preview:
        return Preview(judge, self.works, self.provider, self.repeats)

    def _cases(self, results: Results) -> list[dict[str, str]]:
        """The largest disagreements and the latest faults. Nothing of a held-out work is among them."""
        found = agreements(results, self.annotations.placed(results.rubric)).values()
        pairs = disagreements(agreement.without(self.held_out) for agreement in found)[:_MOST_CASES]
        facts: dict[str, dict[str, str]] = defaultdict(dict)
        for pair in pairs:
            verdicts = results.cells([pair.work])[pair.work, self.criterion]
            facts[pair.work] = {
                "The judge": "; ".join(f"{v.value} ({v.rationale})" for v in verdicts if v.status == "ok"),
                "People": "; ".join(
                    f"{r.value} ({r.note})" if r.note else str(r.value) for r in pair.ratings
                ),
            }
        for number, audit in enumerate(self.faults[:_MOST_CASES], 1):
            facts[audit.work][f"Fault {number} that a person found"] = _fault(audit)
        works = {work.key: work for work in self.annotations.works}
        return [self._shown(works[key]) | said for key, said in facts.items()]

    def _shown(self, work: Work) -> dict[str, str]:
        inputs = self.judge.visible_inputs(work) | context_of(work, self.judge.rubric)
        lines = "\n".join(f"{name}: {value}" for name, value in inputs.items() if value)
        return {"Inputs": _cut(lines), "Text": _cut(work.text)}


def _fault(audit: Audit) -> str:
    with speaking("en"):
        return f"{findings().get(audit.finding, audit.finding)}, in the rationale “{audit.rationale}”"


def _cut(text: str) -> str:
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]}\n[…]\n{text[-half:]}"
