"""The last check before a button spends what the page said it would."""

from collections.abc import Hashable

from pages.widgets.shared import data, jobs, state
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.workflows.models import Provider, open_provider
from sanso.workflows.spending import Batch, usage_text


def require_same_model(priced: Provider) -> None:
    """A gateway endpoint may have been repointed since the cost was shown."""
    if open_provider(priced.model, state.store()).identity != priced.identity:
        data.refresh()
        raise SansoError(_("The judge model has changed. Check the cost, and try again."))


def start(title: str, batch: Batch, slot: Hashable = None) -> None:
    """Pay for calls whose replies the page then reads from the cache, unless `slot` is already at it."""

    def work(progress: Progress) -> jobs.Finished:
        calls = batch.run(progress)
        message = usage_text(calls.calls, calls.usage)
        if calls.errors:
            message = f"{calls.summary} · {message}"
        return jobs.Finished(message, troubled=bool(calls.errors))

    if slot and jobs.is_running(slot):
        return
    require_same_model(batch.provider)
    jobs.post(title, work, slot)
