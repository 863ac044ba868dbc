"""Numbers as people read them."""

import numpy as np


def two_places(number: float) -> str:
    """Halves round up, as people expect: means of eight scores often end in 5."""
    return f"{number + np.copysign(1e-9, number):.2f}"
