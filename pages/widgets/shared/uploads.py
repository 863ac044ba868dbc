"""Uploaded files, once their encoding is certain."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.workflows.uploads import LEGACY_ENCODINGS, AmbiguousEncoding, Upload, as_utf8


def readable(file: UploadedFile) -> Upload | None:
    """The file in UTF-8. Where it reads in two ways, both are shown, and it is None until the user picks."""
    try:
        return _as_utf8(file, file.file_id, None)
    except AmbiguousEncoding as doubt:
        samples = doubt.samples
    encoding = st.radio(
        md(_("{name} can be read in two ways. Which is right?", name=file.name)),
        list(samples),
        index=None,
        format_func=lambda name: md(f"{samples[name]} ({LEGACY_ENCODINGS[name]})"),
        key=f"encoding {file.file_id}",
    )
    return _as_utf8(file, file.file_id, encoding) if encoding else None


@st.cache_resource(ttl=300, max_entries=4, show_spinner=False)
def _as_utf8(_file: UploadedFile, file_id: str, encoding: str | None) -> Upload:
    return as_utf8(Upload(_file.name, _file.getvalue()), encoding)
