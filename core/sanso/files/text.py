"""From a file to its text."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import chardet

from sanso.base.errors import SansoError
from sanso.base.i18n import _

# One emoji makes Python hold every character in four bytes, and an import should fit in 2 GB.
MAX_MEGABYTES = 150
# What editors, and Japanese and Western Excel, write.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932", "cp1252"]
LEGACY_ENCODINGS = {"cp932": "Shift_JIS", "cp1252": "Windows-1252"}
"""They carry no mark, and the same bytes can be valid in both."""
# The confidence from which chardet is sure. English alone earns 0.6, whatever the few other bytes are.
_SURE = {"cp932": 0.2, "cp1252": 0.8}
# chardet takes terminal colour codes for a sign of binary data.
_WITHOUT_ESCAPES = bytes.maketrans(b"\x1b\x07\x08", b"   ")


class AmbiguousEncoding(SansoError):
    def __init__(self, name: str, readings: Mapping[str, str]) -> None:
        self.samples = {encoding: _first_odd_words(text) for encoding, text in readings.items()}
        """Where the readings first differ, as each has it."""
        super().__init__(
            _(
                "{name} could be Shift_JIS (“{cp932}”) or Windows-1252 (“{cp1252}”). "
                "Save it as UTF-8, or import it with --encoding cp932 or --encoding cp1252.",
                name=name,
                **self.samples,
            )
        )


def require_small(path: Path, size: int) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise SansoError(
            _("{name} is larger than {limit} MB. Split it.", name=path.name, limit=MAX_MEGABYTES)
        )


def read_bytes(path: Path) -> bytes:
    try:
        require_small(path, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise SansoError(_("Cannot read {path}: {cause}.", path=path, cause=error.strerror)) from None


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Without an `encoding` it is detected, and never guessed where that could garble the text."""
    try:
        text = data.decode(encoding or _detected(data, name)).removeprefix("\ufeff")
    except LookupError:
        raise SansoError(_("{name} is not an encoding. Try utf-8, cp932 or cp1252.", name=encoding)) from None
    except UnicodeError:
        text = "\x00"
    if "\x00" not in text:
        return unix_lines(text)
    if encoding:
        raise SansoError(_("{name} is not text in {encoding}.", name=name, encoding=encoding))
    raise SansoError(_("{name} is not text in a known encoding. Save it as UTF-8.", name=name))


def _detected(data: bytes, name: str) -> str:
    found = chardet.detect(
        data.translate(_WITHOUT_ESCAPES),
        include_encodings=_ENCODINGS,
        no_match_encoding="cp932",
        max_bytes=len(data) + 1,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise UnicodeError
    if found["confidence"] < _SURE.get(found["encoding"], 0) and not data.isascii():
        with suppress(UnicodeError):
            raise AmbiguousEncoding(name, {encoding: data.decode(encoding) for encoding in LEGACY_ENCODINGS})
    return found["encoding"]


def _first_odd_words(text: str) -> str:
    start = next(index for index, character in enumerate(text) if not character.isascii())
    return " ".join(text[max(start - 12, 0) : start + 18].split())


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), path.name, encoding)
