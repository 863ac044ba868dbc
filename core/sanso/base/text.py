"""Plain text: what any store can hold, and its sentences."""

import re

# Half of a surrogate pair, or a NUL, is legal in JSON but cannot be stored.
_UNSTORABLE = re.compile("[\ud800-\udfff\x00]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]
