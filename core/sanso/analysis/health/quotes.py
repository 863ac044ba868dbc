"""Quotes that the judge made up."""

from collections import Counter
from collections.abc import Iterator

from sanso.analysis.health.finding import CheckResult, Excerpt, Finding, Unchecked, listed, texts_of
from sanso.base.i18n import _
from sanso.domain.quotes import input_quoted, locate
from sanso.domain.results import Results
from sanso.domain.works import Work

MISSING_SHARE, MISSING_SHARE_OF_ONE, FEWEST_MISSING = 0.1, 0.25, 3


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
    return bool(quote in work.text or locate(quote, work.text) or input_quoted(quote, work.inputs))
