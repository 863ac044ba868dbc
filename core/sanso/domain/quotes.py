"""Finding a judge's quotes in the text."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from sanso.domain.works import as_text

Span = tuple[int, int]
_LONGEST_FOLDED = 200_000  # folding takes forty bytes a character, and evidence can be far longer
_ELLIPSIS = re.compile(r"\[?(?:…+|\.{3,})\]?|[（(]中略[）)]")
# A judge that straightens or adds quotation marks has still quoted the text.
_IGNORED = set("\"'‘’“”「」『』*_")
_DASHES = str.maketrans("—–―‐", "----")


def locate(quote: str, text: str) -> list[Span]:
    """Where the quote stands, in pieces if it has an ellipsis. Empty if it is not in the text."""
    if len(text) > _LONGEST_FOLDED:
        return _exactly(quote, text)
    folded, origins = _fold(text)
    for pieces in [quote], _ELLIPSIS.split(quote):
        needles = [needle for piece in pieces if (needle := _fold(piece)[0].strip(".,。、"))]
        spans, position = [], 0
        for needle in needles:
            start = folded.find(needle, position)
            if start < 0:
                break
            position = start + len(needle)
            spans.append((origins[start], origins[position - 1] + 1))
        else:
            if spans:
                return spans
    return _exactly(quote, text)


def input_quoted(quote: str, inputs: Mapping[str, object]) -> str | None:
    """The input that a quote is from. A judge sees each under its name, and may quote that too."""
    return next((name for name, value in inputs.items() if locate(quote, f"{name}: {as_text(value)}")), None)


def _exactly(quote: str, text: str) -> list[Span]:
    return [(text.index(quote), text.index(quote) + len(quote))] if quote and quote in text else []


@lru_cache(maxsize=256)
def _fold(text: str) -> tuple[str, list[int]]:
    """The text without differences of case, width and spacing, and where each character came from."""
    kept = [
        (folded, index)
        for index, character in enumerate(text.translate(_DASHES))
        for folded in _fold_character(character)
    ]
    return "".join(folded for folded, _index in kept), [index for _folded, index in kept]


@lru_cache(maxsize=20_000)
def _fold_character(character: str) -> str:
    folded = unicodedata.normalize("NFKD", character).casefold()
    return "".join(part for part in folded if not part.isspace() and part not in _IGNORED)
