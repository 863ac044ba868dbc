"""Uploads as files, so that they are read exactly as files on disk are."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sanso.base.errors import SansoError
from sanso.base.i18n import _


@contextmanager
def as_folder(uploads: Iterable[tuple[str, bytes]]) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        for name, data in uploads:
            file = Path(folder, Path(name).name)
            if file.exists():
                raise SansoError(_("Two files are named {name}.", name=file.name))
            file.write_bytes(data)
        yield Path(folder)


@contextmanager
def upload_as_file(name: str, data: bytes) -> Iterator[Path]:
    with as_folder([(name, data)]) as folder:
        yield folder / Path(name).name
