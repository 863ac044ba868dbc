"""What is said of an edit's effect."""

import pandas as pd

from sanso.analysis import shifts
from sanso.base.i18n import _, ngettext


def headline(table: pd.DataFrame, unmatched: shifts.Unmatched) -> str:
    """`table` is the edit's `shifts`. Every score that the edit touched is accounted for."""
    sentences = shifts.tally(table)
    if unmatched.added:
        sentences.append(ngettext("{n} score is new.", "{n} scores are new.", len(unmatched.added)))
    if unmatched.dropped:
        sentences.append(_("No longer asked for: {n:,}.", n=len(unmatched.dropped)))
    if unmatched.undecided:
        sentences.append(
            _("Not compared, for an error or a missing verdict: {n:,}.", n=len(unmatched.undecided))
        )
    return " ".join(sentences) or _("This edit changes no prompt for these works, so no score can move.")


def noise_tally(table: pd.DataFrame) -> str:
    """A sentence on the readings of `against_noise`, or "" if there are none yet."""
    real, within, unknown = ((table["reading"] == said).sum() for said in ("real", "noise", "unknown"))
    if not real + within:
        return ""
    told = _("Beyond the judge's own variation: {real}. Within it: {within}.", real=real, within=within)
    return told + " " + _("Too few repeats to tell: {n}.", n=unknown) if unknown else told
