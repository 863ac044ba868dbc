"""Messages in the reader's language, from the gettext catalogues in `locales/`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "ja": "日本語"}
_chosen: ContextVar[str | None] = ContextVar("language", default=None)
_fallback: Callable[[], str] | None = None


def current() -> str:
    return _chosen.get() or (_fallback() if _fallback else "en")


def use_fallback(language_of_caller: Callable[[], str]) -> None:
    """How to find the language outside a `speaking` block. The dashboard asks the calling tab."""
    global _fallback
    _fallback = language_of_caller


def _(message: str, /, **values: object) -> str:
    """Translate a message and fill in its `{placeholders}`."""
    translated = _catalogue(current()).get(message, message)
    return translated.format(**values) if values else translated


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    """Translate a message about `{n}` things. Japanese has one form, filed under the singular."""
    translated = _catalogue(current()).get(one, one if n == 1 else many)
    return translated.format(n=f"{n:,}", **values)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _chosen.set(code)
    try:
        yield
    finally:
        _chosen.reset(token)


@cache
def _catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    from babel.messages.pofile import read_po

    def first(forms: str | tuple[str, ...] | list[str]) -> str:
        return forms if isinstance(forms, str) else forms[0]

    with (Path(__file__).parent / "locales" / f"{code}.po").open("rb") as file:
        return {first(m.id): first(m.string) for m in read_po(file) if m.id and m.string and first(m.string)}
