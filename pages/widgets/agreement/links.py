"""Counting feedback that has a name of its own as ratings of a criterion."""

from functools import partial

import streamlit as st

from pages.widgets.shared import controls, data
from pages.widgets.shared.notices import md
from sanso.base import settings
from sanso.base.i18n import _, ngettext
from sanso.domain.links import fitting
from sanso.domain.rubric import Rubric
from sanso.workflows.annotations import Annotations

_MOST_SHOWN = 10


def draw(annotations: Annotations, rubric: Rubric) -> None:
    unused = annotations.placed(rubric).unused
    if unused:
        text = ngettext(
            "{n} rating fits no criterion or scale of this rubric: {names}.",
            "{n} ratings fit no criterion or scale of this rubric: {names}.",
            unused.total(),
            names=", ".join(list(unused)[:_MOST_SHOWN]),
        )
        st.caption(md(text))
    if settings.read_only():
        return

    def link(name: str, target: str) -> None:
        annotations.link({name: target or None})
        data.refresh()

    names = [name for name in dict.fromkeys([*annotations.links, *unused]) if name not in rubric.layers]
    choices = {name: fitting(rubric, annotations.values_of(name)) for name in names}
    linkable = [name for name in names if choices[name] or name in annotations.links]
    with st.container(horizontal=True, gap="small"):
        for name in sorted(linkable[:_MOST_SHOWN]):
            linked = annotations.links.get(name, "")
            controls.select(
                md(_("Count {name} as", name=name)),
                f"link {annotations.run_id} {name}",
                {"": _("Nothing")} | {target.name: target.label for target in choices[name]},
                rubric.current_name(linked) or linked,
                partial(link, name),
                width=260,
            )
