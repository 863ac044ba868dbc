"""What a draft, and the last edit to it, do to agreement with people."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from sanso.analysis import shifts
from sanso.analysis.agreement import Agreement, agreements
from sanso.analysis.effects import Effect, effects
from sanso.domain.judge import Judge
from sanso.domain.links import targets
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.llm.batch import Batch
from sanso.llm.providers import Provider
from sanso.workflows.annotations import Annotations
from sanso.workflows.cases import measured_works
from sanso.workflows.preview import Preview, judging_only


class Measurement:
    """Of the `open_criterion` and of what was edited, or else of all that is rated."""

    def __init__(
        self,
        annotations: Annotations,
        judge: Judge,
        baseline: Rubric | None,
        open_criterion: str,
        provider: Provider,
        repeats: int,
    ) -> None:
        self.annotations, self.provider = annotations, provider
        placed, known = annotations.placed(judge.rubric), targets(judge.rubric)
        works = measured_works(annotations.works, placed.works)
        self._edited = edited_targets(baseline, judge.rubric, annotations) if baseline else []
        wanted = [
            name for name in placed.ratings if name in self._edited or open_criterion in known[name].columns
        ]
        self._names = wanted or list(placed.ratings)

        def preview(rubric: Rubric, names: Collection[str]) -> Preview:
            columns = {
                column
                for name, target in targets(rubric).items()
                if (judge.rubric.current_name(name) or name) in names
                for column in target.columns
            }
            return Preview(judging_only(replace(judge, rubric=rubric), columns), works, provider, repeats)

        self._after = preview(judge.rubric, self._names)
        self._before = preview(baseline, self._edited) if baseline and self._edited else None

    @property
    def batch(self) -> Batch:
        return Batch(self.provider, self._after.requests | (self._before.requests if self._before else {}))

    @cached_property
    def criteria(self) -> dict[str, Agreement]:
        found = _agreements(self._after.results, self.annotations)
        return {name: found[name] for name in self._names if name in found}

    @cached_property
    def effects(self) -> dict[str, Effect]:
        if not self._before:
            return {}
        return edit_effects(self._before.results, self._after.results, self.annotations, self._edited)


def edited_targets(old: Rubric, new: Rubric, annotations: Annotations) -> list[str]:
    """The rated targets on which the two rubrics may judge differently."""
    affected, earlier, known = shifts.affected(old, new), targets(old), targets(new)

    def changed(name: str) -> bool:
        columns = known[name].columns
        regrouped = name in earlier and len(earlier[name].columns) != len(columns)
        return regrouped or not affected.keys().isdisjoint(columns)

    return list(filter(changed, annotations.placed(new).ratings))


def edit_effects(
    before: Results, after: Results, annotations: Annotations, names: Collection[str]
) -> dict[str, Effect]:
    """For those of the targets that have a work scored under both rubrics."""
    found = effects(_agreements(before, annotations), _agreements(after, annotations), after.rubric)
    return {name: effect for name, effect in found.items() if name in names and effect.n}


def _agreements(results: Results, annotations: Annotations) -> dict[str, Agreement]:
    return agreements(results, annotations.placed(results.rubric))
