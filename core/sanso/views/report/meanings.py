"""What the rubric says each quality score means, where it has a line such as `3: …`."""

import re

from sanso.domain.results import Results
from sanso.domain.rubric import scale_of
from sanso.domain.scale import Scale

_LINE = re.compile(r"^[*・\s]*(?:-\s+)?(.+?)点?\s*(?:[:：=＝)）]|[.\-–—]\s)\s*(.+)$", re.MULTILINE)


def wording(results: Results) -> str:
    """The rubric's words on `quality_scale`. A layer's are not about a criterion's own values."""
    section = results.rubric.quality
    is_the_layers = results.quality_scale == scale_of("quality", section.values)
    return section.scale if is_the_layers or len(results.per_quality_scale) == 1 else ""


def by_score(wording: str, scale: Scale) -> dict[float, str]:
    found: dict[float, str] = {}
    for raw, meaning in _LINE.findall(wording):
        if (value := scale.read(raw)) is not None:
            found.setdefault(scale.score(value), meaning.strip())
    # Wording for 1 to 5 on a scale to 10 would pass the top score's meaning off as the middle's.
    return {} if len(found) > 2 and max(found) <= scale.low + scale.span / 2 else found


def middle(meanings: dict[float, str], scale: Scale) -> float | None:
    """The score that stands for an ordinary work, such as 3 on 1 to 5, if it has a meaning."""
    centre = scale.low + scale.span / 2
    nearest = min(meanings, key=lambda score: abs(score - centre), default=None)
    return nearest if nearest is not None and abs(nearest - centre) <= scale.span / 6 else None
