"""What a paid job offers for the draft. It changes nothing until it is accepted, and outlives the tab."""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from pages.widgets.shared import actions, jobs, paying
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.workflows.models import Provider


class Offer:
    def __init__(self, *slot: Hashable) -> None:
        self._slot, self._job = slot, jobs.find(slot)

    @property
    def running(self) -> bool:
        return bool(self._job and not self._job.done)

    @property
    def value(self) -> Any:
        """None while there is nothing to accept."""
        return self._job.result.value if self._job and self._job.result else None

    @property
    def error(self) -> str:
        return str(self._job.error or "") if self._job else ""

    @property
    def attempt(self) -> int:
        """How many this tab has discarded. Asking again must not bring the same one back from the cache."""
        return int(st.session_state.get(f"discarded {self._slot}", 0))

    def start(self, title: str, priced: Provider, work: Callable[[Progress], jobs.Finished]) -> None:
        paying.require_same_model(priced)
        if not jobs.is_running(self._slot):  # another tab may have started it
            jobs.post(title, work, self._slot)

    def buttons(self, accept: Callable[[], object] | None) -> None:
        job = self._job.id if self._job else ""

        def accepted() -> None:
            assert accept is not None
            accept()
            jobs.stop(self._slot)

        def discarded() -> None:
            jobs.stop(self._slot)
            st.session_state[f"discarded {self._slot}"] = self.attempt + 1

        with st.container(horizontal=True, gap="small"):
            if accept:
                actions.button(_("Accept"), accepted, on=job, type="primary")
            actions.button(_("Discard"), discarded, on=job)
