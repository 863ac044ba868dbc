"""What the report is about. It shares its choice with the Compare page."""

from collections.abc import Sequence
from typing import NamedTuple

from pages.widgets.compare.picking import pairing_control
from pages.widgets.shared import controls, data, evaluations, state
from sanso.base.i18n import _
from sanso.domain.runs import Run
from sanso.workflows.browsing import get_run


class Subject(NamedTuple):
    run: Run
    baseline: Run | None = None
    compared: Sequence[Run] = ()
    """All that Compare holds, the baseline first."""

    @property
    def rivals(self) -> int:
        """How many versions stand against the baseline, which the verdict allows for."""
        return max(len(self.compared) - 1, 1)


def chosen(run: Run) -> Subject | None:
    """The Compare page's comparison, or else the run's evaluation. None if it has none."""
    known = {other.id: other for other in data.runs_in(run.experiment_id)}

    def find(run_id: str) -> Run:
        return known.get(run_id) or get_run(state.store(), run_id)

    compared = [
        find(run_id) for run_id in dict.fromkeys((state.chosen("compare") or "").split(",")) if run_id
    ]
    if len(compared) > 1 and all(other.is_evaluation for other in compared):
        baseline, *others = compared
        version = next((other for other in others if other.id == state.chosen("version")), others[0])
        return Subject(version, baseline, compared)
    if evaluation := state.chosen("evaluation") or next((r.id for r in data.evaluations_of(run)), None):
        state.choose(evaluation=evaluation)
        return Subject(find(evaluation))
    return None


def draw(subject: Subject) -> None:
    run, baseline = subject.run, subject.baseline
    listed = [r for r in data.runs_in(run.experiment_id) if r.is_evaluation and not r.incomplete]
    runs = {other.id: other for other in [*listed, run, baseline or run]}
    labels = {run_id: evaluations.label(other) for run_id, other in runs.items()}
    controls.select(
        _("Report on"),
        "presented",
        labels,
        run.id,
        lambda run_id: _choose(runs[run_id], baseline),
        label_visibility="collapsed",
    )
    against = {
        run_id: _("against {name}", name=label) for run_id, label in labels.items() if run_id != run.id
    }
    controls.select(
        _("Baseline"),
        "presented-against",
        {"": _("No comparison")} | against,
        baseline.id if baseline else "",
        lambda run_id: _choose(run, runs.get(run_id)),
        label_visibility="collapsed",
    )


def pairing(subject: Subject) -> None:
    pairing_control([data.evaluation(run.id).works for run in (subject.baseline, subject.run) if run])


def _choose(run: Run, baseline: Run | None) -> None:
    """The pairing and the other versions that were chosen on Compare stand: the verdict depends on them."""
    pair_on, compared = state.chosen("pair_on"), (state.chosen("compare") or "").split(",")
    state.choose_run(run.source_id, run.id)
    state.choose(pair_on=pair_on)
    if baseline and baseline.id != run.id:
        is_among_them = compared[0] == baseline.id and run.id in compared
        state.choose(compare=",".join(compared if is_among_them else [baseline.id, run.id]), version=run.id)
