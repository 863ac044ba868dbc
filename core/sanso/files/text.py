"""From a file to its text."""

import re
from contextlib import suppress
from pathlib import Path

import chardet

from sanso.base.errors import SansoError
from sanso.base.i18n import _

MAX_MEGABYTES = 500
# What editors, and Japanese and Western Excel, write.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932", "cp1252"]
# A table whose only Japanese is a name or two is valid in both, and a guess would garble it.
_JAPANESE_WORD = re.compile("(?=.*[ぁ-鿿]{2})[^\ufffd]*", re.DOTALL)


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


def decode(data: bytes, name: str) -> str:
    found = chardet.detect(
        data,
        include_encodings=_ENCODINGS,
        no_match_encoding="cp932",
        max_bytes=len(data) + 1,
        compat_names=False,
    )
    if found["encoding"] == "cp1252" and _JAPANESE_WORD.fullmatch(data.decode("cp932", "replace")):
        raise SansoError(_("{name} could be Shift_JIS or Windows-1252. Save it as UTF-8.", name=name))
    with suppress(UnicodeDecodeError):
        if found["encoding"] and "\x00" not in (text := data.decode(found["encoding"])):
            return unix_lines(text)
    raise SansoError(_("{name} is not text in a known encoding. Save it as UTF-8.", name=name))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path.name)
