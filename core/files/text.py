"""From a file to its text."""

from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import SansoError
from ..i18n import _

MAX_MEGABYTES = 500
_ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]  # what editors, and Japanese and Western Excel, write


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise SansoError(
                _("{name} is larger than {limit} MB. Split it.", name=path.name, limit=MAX_MEGABYTES)
            )
        return path.read_bytes()
    except OSError as error:
        raise SansoError(_("Cannot read {path}: {cause}.", path=path, cause=error.strerror)) from None


def decode(data: bytes, name: str) -> str:
    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None or "\x00" in str(match):
        raise SansoError(_("{name} is not text in a known encoding. Save it as UTF-8.", name=name))
    return unix_lines(str(match))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path.name)
