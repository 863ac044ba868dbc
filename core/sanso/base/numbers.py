"""Numbers as people read them."""

from collections.abc import Callable

import numpy as np


def two_places(number: float) -> str:
    """Halves round up, as people expect: means of eight scores often end in 5."""
    return f"{number + np.copysign(1e-9, number):.2f}"


def with_sign(number: float, written: Callable[[float], str] = two_places) -> str:
    """A change. One that rounds to nothing has no sign."""
    size = written(abs(number))
    return size if size == written(0) else ("+" if number > 0 else "−") + size
