"""How much of what was asked for stands behind a figure."""

from typing import NamedTuple


class Coverage(NamedTuple):
    """Counts of verdicts. Those that do not apply to a work were never asked for."""

    asked: int
    decided: int
    errors: int

    @property
    def undecided(self) -> int:
        """In error, or not yet judged."""
        return self.asked - self.decided

    @property
    def is_whole(self) -> bool:
        return self.asked > 0 and not self.undecided
