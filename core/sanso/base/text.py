"""Text that any store can hold."""

import re

# Half of a surrogate pair, or a NUL, is legal in JSON but cannot be stored.
_UNSTORABLE = re.compile("[\ud800-\udfff\x00]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)
