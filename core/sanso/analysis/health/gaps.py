"""Verdicts that failed or are missing, and the checks that cannot be passed without them."""

from collections.abc import Collection, Iterable, Iterator

from sanso.analysis.health.finding import CheckResult, Excerpt, Finding, FindingKind, Unchecked, listed
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, Layer

TOLERATED_SHARE = 0.1
_LAYERS_READ: dict[FindingKind, Collection[Layer]] = {
    "saturated": LAYERS,
    "unstable": LAYERS,
    "ungrounded": LAYERS,
    "no_separation": ["quality"],
    "halo": ["quality"],
    "length_bias": ["quality"],
    "complaint": ["quality"],
}


def lacking(results: Results, names: Iterable[str], keys: Collection[str]) -> list[str]:
    """The criteria that lack too many of their verdicts on these works to be called checked."""
    coverages = {name: results.coverage([name], keys) for name in names}
    return [name for name, each in coverages.items() if each.undecided > TOLERATED_SHARE * each.asked]


def errors(results: Results) -> Iterator[CheckResult]:
    rubric, keys = results.rubric, results.by_key
    total = results.coverage(rubric.criteria, keys)
    if total.errors:
        each = {name: results.coverage([name], keys) for name in rubric.criteria}
        names = sorted((name for name in each if each[name].errors), key=lambda name: -each[name].errors)
        facts = (
            _(
                "{criterion} ({errors:,} of {asked:,})",
                criterion=rubric.label(name),
                errors=each[name].errors,
                asked=each[name].asked,
            )
            for name in names
        )
        message = _("Verdicts in error, which no score or check includes: {facts}.", facts=listed(facts))
        yield Finding("errors", tuple(names), message, len(keys), (), excerpts=_causes(results))
    elif total.undecided or not total.asked:
        message = _("Verdicts given: {decided:,} of {asked:,}.", decided=total.decided, asked=total.asked)
        yield Unchecked("errors", message)


def unread(results: Results) -> Iterator[Unchecked]:
    rubric = results.rubric
    thin = lacking(results, rubric.criteria, results.by_key)
    for kind, layers in _LAYERS_READ.items():
        if labels := [rubric.label(name) for name in thin if rubric.layers[name] in layers]:
            yield Unchecked(kind, _("Too many verdicts are missing for {criteria}.", criteria=listed(labels)))


def _causes(results: Results) -> tuple[Excerpt, ...]:
    """One example of each cause, the commonest first."""
    failed = results.errors[["work", "criterion", "rationale"]]
    times = failed["rationale"].map(failed["rationale"].value_counts())
    examples = failed.loc[times.sort_values(ascending=False, kind="stable").index].drop_duplicates(
        "rationale"
    )
    return tuple(Excerpt(*row) for row in examples.itertuples(index=False, name=None))
