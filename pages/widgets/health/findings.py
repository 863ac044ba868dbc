"""The findings, each with what shows it and the way to the rubric text."""

from functools import partial

import streamlit as st

from pages.widgets.shared import actions, controls, draft, reader, view
from pages.widgets.shared.loading import Reads
from pages.widgets.shared.notices import md
from pages.widgets.tune.editor import GENERAL, SCALE
from sanso.analysis.health import Finding, FindingKind, Health, examine, kind_title
from sanso.base import i18n, settings
from sanso.base.i18n import _, ngettext
from sanso.domain.evaluation import Evaluation
from sanso.domain.rubric import LAYERS, Rubric, layer_title
from sanso.domain.rubric.edits import Place
from sanso.views.health import markup, text
from sanso.views.health.charts import finding_figure

_examined: Reads[Health] = Reads(4)


def draw(evaluation: Evaluation) -> None:
    key = evaluation, i18n.current()
    health = _examined.get(key, lambda _progress: examine(evaluation.results), _("Checking the verdicts…"))
    st.caption(
        _(
            "These checks count scores and match exact words. They do not read for meaning;"
            " the model checks do."
        )
    )
    show(health, evaluation, "finding")


def show(health: Health, evaluation: Evaluation, key: str) -> None:
    main, side = st.columns([3, 1], gap="large")
    with main:
        if not health.findings:
            st.info(text.nothing_found(health))
        for kind in dict.fromkeys(finding.kind for finding in health.findings):
            with st.container(border=True, gap="small"):
                st.markdown(f"#### {kind_title(kind)}", anchors=False)
                if not settings.read_only():
                    st.caption(_advice(kind))
                for number, finding in enumerate(health.findings):
                    if finding.kind == kind:
                        _finding(finding, evaluation, f"{key}-{evaluation.run.id}-{number}")
    with side:
        view.html(markup.coverage(health), f"{key}-coverage")


def _finding(finding: Finding, evaluation: Evaluation, key: str) -> None:
    results, size = evaluation.results, ngettext("n = {n} work", "n = {n} works", finding.n)
    caveats = [_("references included")] if finding.n > len(results.counted) else []
    note = " · ".join([size, *caveats, *([_("too few to be sure")] if finding.tentative else [])])
    st.markdown(f"{md(finding.message)} :{'gray' if finding.tentative else 'orange'}-badge[{note}]")
    shown, footer = st.container(), st.container(horizontal=True, vertical_alignment="center", gap="small")

    def pager(count: int, size: int) -> slice:
        with footer:
            return controls.page_of(count, size, key)

    with shown:
        if figure := finding_figure(finding, results):
            view.chart(figure, key, reader.open_work)
        else:
            view.html(markup.evidence(finding, results, pager), key, reader.open_work)
    with footer:
        for part, label in dict(_part(results.rubric, place) for place in finding.places).items():
            actions.button(
                md(label),
                partial(draft.open_on_tune, results.rubric, part),
                key=f"{key}-{part}",
                icon=":material/visibility:" if settings.read_only() else ":material/edit:",
                size="small",
            )


def _part(rubric: Rubric, place: Place) -> tuple[str, str]:
    """What Tune's editor calls a place in the rubric, and its title."""
    if len(place) > 2:
        return place[2], rubric.label(place[2])
    for layer in LAYERS:
        if place == (layer, "anchors"):
            return SCALE + layer, _("{layer} anchors", layer=layer_title(layer))
        if place[0] == layer:
            return SCALE + layer, _("{layer} scale", layer=layer_title(layer))
    return GENERAL, _("Checks and task")


def _advice(kind: FindingKind) -> str:
    return {
        "errors": _("Remove the cause, then retry the failed calls on Scores."),
        "saturated": _("Unless the works really are alike in this, say what a different score looks like."),
        "no_separation": _("If you rate the references higher, say in the scale what sets them apart."),
        "halo": _("Move caps that all criteria share into the one criterion where each belongs."),
        "unstable": _("Say what separates one score from the next, or lower the temperature."),
        "ungrounded": _("Ask for exact quotes, or try a stronger model."),
        "length_bias": _("If length should not count, say so in the scale."),
        "retold": _("Describe a structure in general terms, or check the judge on other works."),
        "complaint": _("Move caps that all criteria share into the one criterion where each belongs."),
    }[kind]
