"""Uploading works: the files, which fields hold the text and the id, and what will be imported."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from pages.widgets.shared import uploads, view
from pages.widgets.shared.notices import errors_shown, md
from sanso.base.errors import SansoError
from sanso.base.i18n import _, ngettext
from sanso.domain.works import Work, as_text, clipped
from sanso.views.shared.elements import muted, table
from sanso.workflows.uploads import SUFFIXES, TEXT_SUFFIXES, MissingField, Upload, fields_of, works_in

_SHOWN = 3


def works() -> tuple[list[Work], str]:
    """The works so far, and the first file's name. A failure shows in place, and loses no typing."""
    files = st.file_uploader(
        _("A table, a file of chats, or text files"),
        [*SUFFIXES, *TEXT_SUFFIXES],
        accept_multiple_files=True,
        help=_("The columns work_id and title are optional. Any other column becomes an input."),
    )
    with errors_shown():
        read = [upload for file in files if (upload := uploads.readable(file))]
        if files and len(read) == len(files):
            return _choose_and_read(read, " ".join(file.file_id for file in files)), files[0].name
    return [], ""


def _choose_and_read(files: Sequence[Upload], key: str) -> list[Work]:
    text = work_id = None
    if found := _fields(files, key):
        labels = {name: f"{name}: {clipped(as_text(example), 40)}" for name, example in found.items()}
        left, right = st.columns(2)
        text = left.selectbox(
            _("The text to judge"),
            list(labels),
            None,
            labels.__getitem__,
            key=f"text {key}",
            placeholder=_("automatic"),
        )
        work_id = right.selectbox(
            _("Each work's id"),
            list(labels),
            None,
            labels.__getitem__,
            key=f"id {key}",
            placeholder=_("automatic"),
        )
    try:
        read = _works(files, key, text, work_id)
    except MissingField:
        st.info(_("Pick the field that holds the text."))
        return []
    _preview(read)
    return read


def _preview(read: Sequence[Work]) -> None:
    st.caption(md(ngettext("{n} work", "{n} works", len(read))))
    rows = [[work.id or "–", clipped(work.text, 80), muted(", ".join(work.inputs))] for work in read[:_SHOWN]]
    view.html(table(["work_id", _("Text"), _("Inputs")], rows), "uploaded-works")


@st.cache_resource(ttl=300, max_entries=2, show_spinner=False)
def _fields(_files: Sequence[Upload], key: str) -> dict[str, Any]:
    try:
        return fields_of(_files)
    except SansoError:  # reading the works says what is wrong, and may well get by without this guess
        return {}


@st.cache_resource(ttl=300, max_entries=2, show_spinner=False)
def _works(_files: Sequence[Upload], key: str, text: str | None, work_id: str | None) -> list[Work]:
    return works_in(_files, text, work_id)
