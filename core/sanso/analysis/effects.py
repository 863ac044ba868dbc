"""What a new wording did to agreement with people."""

from collections.abc import Collection
from typing import NamedTuple

from sanso.analysis.agreement import Agreement


class Effect(NamedTuple):
    """Agreement on one criterion under two wordings, on the works that both have scored."""

    before: Agreement | None
    after: Agreement

    @property
    def gain(self) -> float:
        """How much closer the judge came to people, in points."""
        return round(self.before.mean_gap - self.after.mean_gap, 9) if self.before and self.after.n else 0

    def split(self, held_out: Collection[str]) -> tuple["Effect", "Effect"]:
        """On the tuning works, and on the held-out ones."""
        before, after = self
        return (
            Effect(before.without(held_out) if before else None, after.without(held_out)),
            Effect(before.on(held_out) if before else None, after.on(held_out)),
        )
