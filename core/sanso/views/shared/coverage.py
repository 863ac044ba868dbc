"""What stands behind a figure, in the same words on every page, in the terminal and in the report."""

import pandas as pd

from sanso.base.i18n import _, ngettext
from sanso.domain.coverage import Coverage
from sanso.domain.evaluation import Evaluation


def left_out(coverage: Coverage) -> list[str]:
    """A sentence for each kind of verdict that a figure lacks. None, if it lacks nothing."""
    sentences = []
    if coverage.errors:
        sentences.append(
            ngettext(
                "{n} of {asked:,} verdicts is an error, and is left out.",
                "{n} of {asked:,} verdicts are errors, and are left out.",
                coverage.errors,
                asked=coverage.asked,
            )
        )
    if waiting := coverage.undecided - coverage.errors:
        sentences.append(
            ngettext(
                "{n} of {asked:,} verdicts has not been given yet.",
                "{n} of {asked:,} verdicts have not been given yet.",
                waiting,
                asked=coverage.asked,
            )
        )
    return sentences


def unjudged(evaluation: Evaluation) -> list[str]:
    """A sentence for each kind of work that never reached the judge."""
    sentences = []
    if missing := evaluation.no_text:
        inputs = missing + len(evaluation.results.counted)
        sentences.append(_("{part:,} of {whole:,} inputs got no text.", part=missing, whole=inputs))
    if unusable := evaluation.unusable:
        sentences.append(
            ngettext("{n} trace could not be judged.", "{n} traces could not be judged.", unusable)
        )
    return sentences


def gaps(evaluation: Evaluation) -> list[str]:
    """All that an evaluation's figures lack."""
    return [*left_out(evaluation.results.coverage()), *unjudged(evaluation)]


def passes(outcomes: "pd.Series[str]") -> str:
    """`4 of 6 pass`, for a column of `Results.outcomes` or for `Results.work_outcomes`."""
    passed, failed, undecided = _count(outcomes)
    if not passed and not failed:
        return _("undecided") if undecided else _("not run")
    return _("{part:,} of {whole:,} pass", part=passed, whole=passed + failed + undecided)


def shortfall(outcomes: "pd.Series[str]") -> str:
    """What `passes` leaves: `1 with a No · 1 undecided`. It says `0 with a No` only if all are decided."""
    passed, failed, undecided = _count(outcomes)
    notes = []
    if failed or (passed and not undecided):
        notes.append(_("{n:,} with a No", n=failed))
    if undecided:
        notes.append(_("{n:,} undecided", n=undecided))
    return " · ".join(notes)


def requirements(outcomes: "pd.Series[str]") -> str:
    """`Results.work_outcomes` as a sentence. Empty if no requirement applies to any work."""
    passed, failed, undecided = _count(outcomes)
    whole = passed + failed + undecided
    if not undecided:
        return (
            _("Works that fail a requirement: {part:,} of {whole:,}.", part=failed, whole=whole)
            if whole
            else ""
        )
    if undecided == whole:
        return ngettext(
            "The requirements are undecided for the {n} work.",
            "The requirements are undecided for all {n} works.",
            whole,
        )
    return _(
        "Requirements over {whole:,} works: {passed:,} pass, {failed:,} fail, {undecided:,} undecided.",
        whole=whole,
        passed=passed,
        failed=failed,
        undecided=undecided,
    )


def _count(outcomes: "pd.Series[str]") -> tuple[int, int, int]:
    counts = outcomes.value_counts()
    return int(counts.get("pass", 0)), int(counts.get("fail", 0)), int(counts.get("undecided", 0))
