"""What one rater has still to rate."""

from collections.abc import Collection, Sequence

from sanso.domain.links import place
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, loose
from sanso.judging.plan import skip_reason
from sanso.workflows.annotations import Annotations


def unrated(
    annotations: Annotations, rater: str, rubric: Rubric, works: Sequence[Work], names: Collection[str]
) -> dict[str, set[str]]:
    """For each of these criteria that lacks any, the works that lack this person's rating."""
    own = place([rating for rating in annotations.ratings if loose(rating.rater) == loose(rater)], rubric)
    lacking = {
        name: {
            work.key
            for work in works
            if work.key not in own.ratings.get(name, ()) and not skip_reason(rubric, work, name)
        }
        for name in names
        if name in rubric.criteria
    }
    return {name: keys for name, keys in lacking.items() if keys}
