"""The three layers of some results, each drawn apart from the others."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from pages.widgets.shared import controls, reader, view
from pages.widgets.shared.notices import md
from sanso.base.i18n import _, ngettext
from sanso.domain.evaluation import Evaluation
from sanso.domain.results import Results
from sanso.domain.rubric import Layer, layer_title
from sanso.domain.works import Work, matching
from sanso.views.scores import charts as distributions
from sanso.views.scores import markup as scores
from sanso.views.shared.elements import pick, table, work_name

PAGE = 20
PINNED_REFERENCES = 10
FEW_CRITERIA = 3


def draw(results: Results, key: str) -> None:
    tabs: dict[str, tuple[str, Callable[[Results, str], None], Results]] = {}
    if results.rubric.names("requirement"):
        tabs["requirement"] = layer_title("requirement"), _requirement, results
    for number, each in enumerate(results.per_quality_scale, 1):
        tabs["quality" if number == 1 else f"quality-{number}"] = scores.quality_title(each), _quality, each
    if results.rubric.names("diagnostic"):
        tabs["diagnostic"] = layer_title("diagnostic"), _diagnostic, results
    if not tabs:
        st.info(_("The rubric has no criteria."))
        return
    titles = controls.distinct({name: md(title) for name, (title, _draw, _shown) in tabs.items()})
    name, tab = controls.tabs(titles, f"{key}-layer", "quality")
    _title, draw_layer, shown = tabs[name]
    with tab:
        draw_layer(shown, f"{key}-{name}")


def first_works(evaluation: Evaluation) -> None:
    """Rows alone: a figure over so few works would pass for the whole run's."""
    results = evaluation.results
    note = _("The first {part:,} of {whole:,} works", part=len(results.works), whole=evaluation.run.size)
    st.caption(md(f"{note} · {evaluation.provenance}"))
    if results.rubric.names("quality"):
        view.chart(distributions.quality_bars(results, results.works), "first-works")
    elif layers_present := list(results.rubric.layers.values()):
        view.html(scores.layer_table(results, layers_present[0], results.works), "first-works")


def errors(results: Results, key: str) -> None:
    failed = results.errors
    if failed.empty:
        return
    title = ngettext(
        "{n} verdict is an error, not a score", "{n} verdicts are errors, not scores", len(failed)
    )
    with st.expander(title, icon=":material/warning:"):
        page = failed.iloc[controls.page_of(len(failed), 10, f"{key}-errors")]
        rows = [
            [
                work_name(results.by_key[work]),
                pick(results.rubric.label(name), work=work, criterion=name),
                cause,
            ]
            for work, name, cause in zip(page["work"], page["criterion"], page["rationale"], strict=True)
        ]
        view.html(
            table([_("Work"), _("Criterion"), _("Cause")], rows), f"{key}-error-table", reader.open_work
        )


def _requirement(results: Results, key: str) -> None:
    st.caption(_("Did each work do what was asked? Read every No."))
    works = list(results.works)
    if len(works) > PAGE or not results.rubric.names("quality"):
        overview(results, results.rubric.names("requirement"), key)
    if len(works) > PAGE:
        place = results.work_outcomes.map({"fail": 0, "undecided": 1}).fillna(2).to_dict()
        works.sort(key=lambda work: place[work.key])
    _table(results, "requirement", _page(works, key), key)


def _quality(results: Results, key: str) -> None:
    names = list(results.quality_grid.columns)
    note = scores.scale_note(results.quality_scale)
    st.caption(md(_("How well does each work do it? {scale}", scale=note)))
    is_paged = len(results.works) > PAGE
    if is_paged and len(names) > 1:
        view.chart(distributions.mean_histogram({_("Works"): results}), f"{key}-histogram")
    if is_paged or len(names) == 1:
        overview(results, names, key)
    works = _page(results.works, key, results.quality["mean"].dropna().to_dict())
    # Over a few criteria, a page of bars would only repeat the table.
    if works and len(names) > (FEW_CRITERIA if is_paged else 1):
        view.chart(distributions.quality_bars(results, works), f"{key}-by-work", reader.open_work)
    _table(results, "quality", works, key)


def _diagnostic(results: Results, key: str) -> None:
    st.caption(_("What is each work like? No value is good or bad, so there is no mean."))
    overview(results, results.rubric.names("diagnostic"), key)
    works = _page(results.works, key)
    _table(results, "diagnostic", works, key)
    for number, (scale, names) in enumerate(results.rubric.by_scale("diagnostic").items()):
        if works and len(names) > 1:
            figure = distributions.diagnostic_bars(results, works, scale)
            view.chart(figure, f"{key}-by-work-{number}", reader.open_work)


def overview(results: Results, names: Sequence[str], key: str) -> None:
    labels = {name: results.rubric.label(name) for name in names}
    view.html(scores.criterion_rows(results, labels), f"{key}-counts")


def _table(results: Results, layer: Layer, works: Sequence[Work], key: str) -> None:
    view.html(scores.layer_table(results, layer, works), f"{key}-table", reader.open_work)


def _page(works: Sequence[Work], key: str, means: dict[Any, float] | None = None) -> list[Work]:
    """The works to show, with search, order and paging if there are many. A few references stay in view."""
    references = [work for work in works if work.reference]
    pinned = references if len(references) <= PINNED_REFERENCES else []
    listed = [work for work in works if not work.reference] + ([] if pinned else references)
    if len(listed) <= PAGE:
        return listed + pinned
    with st.container(horizontal=True, vertical_alignment="center"):
        query = st.text_input(
            _("Search"),
            key=f"{key}-search-{works[0].key}",
            placeholder=_("Search the works"),
            label_visibility="collapsed",
            width=220,
        )
        listed = matching(listed, query)
        if means is not None:
            orders = {1: _("Lowest mean first"), -1: _("Highest mean first"), 0: _("Run order")}
            sign = st.selectbox(
                _("Order"),
                list(orders),
                format_func=orders.__getitem__,
                key=f"{key}-order",
                label_visibility="collapsed",
                width=190,
            )
            listed.sort(key=lambda work: (work.reference, sign * means.get(work.key, 0)))
        page = controls.page_of(len(listed), PAGE, key)
    if not listed:
        st.caption(_("No work matches."))
    return listed[page] + pinned
