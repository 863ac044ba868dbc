"""What judging some works takes: the calls to make, and the verdicts that need none."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sanso.base.digests import digest
from sanso.base.i18n import _, ngettext, speaking
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge, context_of
from sanso.domain.rubric import Layer, Rubric
from sanso.domain.scale import Scale
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work, as_text, count_characters, name_among
from sanso.judging.prompt import question_for, subject_for
from sanso.judging.reply import read_answer
from sanso.llm.request import Failure, Reply, Request

Only = Mapping[tuple[str, str], range]
"""The repeat numbers to ask for, by work key and criterion. What it leaves out is not judged."""


class Call(NamedTuple):
    work: str
    layer: Layer
    criterion: str
    scale: Scale
    request: Request
    key: str

    def verdict(self, outcome: Reply | Failure) -> Verdict:
        if isinstance(outcome, Failure):
            return Verdict(
                work=self.work,
                layer=self.layer,
                criterion=self.criterion,
                repeat=self.request.repeat,
                status="error",
                rationale=outcome.message,
                note=outcome.raw,
                scale=self.scale,
            )
        answer = read_answer(outcome.text, self.scale)
        return Verdict(
            work=self.work,
            layer=self.layer,
            criterion=self.criterion,
            repeat=self.request.repeat,
            status="ok",
            value=answer.value,
            rationale=answer.rationale,
            evidence=answer.evidence,
            usage=outcome.usage,
            scale=self.scale,
        )


class Plan:
    """One call per work, criterion and repeat."""

    def __init__(
        self,
        judge: Judge,
        works: Sequence[Work],
        identity: ModelIdentity,
        repeats: int = 1,
        only: Only | None = None,
    ) -> None:
        self.judge, self.works, self.repeats = judge, works, repeats
        rubric = judge.rubric
        asked = rubric.criteria if only is None else {name for _work, name in only}
        questions = {name: question_for(judge, name) for name in rubric.criteria if name in asked}
        choices = {name: judge.input_choice(name) for name in questions}
        one_of_each = {choice: name for name, choice in choices.items()}
        self.calls: dict[str, list[Call]] = {}
        for work in works:
            # Evidence can be large, so criteria that see the same inputs share one copy.
            seen = {choice: judge.input_names(work, choice) for choice in one_of_each}
            seen_by = {seen[choice]: name for choice, name in one_of_each.items()}
            subjects = {inputs: subject_for(judge, work, name) for inputs, name in seen_by.items()}
            requests = [
                (name, Request(subjects[seen[choices[name]]], question, repeat))
                for name, question in questions.items()
                if not skip_reason(rubric, work, name)
                for repeat in (range(repeats) if only is None else only.get((work.key, name), ()))
            ]
            self.calls[work.key] = [
                Call(work.key, rubric.layers[name], name, rubric.scales[name], request, request.key(identity))
                for name, request in requests
            ]

    @property
    def requests(self) -> dict[str, Request]:
        """By key. Works that read the same to the judge share their requests."""
        return {call.key: call.request for calls in self.calls.values() for call in calls}

    def digest(self, cache_name: str = "") -> str:
        """Equal for two plans only if they ask the same model exactly the same.

        `cache_name` is what stood for the model in an earlier release's keys.
        """
        requests = self.requests
        return digest(
            sorted([r.former_key(cache_name) for r in requests.values()] if cache_name else requests)
        )

    def verdicts_of(self, work: Work, outcomes: Mapping[str, Reply | Failure]) -> list[Verdict]:
        """A work's verdicts so far. A call with no outcome yet has none."""
        rubric = self.judge.rubric
        judged = [call.verdict(outcomes[call.key]) for call in self.calls[work.key] if call.key in outcomes]
        with speaking(rubric.language):
            return [*run_checks(rubric, work), *skipped(rubric, work), *judged]

    def verdicts(self, outcomes: Mapping[str, Reply | Failure]) -> list[Verdict]:
        return [verdict for work in self.works for verdict in self.verdicts_of(work, outcomes)]


def skip_reason(rubric: Rubric, work: Work, name: str) -> str:
    """Why a criterion or check does not apply to a work, or "" if it does."""
    if work.reference and rubric.layers[name] == "requirement":
        return _("Not run: a reference work has no input specification.")
    when = rubric.criteria[name].when if name in rubric.criteria else None
    if when is None:
        return ""
    field = name_among(rubric.context, when.input)
    value = context_of(work, rubric)[field] if field in rubric.context else work.input(when.input)
    text = "" if value in ([], {}) else as_text(value).strip()
    if when.holds_for(text):
        return ""
    if when.equals is None:
        return _("Not run: this work has no {input}.", input=when.input)
    return _("Not run: {input} is not {value}.", input=when.input, value=when.equals)


def skipped(rubric: Rubric, work: Work) -> Iterator[Verdict]:
    for name, layer in rubric.layers.items():
        if reason := skip_reason(rubric, work, name):
            yield Verdict(work.key, layer, name, 0, "skipped", rationale=reason, scale=rubric.scales[name])


def run_checks(rubric: Rubric, work: Work) -> Iterator[Verdict]:
    """The code checks, which need no model."""
    length, limit = count_characters(work.text), rubric.checks.max_characters or 0
    for name in rubric.checks.names:
        if skip_reason(rubric, work, name):
            continue
        if name == "non_empty":
            passed = bool(work.text.strip())
            reason = _("The text is not blank.") if passed else _("The text is blank.")
        else:
            passed = length <= limit
            reason = ngettext(
                "{n} character; the limit is {limit:,}.",
                "{n} characters; the limit is {limit:,}.",
                length,
                limit=limit,
            )
        yield Verdict(work.key, "requirement", name, 0, "ok", "yes" if passed else "no", reason)
