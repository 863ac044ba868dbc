"""More inputs for both versions: drafted by a model, or from a table or a dataset."""

from contextlib import suppress
from functools import partial

import streamlit as st

from pages.widgets.shared import actions, controls, data, jobs, state, uploads
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import md
from sanso.analysis.intervals import FEWEST
from sanso.base.errors import SansoError
from sanso.base.i18n import _, ngettext
from sanso.base.progress import Progress
from sanso.domain.works import Work
from sanso.workflows.browsing import Store
from sanso.workflows.generation import inputs
from sanso.workflows.generation.baseline import Baseline
from sanso.workflows.generation.drafted_inputs import MOST, InputDrafter, Row
from sanso.workflows.generation.recipe import Recipe
from sanso.workflows.generation.unfinished import NextVersion
from sanso.workflows.generation.versions import writer_for
from sanso.workflows.uploads import SUFFIXES

_PAGE = 10


def draw(baseline: Baseline, recipe: Recipe, upcoming: NextVersion, wanted: int | None) -> list[Work]:
    """`wanted` is how many inputs there should be in all, if the user came for more."""
    if baseline.prompt is None:
        return []
    own = len(baseline.briefs)
    if own < FEWEST:
        st.caption(_("A verdict takes at least {least} inputs, and this run has {n}.", least=FEWEST, n=own))
    with st.expander(_("Add inputs"), expanded=bool(wanted or upcoming.drafted)):
        drafting, given = st.columns([3, 2], gap="medium")
        with given:
            rows = _given(baseline)
        with drafting:
            _offer_drafts(baseline, recipe, upcoming, rows, max((wanted or 2 * FEWEST) - own, FEWEST))
        if drafted := upcoming.drafted:
            _read_drafts(InputDrafter(baseline), upcoming, drafted)
        added = inputs.new_briefs(baseline, rows := rows + drafted)
        if rows:
            st.caption(
                _(
                    "{part:,} of {whole:,} rows are new. Both versions get them.",
                    part=len(added),
                    whole=len(rows),
                )
            )
    return added


def is_drafting(upcoming: NextVersion) -> bool:
    return jobs.is_running(("drafting inputs", upcoming.key))


def _given(baseline: Baseline) -> list[Row]:
    store, rows = state.store(), []
    file = st.file_uploader(_("From a table"), [suffix[1:] for suffix in SUFFIXES])
    if file and (upload := uploads.readable(file)):
        rows += inputs.uploaded_inputs(upload, baseline)
    datasets = controls.distinct(_datasets(store, store.address, data.epoch()))
    if datasets and (
        dataset := st.selectbox(_("From an MLflow dataset"), list(datasets), None, datasets.__getitem__)
    ):
        rows += inputs.dataset_inputs(store, dataset)
    return rows


def _offer_drafts(
    baseline: Baseline, recipe: Recipe, upcoming: NextVersion, given: list[Row], usual: int
) -> None:
    store, slot = state.store(), ("drafting inputs", upcoming.key)

    def start() -> None:
        drafter, writer = InputDrafter(baseline), writer_for(store, recipe)

        def work(progress: Progress) -> jobs.Finished:
            rows = drafter.draft(writer, count, [*given, *upcoming.drafted], progress)
            upcoming.change_drafted(lambda earlier: earlier + rows)
            return jobs.Finished(drafter.summary(len(rows), count), troubled=len(rows) < count)

        jobs.post(_("Draft inputs"), work, slot)

    with actions.form("drafting", horizontal=True, vertical_alignment="bottom"):
        count = st.number_input(
            _("Have the model draft inputs like these"), 1, MOST, min(usual, MOST), width=280
        )
        actions.submit(_("Draft inputs"), start, type="secondary", disabled=is_drafting(upcoming))
    with suppress(SansoError):  # the cause is named on the click
        st.caption(md(estimate_text(InputDrafter(baseline).estimate(count), writer_for(store, recipe))))
    if is_drafting(upcoming):
        st.info(_("Drafting. The inputs appear here when they are ready."))
    elif (job := jobs.find(slot)) and job.error:
        st.error(md(job.error), icon=":material/error:")


def _read_drafts(drafter: InputDrafter, upcoming: NextVersion, rows: list[Row]) -> None:
    def edit(work_id: str, name: str, text: str) -> None:
        upcoming.change_drafted(
            lambda rows: [
                drafter.edited(row, name, text) if row["work_id"] == work_id else row for row in rows
            ]
        )

    def remove(*ids: str) -> None:
        upcoming.change_drafted(lambda rows: [row for row in rows if row["work_id"] not in ids])

    ids = [row["work_id"] for row in rows]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            ngettext(
                "**{n} model-written input.** Read it, and edit or remove it as you like.",
                "**{n} model-written inputs.** Read them, and edit or remove any.",
                len(rows),
            )
        )
        actions.button(_("Remove all"), partial(remove, *ids), on=ids, type="tertiary")
    for row in rows[controls.page_of(len(rows), _PAGE, "drafted")]:
        with st.container(horizontal=True, vertical_alignment="bottom", border=True):
            for name in drafter.fields:
                key, text = f"drafted {upcoming.key} {row['work_id']} {name}", drafter.text_of(row, name)
                controls.bound(
                    st.text_area, md(name), key, text, partial(edit, row["work_id"], name), height="content"
                )
            actions.button(_("Remove"), partial(remove, row["work_id"]), on=row["work_id"], type="tertiary")


@st.cache_resource(ttl=60, show_spinner=False)
def _datasets(_store: Store, address: str, epoch: float) -> dict[str, str]:
    with suppress(SansoError):  # only a database-backed MLflow has datasets
        return inputs.list_datasets(_store)
    return {}
