"""Sanso from a notebook or script. The CLI is a thin layer over these functions.

Each takes `tracking_uri`, which defaults to MLFLOW_TRACKING_URI and then to the embedded store.
"""

from ..errors import SansoError
from ..rubric import Rubric
from ..works import Work
from .calibrating import *  # noqa: F403
from .comparing import *  # noqa: F403
from .health import *  # noqa: F403
from .judging import import_works, judge, scores
from .reporting import *  # noqa: F403
from .selecting import *  # noqa: F403

__all__ = ["Rubric", "SansoError", "Work", "import_works", "judge", "scores"]
