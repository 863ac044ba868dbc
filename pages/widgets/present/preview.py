"""What goes into the report, and the report itself."""

import time
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.compare.picking import pair_on
from pages.widgets.present.picking import Subject
from pages.widgets.shared import controls, data, state
from pages.widgets.shared.loading import Reads
from sanso.base import i18n
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.views.report.contents import Disclosure
from sanso.workflows.annotations import Annotations
from sanso.workflows.calibration import annotations_of
from sanso.workflows.report import report

# The frame fills the window, and takes the dashboard's light or dark.
_STYLE = """<style>.st-key-report iframe {
  height: max(26rem, 100vh - 13.1rem) !important; color-scheme: inherit !important;
  border: 1px solid #8884 !important; border-radius: 8px;
}
.st-key-report [data-testid="stElementContainer"] { height: auto !important; flex: 0 0 auto !important; }
[class*="st-key-presented-"] { min-width: min(100%, 20rem) !important; }
</style>"""
_annotations: Reads[Annotations] = Reads(8)


def options() -> Disclosure:
    left_out = _left_out()

    def box(label: str, name: str, disabled: bool = False) -> None:
        on_change = partial(_include, name)
        controls.bound(
            st.checkbox, label, f"report-{name}", name not in left_out, on_change, disabled=disabled
        )

    with st.popover(_("Include"), icon=":material/checklist:"):
        box(_("Full texts of the works shown"), "texts")
        box(_("The judge's quotes and rationales"), "quotes", "texts" in left_out)
        box(_("Full texts of references"), "reference_texts", "texts" in left_out)
        st.caption(_("Quotes and rationales give a text away, so they are left out with it."))
    return Disclosure(*(name not in left_out for name in ("texts", "quotes", "reference_texts")))


def is_arriving() -> bool:
    """Streamlit forgets a widget while another page is shown."""
    return not any(str(key).startswith("report-texts") for key in st.session_state)


def forget() -> None:
    """People may have rated works since the last visit, also in MLflow's UI."""
    st.session_state["report-visit"] = time.time()


def frame() -> DeltaGenerator:
    st.html(_STYLE)
    return st.container(key="report").empty()


def show(place: DeltaGenerator, subject: Subject, disclosure: Disclosure) -> str:
    """Gives the report. While the ratings are read again, the same report as of the last visit is shown."""
    sides = [data.evaluation(run.id) for run in (subject.baseline, subject.run) if run]
    choices = i18n.current(), disclosure, pair_on(), subject.rivals
    draw = partial(place.iframe, height=600, alt=_("Evaluation report"))
    wanted = [side.run.id for side in sides], choices
    shown_for, shown = st.session_state.get("last-report", (None, ""))
    if shown_for == wanted:
        draw(shown)
    annotations_by_run = {side.run.id: _annotations_of(side) for side in sides}
    said = [hash((*annotations.ratings, *annotations.audits)) for annotations in annotations_by_run.values()]
    with st.spinner(_("Writing the report…")):
        html = _report(sides, annotations_by_run, (*map(id, sides), *said, data.epoch()), *choices)[0]
    if (shown_for, shown) != (wanted, html):
        st.session_state["last-report"] = wanted, html
        draw(html)
    return html


def _left_out() -> set[str]:
    """It is kept in the address, so that a reload does not bring anything back in."""
    return set((st.session_state.get("leave_out") or "reference_texts").split(",")) - {"nothing"}


def _include(name: str, included: bool) -> None:
    left_out = _left_out() - {name} if included else _left_out() | {name}
    st.session_state["leave_out"] = ",".join(sorted(left_out)) or "nothing"


def _annotations_of(evaluation: Evaluation) -> Annotations:
    store, key = state.store(), (evaluation, st.session_state.get("report-visit"), data.epoch())
    return _annotations.get(
        key, lambda _progress: annotations_of(store, evaluation), _("Reading the ratings…")
    )


# The evaluations are kept with the report, so their ids cannot come to mean others.
@st.cache_resource(max_entries=4, show_spinner=False)
def _report(
    _sides: list[Evaluation],
    _read: dict[str, Annotations],
    version: tuple[object, ...],
    language: str,
    disclosure: Disclosure,
    fields: list[str] | None,
    rivals: int,
) -> tuple[str, object]:
    html = report(
        state.store(),
        *_sides,
        language=language,
        disclosure=disclosure,
        pair_on=fields,
        rivals=rivals,
        annotations_by_run=_read,
    )
    return html, _sides
