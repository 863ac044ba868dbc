"""The model checks: a rubric that retells a work in other words, and one complaint in many rationales."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sanso.analysis.health import gaps, retelling
from sanso.analysis.health.finding import (
    SCALE_PLACE,
    CheckResult,
    Excerpt,
    Finding,
    FindingKind,
    Health,
    Unchecked,
    some_of,
)
from sanso.base.digests import digest
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.domain.quotes import locate
from sanso.domain.results import Results
from sanso.domain.works import Work
from sanso.judging.model_checks import complaint_request, read_complaint, read_retelling, retelling_request
from sanso.llm.request import Failure, Reply, Request

KINDS: tuple[FindingKind, ...] = ("retold", "complaint")
FEWEST_RATIONALES = 3
COMPLAINT_SHARE = 0.75
PRAISE = 0.75
"""From this far up its scale, as a 4 is on 1–5, a score has not been charged with a flaw."""

Outcomes = Mapping[str, Reply | Failure]


class ModelChecks:
    """What to ask a model about some of an evaluation's works, and what its replies show."""

    def __init__(
        self, results: Results, count: int, identity: ModelIdentity, parameters: Mapping[str, Any]
    ) -> None:
        # References first, since rubrics are written from them. A larger count keeps the works paid for.
        works = sorted(results.works, key=lambda work: (not work.reference, digest(work.text)))[:count]
        self.results, self.works, self._identity = results, works, identity
        self._wording = retelling.wording(results.rubric)
        self._retellings = {
            work.key: retelling_request(self._wording.values(), work.text, parameters)
            for work in works
            if self._wording and work.text.strip()
        }
        self._critical = _critical_rationales(results, works)
        self._complaints = {
            key: complaint_request(rationales, enough, parameters)
            for key, (rationales, enough) in self._critical.items()
            if len(rationales) >= enough
        }
        asked = [*self._retellings.values(), *self._complaints.values()]
        self.requests = {request.key(identity): request for request in asked}

    def health(self, outcomes: Outcomes) -> Health:
        found = [*self._retold(outcomes), *gaps.unread(self.results), *self._repeated(outcomes)]
        return Health.of(found, KINDS)

    def _replies(self, requests: Mapping[str, Request], outcomes: Outcomes) -> dict[str, str]:
        """By work."""
        known = {key: outcomes.get(request.key(self._identity)) for key, request in requests.items()}
        return {key: reply.text for key, reply in known.items() if isinstance(reply, Reply)}

    def _retold(self, outcomes: Outcomes) -> Iterator[CheckResult]:
        if not self._wording:
            yield Unchecked("retold", _("Needs the rubric's wording."))
            return
        results, replies = self.results, self._replies(self._retellings, outcomes)
        labels, places, shown = [], [], []
        for key, reply in replies.items():
            answer = read_retelling(reply, self._wording.values(), results.by_key[key].text)
            if answer.value == "yes":
                passage, *matches = answer.evidence
                labels.append(results.by_key[key].label)
                places += [place for place, text in self._wording.items() if locate(passage, text)]
                shown.append(Excerpt(key, "", passage, quotes=tuple(matches), reason=answer.rationale))
        read = len(self.works) - len(self._retellings) + len(replies)
        if shown:
            message = _(
                "A model finds that the rubric retells {works}. A work that the rubric describes proves"
                " nothing about the judge.",
                works=some_of(labels),
            )
            yield retelling.finding(results.rubric, message, read, places, shown)
        yield from self._unread("retold", read, self._retellings, outcomes)

    def _repeated(self, outcomes: Outcomes) -> Iterator[CheckResult]:
        if not self._critical:
            yield Unchecked("complaint", _("Needs {n} quality rationales for a work.", n=FEWEST_RATIONALES))
            return
        replies = self._replies(self._complaints, outcomes)
        charged = {key: shown for key, reply in replies.items() if (shown := self._charges(key, reply))}
        read = len(self._critical) - len(self._complaints) + len(replies)
        if charged:
            shown = [excerpt for each in sorted(charged.values(), key=len, reverse=True) for excerpt in each]
            hit = {excerpt.criterion for excerpt in shown}
            message = _(
                "A model finds one flaw charged in most quality rationales, for {count:,} of {n:,} works.",
                count=len(charged),
                n=read,
            )
            names = tuple(name for name in self.results.rubric.criteria if name in hit)
            yield Finding("complaint", names, message, read, SCALE_PLACE, excerpts=tuple(shown))
        yield from self._unread("complaint", read, self._complaints, outcomes)

    def _charges(self, key: str, reply: str) -> list[Excerpt]:
        rationales, enough = self._critical[key]
        answer = read_complaint(reply, rationales, enough)
        found = []
        for name, text in rationales.items():
            marks = tuple(text[start:end] for quote in answer.evidence for start, end in locate(quote, text))
            if marks:
                found.append(Excerpt(key, name, text, marks, reason=answer.rationale))
        return found

    def _unread(
        self, kind: FindingKind, read: int, requests: Mapping[str, Request], outcomes: Outcomes
    ) -> Iterator[Unchecked]:
        if read < (total := len(self.results.works)):
            message = _("Checked in {read:,} of {total:,} works.", read=read, total=total)
            known = (outcomes.get(request.key(self._identity)) for request in requests.values())
            if failure := next((outcome for outcome in known if isinstance(outcome, Failure)), None):
                message += " " + failure.message
            yield Unchecked(kind, message)


def _critical_rationales(results: Results, works: Sequence[Work]) -> dict[str, tuple[dict[str, str], int]]:
    """By work with enough quality rationales: those of its lower scores, and how many make a pattern."""
    verdicts, scales = results.verdicts, results.rubric.scales
    rows = verdicts[verdicts["work"].isin([work.key for work in works]) & (verdicts["layer"] == "quality")]
    rows = rows[rows["score"].notna() & rows["rationale"].astype(bool)].drop_duplicates(["work", "criterion"])
    said: dict[str, dict[str, tuple[float, str]]] = defaultdict(dict)
    for key, name, score, text in rows[["work", "criterion", "score", "rationale"]].to_numpy():
        said[key][name] = score, text
    found = {}
    for key, by_name in said.items():
        if len(by_name) >= FEWEST_RATIONALES:
            lower = {
                name: by_name[name][1]
                for name in results.rubric.quality.criteria
                if name in by_name and by_name[name][0] < scales[name].low + PRAISE * scales[name].span
            }
            found[key] = lower, max(FEWEST_RATIONALES, math.ceil(COMPLAINT_SHARE * len(by_name)))
    return found
