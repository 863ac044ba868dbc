"""The Agreement page's sections."""

import streamlit as st

from pages.widgets.shared import controls, draft, rater, reader, state, view
from pages.widgets.shared.notices import md
from sanso.analysis.agreement_statistics import FEWEST_FOR_INTERVAL
from sanso.analysis.calibration import Calibration
from sanso.base import settings
from sanso.base.i18n import _, ngettext
from sanso.domain.evaluation import Evaluation
from sanso.domain.ratings import HOLD_OUT_FROM, findings, rationale_of
from sanso.domain.works import Work
from sanso.views.agreement import markup
from sanso.views.agreement.charts import confusion_plot
from sanso.views.scores import reading
from sanso.workflows.annotations import Annotations
from sanso.workflows.works import Source

CARDS = 8


def notes(calibration: Calibration) -> None:
    if reworded := [name for name, agreement in calibration.criteria.items() if agreement.reworded]:
        labels = ", ".join(map(calibration.results.rubric.label, reworded))
        st.warning(md(_("Reworded since it was rated: {names}. The ratings still count.", names=labels)))
    if 0 < calibration.works < FEWEST_FOR_INTERVAL:
        st.info(_("Too few works to tell. Rate at least {n}.", n=FEWEST_FOR_INTERVAL))
    if unused := calibration.unused:
        text = ngettext(
            "{n} rating fits no criterion or scale of this rubric: {names}.",
            "{n} ratings fit no criterion or scale of this rubric: {names}.",
            unused.total(),
            names=", ".join(list(unused)[:10]),
        )
        st.caption(md(text))


def detail(calibration: Calibration) -> None:
    """The plot and the largest disagreements, of all criteria or of the one picked in the table."""
    rubric, name = calibration.results.rubric, picked(calibration)
    pairs = [pair for pair in calibration.disagreements if name in (None, pair.criterion)]
    plotted = name or (pairs[0].criterion if pairs else next(iter(calibration.criteria)))
    left, right = st.columns([5, 9], gap="large")
    with left:
        st.markdown(f"**{md(rubric.label(plotted))}**")
        if calibration.criteria[plotted].n:
            view.chart(confusion_plot(calibration.criteria[plotted]), "confusion")
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("**" + _("Largest disagreements") + f"** · {len(pairs):,}", width="stretch")
            choices = {"": _("All criteria")} | {other: rubric.label(other) for other in calibration.criteria}
            controls.select(
                _("Criterion"),
                "disagreeing",
                choices,
                name or "",
                pick,
                label_visibility="collapsed",
                width=240,
            )
        if calibration.held_out:
            st.caption(_("Held-out works are not listed, so that you cannot tune to them."))
        if not pairs:
            st.success(_("The judge is within half a point of the raters on each of these works."))
            return
        cards = st.container()
        page = pairs[controls.page_of(len(pairs), CARDS, f"disagreements-{name}")]
        with cards:
            view.html(markup.disagreement_cards(page, calibration.results), "disagreements", _clicked)


def held_out(calibration: Calibration) -> None:
    if not calibration.held_out:
        st.info(_("From {n} rated works on, some are held out from tuning.", n=HOLD_OUT_FROM))
        return
    st.caption(_("If the judge does clearly better on the tuning works, the rubric is overfitted to them."))
    view.html(markup.held_out_table(calibration), "held-out")


def audits(calibration: Calibration) -> None:
    if calibration.audits:
        view.html(markup.audit_table(calibration.audits, calibration.results.rubric), "audits")
    else:
        st.info(_("Audit a rationale after rating a work, or from a disagreement. The tally shows here."))


def picked(calibration: Calibration) -> str | None:
    name = st.session_state.get("agreement-criterion")
    return name if name in calibration.criteria else None


def pick(name: str) -> None:
    st.session_state["agreement-criterion"] = name


def follow_edit_link(source: Source) -> None:
    """A callback cannot change the page, so it leaves word."""
    if name := st.session_state.pop("edit-next", None):
        state.choose(edit=draft.for_source(source).history().head.rubric.current_name(name))
        st.switch_page("pages/tune.py")


def audit_dialog(evaluation: Evaluation, annotations: Annotations) -> None:
    rubric = evaluation.rubric

    def side(work: Work) -> list[str]:
        name = state.chosen("criterion") or ""
        verdicts = evaluation.results.cells([work.key])[work.key, name]
        if not verdicts:
            view.html(reading.verdict_list(evaluation.results, work, None), "verdicts", reader.open_work)
            return []
        view.html(markup.judge_side(rubric.label(name), verdicts, work), "audited")
        if (rationale := rationale_of(verdicts)) and not settings.read_only():
            _audit(evaluation, annotations, work, name, rationale)
        return [quote for verdict in verdicts for quote in verdict.evidence]

    reader.dialog(evaluation.results.by_key, side, evaluation.provenance)


def _audit(evaluation: Evaluation, annotations: Annotations, work: Work, name: str, rationale: str) -> None:
    if not (person := rater.current()):
        rater.ask(_("Audit this rationale"))
        return
    controls.bound(
        st.radio,
        _("Audit this rationale"),
        "audit",
        annotations.finding(work, person, evaluation.rubric, name, rationale) or None,
        lambda finding: annotations.audit(work, person, evaluation.rubric, {name: (finding, rationale)}),
        options=list(findings()),
        format_func=findings().get,
    )


def _clicked(choice: dict[str, str]) -> None:
    if "edit" in choice:
        st.session_state["edit-next"] = choice["edit"]
    else:
        reader.open_work(choice)
