"""Bringing works in, and getting a run's works ready to judge."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.runs import Run
from sanso.domain.works import Work, default_inputs, input_fields, strip_ruby
from sanso.store import Store
from sanso.store.connection import NotFound
from sanso.store.runs import ensure_experiment, get_run, set_notes
from sanso.store.traces import RunContents, correct_context, read_works
from sanso.store.writer import write_works
from sanso.workflows.context import Corrections


@dataclass(frozen=True, eq=False)
class Source:
    """A run to judge, with the reference runs that are attached to it."""

    contents: RunContents
    attached: list[RunContents]
    lost_references: list[str]
    """Attached runs that have since been deleted."""

    @property
    def run(self) -> Run:
        return self.contents.run

    @cached_property
    def works(self) -> list[Work]:
        """The run's own works, then the references."""
        every = [work for contents in (self.contents, *self.attached) for work in contents.works]
        return list({work.key: work for work in every}.values())

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The fields that judges see: those chosen for this run, or else the defaults."""
        chosen = self.run.notes.get("inputs")
        return default_inputs(self.works) if chosen is None else tuple(chosen)

    def run_of(self, work: Work) -> Run:
        """The run that holds this work."""
        return self._runs[work.key]

    @cached_property
    def _runs(self) -> dict[str, Run]:
        return {work.key: part.run for part in (self.contents, *self.attached) for work in part.works}

    def require_works(self) -> None:
        if self.contents.works:
            return
        self.contents.require_known_shape()
        if self.contents.unusable:
            raise SansoError(
                _(
                    "No trace of the run {name} can be judged: {causes}.",
                    name=self.run.name,
                    causes=self.contents.causes,
                )
            )
        raise SansoError(
            _("The run {name} has no finished traces to judge. Pick another run.", name=self.run.name)
        )

    def require_fields(self, fields: Sequence[str]) -> None:
        known = input_fields(self.works)
        if unknown := [name for name in fields if name not in known]:
            raise SansoError(
                _(
                    "These works have no input named {name}. They have: {known}.",
                    name=unknown[0],
                    known=", ".join(known) or _("none"),
                )
            )


def source_run(store: Store, run: Run) -> Run:
    """For an evaluation, the run that it judged, if that is still there. Any other run is its own source."""
    try:
        return run if run.source_id == run.id else get_run(store, run.source_id)
    except NotFound:
        return run


def open_source(
    store: Store,
    run: Run,
    references: Sequence[str] = (),
    read: Callable[[Store, Run], RunContents] = read_works,
) -> Source:
    """`references` are reference runs to add to the attached ones, for this once."""
    run = source_run(store, run)
    runs, lost = attached_runs(store, run)
    runs += [get_run(store, reference) for reference in references]
    return Source(read(store, run), [_as_references(read(store, other)) for other in runs], lost)


def attached_runs(store: Store, run: Run) -> tuple[list[Run], list[str]]:
    """The attached reference runs, and the ids of those that are gone."""
    found, lost = [], []
    for run_id in run.notes.get("references") or []:
        try:
            found.append(get_run(store, run_id))
        except NotFound:
            lost.append(run_id)
    return found, lost


def import_works(
    store: Store,
    works: Sequence[Work],
    experiment: str,
    name: str,
    *,
    reference: bool = False,
    without_ruby: bool = False,
    attach_to: str | None = None,
    progress: Progress | None = None,
) -> Run:
    if attach_to and not reference:
        raise SansoError(_("Only reference works can be attached to a run."))
    ids = [work.id for work in works if work.id]
    if not works or len(set(ids)) < len(ids):
        raise SansoError(_("A run needs at least one work, and each work_id only once."))
    host = source_run(store, get_run(store, attach_to)) if attach_to else None
    works = [
        replace(
            work, reference=reference, trace_id="", text=strip_ruby(work.text) if without_ruby else work.text
        )
        for work in works
    ]
    run = write_works(store, ensure_experiment(store, experiment), name, works, progress=progress)
    if host:
        set_attached(store, host.id, run.id, True)
    return run


def set_attached(store: Store, run_id: str, references_id: str, attached: bool) -> None:
    others = [
        other for other in get_run(store, run_id).notes.get("references") or [] if other != references_id
    ]
    set_notes(store, run_id, {"references": [*others, references_id] if attached else others})


def attach_only(store: Store, source: Source, run_ids: Sequence[str]) -> None:
    """Change the attached runs from those of `source` to these. What others attached meanwhile stays."""
    before = [*(contents.run.id for contents in source.attached), *source.lost_references]
    for run_id in [*run_ids, *before]:
        if (run_id in run_ids) != (run_id in before):
            set_attached(store, source.run.id, run_id, run_id in run_ids)


def record_context(store: Store, source: Source, works: Sequence[Work], values: Corrections) -> None:
    """A person's correction goes on each original trace, so it follows the work into every evaluation."""
    for run_id in {source.run_of(work).id for work in works}:
        correct_context(store, run_id, {w.trace_id: values for w in works if source.run_of(w).id == run_id})


def _as_references(contents: RunContents) -> RunContents:
    return replace(contents, works=[w if w.reference else replace(w, reference=True) for w in contents.works])


def add_references(
    store: Store,
    source: Source,
    works: Sequence[Work],
    experiment: str,
    context: Mapping[str, str],
    *,
    without_ruby: bool = False,
) -> None:
    """Import and attach them. What a file says about a work wins over the `context` given for all."""
    if not works:
        raise SansoError(_("Paste a text, or upload a file."))
    filled = [
        replace(w, inputs={**w.inputs, **{k: v for k, v in context.items() if v and not w.input(k)}})
        for w in works
    ]
    name = _("References: {titles}", titles=", ".join(work.label for work in works[:3]))
    import_works(
        store, filled, experiment, name, reference=True, without_ruby=without_ruby, attach_to=source.run.id
    )
