"""Whether an evaluation reaches the means and pass rates that a release needs."""

from typing import NamedTuple

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.coverage import Coverage
from sanso.domain.ratings import criterion_named
from sanso.domain.results import Results
from sanso.domain.scale import YES_NO, Range, Scale

_SHARE = Range(0, 1)


class Threshold(NamedTuple):
    name: str
    least: float
    figure: float | None
    """The mean or the pass rate. None if no verdict is decided."""
    coverage: Coverage
    missing: int = 0
    """Traces that failed or could not be read, and inputs that got no text. They count as the worst score."""

    @property
    def is_met(self) -> bool:
        return self.coverage.is_whole and self.figure is not None and round(self.figure, 9) >= self.least

    def __str__(self) -> str:
        if self.coverage.undecided:
            return _(
                "{name} cannot pass: {part:,} of {whole:,} verdicts are undecided.",
                name=self.name,
                part=self.coverage.undecided,
                whole=self.coverage.asked,
            )
        if self.figure is None:
            return _("{name} cannot pass: it was judged for no work.", name=self.name)
        values = {"name": self.name, "figure": self.figure, "least": self.least}
        if self.is_met:
            said = _("{name} is {figure:.4g}, and reaches {least:g}.", **values)
        else:
            said = _("{name} is {figure:.4g}, below {least:g}.", **values)
        if not self.missing:
            return said
        return said + " " + _("Works with no text to judge count as the worst score: {n:,}.", n=self.missing)


class BelowThreshold(SansoError):
    """An evaluation misses a mean or a pass rate that was required of it."""


def check_threshold(results: Results, name: str, least: object, missing: int = 0) -> Threshold:
    """`name` is a criterion, `quality` for the quality mean, or `requirement` for passing them all."""
    names = _criteria(results, name)
    scale = results.rubric.scales[names[0]]
    if scale == YES_NO:
        outcomes = results.outcomes.loc[results.counted, names]
        decided = outcomes[outcomes.isin(["pass", "fail"]).any(axis=1)]
        by_work = (decided != "fail").all(axis=1)
    else:
        by_work = results.grids["quality"].loc[results.counted, names].mean(axis=1).dropna()
    # Or an application that crashes on its hard inputs would pass on the easy ones.
    figure = float(by_work.sum() + missing * scale.low) / (len(by_work) + missing) if len(by_work) else None
    return Threshold(name, _bound(name, least, scale), figure, results.coverage(names), missing)


def _criteria(results: Results, name: str) -> list[str]:
    rubric = results.rubric
    if found := criterion_named(rubric, name):
        if rubric.layers[found] == "diagnostic":
            raise SansoError(
                _("{name} is a diagnostic. It describes works, and cannot pass or fail.", name=name)
            )
        return [found]
    if name == "quality" and len(rubric.by_scale("quality")) > 1:
        raise SansoError(_("The quality criteria are on different scales, and have no one mean. Name each."))
    if name == "quality" and (names := rubric.names("quality")):
        return names
    if name == "requirement" and (names := rubric.names("requirement")):
        return names
    raise SansoError(_("The rubric has no criterion named {name}.", name=name))


def _bound(name: str, least: object, scale: Scale) -> float:
    if scale == YES_NO:
        text = str(least).strip()
        percent = Range(0, 100).read(text[:-1], fractional=True) if text.endswith("%") else None
        share = _SHARE.read(text, fractional=True) if percent is None else float(percent) / 100
        if share is None:
            raise SansoError(_("{name} takes a pass rate, such as 0.9 or 90%.", name=name))
        return float(share)
    if (value := scale.read(least, fractional=True)) is None:
        raise SansoError(
            _("The score “{score}” is not on the scale: {scale}.", score=least, scale=scale.describe())
        )
    return scale.score(value)
