"""What a user has prepared for a run's next version. It outlives a reload, and a generation that fails."""

from collections.abc import Callable
from typing import Any

from sanso.store import Store, drafts

Rows = list[dict[str, Any]]


class NextVersion:
    def __init__(self, store: Store, user: str, run_id: str) -> None:
        self.key = f"{user} {store.name} {run_id}"

    @property
    def prompt(self) -> str | None:
        """The `NAME@VERSION` that was last saved for it, or picked to start from."""
        reference: str | None = drafts.recall(f"next prompt {self.key}")
        return reference

    def start_from(self, reference: str | None) -> None:
        drafts.remember(f"next prompt {self.key}", reference)

    @property
    def drafted(self) -> Rows:
        """Model-written inputs, with the user's edits."""
        rows: Rows = drafts.recall(f"drafted inputs {self.key}", [])
        return rows

    def change_drafted(self, change: Callable[[Rows], Rows]) -> None:
        drafts.remember(f"drafted inputs {self.key}", change(self.drafted))
