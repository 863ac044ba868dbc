"""Which works a preview is judged on."""

from typing import Any

import streamlit as st

from pages.widgets.shared import annotation_cache, controls
from sanso.base.i18n import _, ngettext
from sanso.domain.ratings import rating_order
from sanso.domain.works import Work
from sanso.workflows import drafting
from sanso.workflows.works import Source

DEFAULT_WORKS = 10


def chosen_works(source: Source) -> list[Work]:
    choice = _choice(source)
    own, picked = _open_to_tuning(source), set(choice["picked"])
    rated = annotation_cache.at_hand(source).rated_by()
    # Rated works come first, since only they can show what an edit did to agreement.
    order = rating_order(work for work in own if work.key in rated)
    order += [work for work in _spread(own) if work.key not in rated]
    keys = {work.key for work in own if work.key in picked} or {work.key for work in order[: choice["count"]]}
    attached = (
        {work.key for contents in source.attached for work in contents.works}
        if choice["references"]
        else set()
    )
    return [work for work in source.works if work.key in keys or work.key in attached]


def repeats(source: Source) -> int:
    return int(_choice(source)["repeats"])


def chooser(source: Source, count: int) -> None:
    choice, own = _choice(source), _open_to_tuning(source)

    def setter(name: str) -> Any:
        def store(value: Any) -> None:
            st.session_state[_name(source)] = changed = _choice(source) | {name: value}
            drafting.remember(_name(source), changed)

        return store

    label = ngettext("On {n} work", "On {n} works", count)
    with (popover := st.popover(label, key="preview-works", icon=":material/checklist:", on_change="rerun")):
        if not popover.open:
            return
        controls.bound(
            st.number_input,
            _("How many of {n:,} works: rated ones first, then evenly spread", n=len(own)),
            "preview-count",
            min(choice["count"], len(own)),
            setter("count"),
            min_value=1,
            max_value=len(own),
            disabled=bool(choice["picked"]),
        )
        if held := len(source.contents.works) - len(own):
            st.caption(
                ngettext("{n} work is held out from tuning.", "{n} works are held out from tuning.", held)
            )
        labels = controls.distinct({work.key: work.label for work in own})
        controls.bound(
            st.multiselect,
            _("Or exactly these"),
            "preview-picked",
            [key for key in choice["picked"] if key in labels],
            setter("picked"),
            options=list(labels),
            format_func=labels.get,
        )
        if source.attached:
            controls.bound(
                st.checkbox,
                _("With the reference works"),
                "preview-references",
                choice["references"],
                setter("references"),
            )
        controls.bound(
            st.number_input,
            _("Repeats of each call"),
            "preview-repeats",
            choice["repeats"],
            setter("repeats"),
            min_value=1,
            max_value=10,
        )


def _open_to_tuning(source: Source) -> list[Work]:
    held_out, own = annotation_cache.at_hand(source).held_out, source.contents.works
    return [work for work in own if work.key not in held_out] or own


def _name(source: Source) -> str:
    return f"preview {source.run.id}"


def _choice(source: Source) -> dict[str, Any]:
    if _name(source) not in st.session_state:
        st.session_state[_name(source)] = drafting.recall(_name(source), {})
    return {
        "count": DEFAULT_WORKS,
        "picked": [],
        "references": True,
        "repeats": 1,
        **st.session_state[_name(source)],
    }


def _spread(works: list[Work]) -> list[Work]:
    """From all over the run, in a fixed order, so a larger count keeps the works already paid for."""
    bits = max(len(works) - 1, 1).bit_length()
    order = sorted(range(len(works)), key=lambda index: f"{index:0{bits}b}"[::-1])
    return [works[index] for index in order]
