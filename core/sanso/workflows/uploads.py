"""Reading what a user uploads, exactly as the same files on disk are read."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sanso.domain.ratings import Rating
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work
from sanso.files.scores import Table, read_ratings
from sanso.files.tables import SUFFIXES
from sanso.files.text import LEGACY_ENCODINGS, AmbiguousEncoding, decode
from sanso.files.uploads import as_folder, upload_as_file
from sanso.files.works import TEXT_SUFFIXES, MissingField, Reading, fields_in, read_works

__all__ = [
    "LEGACY_ENCODINGS",
    "SUFFIXES",
    "TEXT_SUFFIXES",
    "AmbiguousEncoding",
    "MissingField",
    "Upload",
    "as_utf8",
    "fields_of",
    "ratings_in",
    "works_in",
]


class Upload(NamedTuple):
    name: str
    data: bytes


def as_utf8(upload: Upload, encoding: str | None = None) -> Upload:
    """Raises `AmbiguousEncoding` if the user has to say which encoding it is in."""
    if Path(upload.name).suffix.lower().startswith(".xls"):
        return upload
    return Upload(upload.name, decode(upload.data, upload.name, encoding).encode("utf-8-sig"))


def works_in(uploads: Sequence[Upload], text: str | None = None, id: str | None = None) -> list[Work]:
    """Files that are uploaded together are read as one folder."""
    with as_folder(uploads) as folder:
        return read_works(folder, Reading(text=text, id=id))


def fields_of(uploads: Sequence[Upload]) -> dict[str, Any]:
    with as_folder(uploads) as folder:
        return fields_in(folder)


def ratings_in(upload: Upload, works: Sequence[Work], rubric: Rubric, skip_unknown: bool) -> Table[Rating]:
    with upload_as_file(upload.name, upload.data) as path:
        return read_ratings(path, works, rubric, skip_unknown)
