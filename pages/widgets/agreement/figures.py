"""The Agreement page's sections."""

from functools import partial

import streamlit as st

from pages.widgets.shared import controls, draft, rater, reader, state, view
from pages.widgets.shared.notices import md
from sanso.analysis.agreement_statistics import FEWEST_FOR_INTERVAL
from sanso.analysis.calibration import Calibration
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.links import label_of
from sanso.domain.ratings import HOLD_OUT_FROM, findings, rationale_of
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work
from sanso.views.agreement import markup, text
from sanso.views.agreement.charts import confusion_plot
from sanso.views.scores import reading
from sanso.views.shared.elements import tag
from sanso.workflows.annotations import Annotations

CARDS = 8


def notes(calibration: Calibration) -> None:
    rubric = calibration.results.rubric
    if caveats := text.caveats(calibration.to_data(), partial(label_of, rubric)):
        st.warning("  \n".join(map(md, caveats)))


def by_criterion(calibration: Calibration) -> None:
    view.html(
        markup.agreement_tables(calibration.criteria, _picked(calibration)), "agreement", _pick_in_table
    )
    st.caption(
        _(
            "Against each work's mean rating, with 95% intervals. Bias above 0: the judge scores higher. "
            "Kappa is quadratic-weighted. Raters' alpha is how well people agree with each other: "
            "where it is low, no judge can do well."
        )
    )
    st.markdown("**" + _("What people would have said") + "**")
    if table := markup.people_table(calibration.to_data(), calibration.results.rubric):
        view.html(table, "people")
        st.caption(text.estimate_method())
    else:
        st.caption(
            _(
                "An estimate for the whole run takes {n} works that were rated at random: in Rate's order, "
                "or imported as a random sample.",
                n=FEWEST_FOR_INTERVAL,
            )
        )
    _detail(calibration)


def _detail(calibration: Calibration) -> None:
    """The plot and the largest disagreements, of all criteria or of the one picked in the table."""
    name, labels = _picked(calibration), {name: a.target.label for name, a in calibration.criteria.items()}
    pairs = [pair for pair in calibration.disagreements if name in (None, pair.criterion)]
    plotted = name or (pairs[0].criterion if pairs else next(iter(labels)))
    # The table may be taller than the window, so each click in it scrolls here.
    clicks = st.session_state.get("agreement-clicks", 0)
    revealing = st.session_state.pop("agreement-reveal", False)
    view.html(
        tag("div", css="landing", data_clicks=clicks), "landing", reveal=".landing" if revealing else ""
    )
    left, right = st.columns([9, 5], gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("**" + _("Largest disagreements") + f"** · {len(pairs):,}", width="stretch")
            choices = {"": _("All criteria")} | labels
            controls.select(
                _("Criterion"),
                "disagreeing",
                choices,
                name or "",
                _pick,
                label_visibility="collapsed",
                width=240,
            )
        if calibration.held_out:
            st.caption(_("Held-out works are not listed, so that you cannot tune to them."))
        if pairs:
            cards = st.container()
            page = pairs[controls.page_of(len(pairs), CARDS, f"disagreements-{name}")]
            with cards:
                view.html(
                    markup.disagreement_cards(page, calibration),
                    "disagreements",
                    partial(_clicked, calibration.results.rubric),
                )
        else:
            st.info(
                text.no_disagreement([a for other, a in calibration.tuning.items() if name in (None, other)])
            )
    with right:
        st.markdown(f"**{md(labels[plotted])}**")
        if calibration.criteria[plotted].n:
            view.chart(confusion_plot(calibration.criteria[plotted]), "confusion")


def held_out(calibration: Calibration) -> None:
    if not calibration.held_out:
        st.info(_("From {n} rated works on, some are held out from tuning.", n=HOLD_OUT_FROM))
        return
    st.caption(
        _(
            "Previews, Draft and Improve now leave these works out, so they are the fairer test. "
            "Mind their wide intervals."
        )
    )
    view.html(markup.held_out_table(calibration), "held-out")


def audits(calibration: Calibration) -> None:
    if calibration.audits:
        view.html(markup.audit_table(calibration.audits, calibration.results.rubric), "audits")
    elif settings.read_only():
        st.info(_("No data"))
    else:
        st.info(_("Audit a rationale after rating a work, or from a disagreement. The tally shows here."))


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
        f"audit {work.key} {name}",
        annotations.finding(work, person, evaluation.rubric, name, rationale) or None,
        lambda finding: annotations.audit(work, person, evaluation.rubric, {name: (finding, rationale)}),
        options=list(findings()),
        format_func=findings().get,
    )


def _picked(calibration: Calibration) -> str | None:
    name = st.session_state.get("agreement-criterion")
    return name if name in calibration.criteria else None


def _pick(name: str) -> None:
    st.session_state["agreement-criterion"] = name


def _pick_in_table(choice: dict[str, str]) -> None:
    _pick(choice["criterion"])
    st.session_state["agreement-clicks"] = st.session_state.get("agreement-clicks", 0) + 1
    st.session_state["agreement-reveal"] = True


def _clicked(rubric: Rubric, choice: dict[str, str]) -> None:
    if "edit" in choice:
        draft.open_on_tune(rubric, choice["edit"])
    else:
        reader.open_work(choice)
