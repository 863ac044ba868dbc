"""A comparison's three layers, its pairs and its prompts."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.shared import controls, data, frozen, reader, state, view
from pages.widgets.shared.notices import md
from sanso.analysis.comparison import Comparison
from sanso.analysis.intervals import FEWEST
from sanso.base import i18n
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.pairing import Pair
from sanso.domain.prompts import Version
from sanso.domain.rubric import Layer, layer_title
from sanso.domain.works import Work
from sanso.views.comparison import charts, markup, works
from sanso.views.shared.elements import work_name
from sanso.workflows.browsing import Store
from sanso.workflows.comparison import prompt_versions

_PAGE = 15
_WORKS = 20


def pick(comparisons: list[Comparison]) -> Comparison:
    """With several versions, a table of them all chooses the one to look at."""
    if len(comparisons) > 1:
        view.html(markup.overview_table(comparisons), "versions", lambda choice: state.choose(**choice))
    return next((c for c in comparisons if c.after.run.id == state.chosen("version")), comparisons[0])


def provenance(comparison: Comparison) -> None:
    facts = [side.provenance for side in comparison.sides]
    if comparison.comparable and (name := comparison.frozen_as) in frozen.names():
        facts = [
            next(s.provenance for s in comparison.sides if s.judge.frozen_as),
            frozen.load(name).standing,
        ]
    if any(side.run.is_sample for side in comparison.sides):
        facts.append(_("The stories are model-written"))
    if comparison.is_paired and not comparison.same_works:
        facts.append(_("Paired on {fields}", fields=", ".join(comparison.fields)))
    if not comparison.same_works and (lengths := comparison.length).n:
        facts.append(
            _("Mean length {old:,.0f} → {new:,.0f} characters", old=lengths.before, new=lengths.after)
        )
    st.caption(md(" · ".join(dict.fromkeys(facts))))


def draw(comparison: Comparison) -> None:
    pairing = comparison.pairing
    alone = len(pairing.only_before) + len(pairing.only_after)
    offered = [
        (_quality, layer_title("quality"), comparison.criteria),
        (_requirements, layer_title("requirement"), comparison.requirements.names),
        (_diagnostics, layer_title("diagnostic"), comparison.diagnostics),
        (_pairs, _("Pairs"), pairing.pairs),
        (_prompts, _("Prompt"), not comparison.same_works),
        (_judges, _("How the judges differ"), comparison.differences),
        (_unpaired, _("Unpaired ({n:,})", n=alone), alone),
    ]
    if parts := {part: label for part, label, present in offered if present}:
        part, tab = controls.tabs(parts, "compared-layer")
        with tab:
            part(comparison)
    _pair_dialog(comparison)


def _quality(comparison: Comparison) -> None:
    pairs = len(comparison.pairing.pairs) if comparison.is_paired else 0
    few = comparison.quality.n < FEWEST
    if few:
        _works(comparison)
    _changes(comparison, "quality")
    if few:
        return
    st.caption(
        _("Each criterion's word allows for testing many at once, so it is stricter than its interval.")
    )
    if not 0 < pairs <= _WORKS:
        for number, histogram in enumerate(charts.version_histograms(comparison)):
            view.chart(histogram, f"quality-means-{number}")
    _works(comparison)


def _works(comparison: Comparison) -> None:
    if comparison.same_works:  # `same_works` has shown them above
        return
    if comparison.is_paired:
        st.markdown("**" + _("Scores per work, the largest change first") + "**")
        _works_table(works.of_pairs(comparison), "pair-scores")
    elif comparison.quality.n < FEWEST:
        _works_table(works.one_by_one(comparison, comparison.works), "all-works", openable=False)


def same_works(evaluations: Sequence[Evaluation]) -> None:
    st.subheader(_("The same works under each judge"))
    _works_table(works.of_same_works(evaluations), "same-works")


def _works_table(found: works.WorksTable, key: str, openable: bool = True) -> None:
    shown = found.part(controls.page_of(len(found.lines), _WORKS, key))

    def name_of(work: Work) -> object:
        return work_name(work) if openable and not work.reference else works.plain_name(work)

    view.html(works.as_html(shown, name_of), key, reader.open_work)
    language = i18n.current()

    def markdown() -> str:
        with i18n.speaking(language):  # it is called on the click, outside any tab's run
            return works.as_markdown(found)

    st.download_button(
        _("This table as Markdown"),
        markdown,
        "works.md",
        key=f"{key}-markdown",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def _requirements(comparison: Comparison) -> None:
    view.html(markup.requirement_table(comparison), "requirement-table")
    flips = comparison.requirements.flips
    shown = flips[controls.page_of(len(flips), _PAGE, "flips")]
    view.html(markup.flip_cards(comparison, shown), "flips", reader.open_work)


def _diagnostics(comparison: Comparison) -> None:
    st.caption(_("Shifts in style. Neither direction is better."))
    _changes(comparison, "diagnostic")


def _changes(comparison: Comparison, layer: Layer) -> None:
    table = st.container()
    if plots := charts.change_plots(comparison, layer):
        left, table = st.columns([2, 3], gap="medium")
        with left:
            for number, plot in enumerate(plots):
                view.chart(plot, f"{layer}-change-{number}")
    with table:
        view.html(markup.change_table(comparison, layer), f"{layer}-table")


def _pairs(comparison: Comparison) -> None:
    def choose(choice: dict[str, str]) -> None:
        state.choose(pair=choice["work"], criterion=choice.get("criterion"))

    left, right = st.columns([1, 3], gap="medium")
    with left:
        rows = controls.page_of(len(comparison.pairing.pairs), _PAGE, "pairs")
        pair = _pair_with(comparison, state.chosen("pair")) or comparison.ranked_pairs[rows][0][0]
        view.html(markup.pair_table(comparison, rows, pair), "pair-list", choose)
    with right:
        _read(comparison, pair, "pair", choose)


def _read(comparison: Comparison, pair: Pair, key: str, on_pick: view.Picked) -> None:
    names = [*comparison.criteria, *comparison.earlier_names, ""]
    opened = state.chosen("criterion") or names[0]
    view.html(markup.pair_scores(comparison, pair, opened), f"{key}-scores", on_pick)
    view.html(markup.pair_texts(comparison, pair, opened), f"{key}-texts")
    if inputs := markup.pair_inputs(comparison, pair):
        with st.expander(_("Inputs")):
            view.html(inputs, f"{key}-inputs")


def _pair_dialog(comparison: Comparison) -> None:
    pair = _pair_with(comparison, state.chosen("work"))
    if pair:
        controls.dialog(
            "work",
            pair.label,
            lambda: _read(comparison, pair, "opened", reader.open_work),
            "large",
            lambda: state.choose(work=None, criterion=None),
        )


def _pair_with(comparison: Comparison, key: str | None) -> Pair | None:
    return next(
        (pair for pair in comparison.pairing.pairs if key in [work.key for side in pair for work in side]),
        None,
    )


def _prompts(comparison: Comparison) -> None:
    key = state.store().address, [side.run.prompts for side in comparison.sides], data.epoch()
    view.html(markup.prompt_diff(*_versions(state.store(), comparison, key)), "prompt-diff")


def _judges(comparison: Comparison) -> None:
    view.html(markup.difference_list(comparison), "differences")


def _unpaired(comparison: Comparison) -> None:
    _pairs, *alone = comparison.pairing
    _works_table(works.one_by_one(comparison, alone), "unpaired", openable=False)


@st.cache_resource(max_entries=8, show_spinner=False)
def _versions(_store: Store, _comparison: Comparison, key: object) -> tuple[list[Version], list[Version]]:
    return prompt_versions(_store, _comparison)
