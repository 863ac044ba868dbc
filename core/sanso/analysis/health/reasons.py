"""Faults that show in what the judge wrote: its rationales and its quotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from sanso.analysis.health.finding import CheckResult, Excerpt, Finding, Unchecked, listed, texts_of
from sanso.analysis.health.scores import SCALE_PLACE
from sanso.analysis.health.terms import terms
from sanso.base.i18n import _
from sanso.base.text import sentences
from sanso.domain.quotes import locate
from sanso.domain.results import Results, remembered
from sanso.domain.works import Work, as_text

FEWEST_RATIONALES = 4
COMPLAINT_SHARE = 0.75
COMPLAINT_WORKS_SHARE = 0.1
HABIT_SHARE = 0.25
MISSING_SHARE, MISSING_SHARE_OF_ONE, FEWEST_MISSING = 0.1, 0.25, 3
_FAULT = re.compile(
    r"\b(?:vague|generic|flat|passiv|formulaic|clich|expositor)|受け身|受動|平板|定型|類型|陳腐|説明的",
    re.IGNORECASE,
)
_FAULT_FINDING = re.compile(
    r"\b(?:but|however|yet|though|although|no|not|never|only|too|without|little|cap|caps|capped|at most)\b"
    r"|n['’]t\b|\b(?:lack|weak|fail|flaw|miss|skip|limit|mere|poor)"
    r"|しかし|ただ|だが|ものの|ない|ず[、。]|欠|弱|乏し|不足|薄|上限|とどま|すぎ|過ぎ|" + _FAULT.pattern,
    re.IGNORECASE,
)


class _Reason(NamedTuple):
    criterion: str
    score: float
    text: str


def repeated_complaint(results: Results, named: Mapping[str, Work]) -> Iterator[CheckResult]:
    """One word of complaint in most of a work's quality rationales. References are read too."""
    readable, charged = _complaints(results)
    if not readable:
        message = _("Repeated complaints need {n} quality rationales for a work.", n=FEWEST_RATIONALES)
        yield Unchecked("halo", message)
        return
    everywhere = any(len(excerpts) == readable[key] for key, excerpts in charged.items())
    if not everywhere and len(charged) < COMPLAINT_WORKS_SHARE * len(readable):
        return
    worst = sorted(charged, key=lambda key: -len(charged[key]))
    message = _(
        "One complaint is charged again and again in {count:,} of {n:,} works."
        " For {work}, “{word}” comes up in {times} of {total} quality rationales.",
        count=len(charged),
        n=len(readable),
        work=named[worst[0]].label,
        word=charged[worst[0]][0].marks[0],
        times=len(charged[worst[0]]),
        total=readable[worst[0]],
    )
    shown = tuple(excerpt for key in worst for excerpt in charged[key])
    hit = {excerpt.criterion for excerpt in shown}
    names = tuple(name for name in results.rubric.criteria if name in hit)
    yield Finding("halo", names, message, len(readable), SCALE_PLACE, excerpts=shown)


def ungrounded(results: Results) -> Iterator[CheckResult]:
    rubric = results.rubric
    rows = results.verdicts[["work", "criterion", "evidence"]].itertuples(index=False, name=None)
    quotes = dict.fromkeys(
        (key, name, quote)
        for key, name, evidence in rows
        if name in rubric.criteria
        for quote in evidence
        if quote.strip()
    )
    if not quotes:
        yield Unchecked("ungrounded", _("Needs verdicts with quotes."))
        return
    missing = [
        Excerpt(key, name, quote) for key, name, quote in quotes if not _is_in(quote, results.by_key[key])
    ]
    given, lost = (Counter(quote[1] for quote in group) for group in (quotes, missing))
    names = [
        name
        for name, count in lost.most_common()
        if len(missing) >= MISSING_SHARE * len(quotes)
        or count >= max(FEWEST_MISSING, MISSING_SHARE_OF_ONE * given[name])
    ]
    if names:
        shown = tuple(quote for quote in missing if quote.criterion in names)
        message = _(
            "{missing:,} of {total:,} quotes are not in the text, most often for {criteria}."
            " A reason that rests on them may be invented.",
            missing=len(missing),
            total=len(quotes),
            criteria=listed(map(rubric.label, names[:3])),
        )
        n = len({key for key, _name, _quote in quotes})
        yield Finding("ungrounded", tuple(names), message, n, texts_of(rubric, names), excerpts=shown)


def _is_in(quote: str, work: Work) -> bool:
    """A quote from the inputs is misplaced, but not invented."""
    if quote in work.text or locate(quote, work.text):
        return True
    return any(locate(quote, f"{name}: {as_text(value)}") for name, value in work.inputs.items())


@remembered
def _complaints(results: Results) -> tuple[dict[str, int], dict[str, list[Excerpt]]]:
    """By work: how many rationales it has, if they are enough, and its repeated complaint, if it has one."""
    reasons = _quality_reasons(results)
    readable = {key: len(said) for key, said in reasons.items() if len(said) >= FEWEST_RATIONALES}
    habits = _habits([reason for said in reasons.values() for reason in said])
    charges = {key: _charges(results.by_key[key], reasons[key], habits) for key in readable}
    return readable, {key: excerpts for key, excerpts in charges.items() if excerpts}


def _quality_reasons(results: Results) -> dict[str, list[_Reason]]:
    """One rationale per work and criterion, since repeats are not more criteria."""
    verdicts = results.verdicts
    rows = verdicts[(verdicts["layer"] == "quality") & verdicts["score"].notna()]
    rows = rows[rows["rationale"].astype(bool)].drop_duplicates(["work", "criterion"])
    found = defaultdict(list)
    for key, *reason in rows[["work", "criterion", "score", "rationale"]].itertuples(index=False, name=None):
        found[key].append(_Reason(*reason))
    return found


def _habits(reasons: list[_Reason]) -> set[str]:
    """Words that the judge also uses freely when it praises. They are its manner, not a complaint."""
    praise = [reason.text for reason in reasons if reason.score >= 4]
    counts: Counter[str] = Counter()
    for (stem, word), count in Counter(chain.from_iterable(terms(text).items() for text in praise)).items():
        counts[stem] += 0 if _FAULT.match(word) else count
    return {stem for stem, count in counts.items() if count >= max(3, HABIT_SHARE * len(praise))}


def _charges(work: Work, reasons: list[_Reason], habits: set[str]) -> list[Excerpt]:
    """The sentences that hold the work's most repeated complaint, if it is repeated enough."""
    enough = max(FEWEST_RATIONALES, COMPLAINT_SHARE * len(reasons))
    if len(low := [reason for reason in reasons if reason.score < 4]) < enough:
        return []
    by_stem: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for criterion, score, text in low:
        for sentence in sentences(text):
            # A middling score has praise among its reasons, so there a sentence must find fault.
            if score <= 2 or _FAULT_FINDING.search(sentence):
                for stem, word in terms(sentence).items():
                    if stem not in habits and word not in criterion:
                        by_stem[stem].setdefault(criterion, (sentence, word))
    repeated = {
        stem: [Excerpt(work.key, name, sentence, (word,)) for name, (sentence, word) in found.items()]
        for stem, found in by_stem.items()
        if len(found) >= enough
    }
    # Names and things from the text come up in every rationale, and are no complaint.
    subject = terms(f"{work.title}\n{work.text}") if repeated else {}
    complaints = [found for stem, found in repeated.items() if stem not in subject]
    return max(complaints, key=lambda found: (len(found), bool(_FAULT.match(found[0].marks[0]))), default=[])
