"""Long work in a terminal or notebook, with a progress bar on standard error."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from tqdm import tqdm

from sanso.base.errors import CallsDropped
from sanso.base.i18n import ngettext
from sanso.base.progress import Progress
from sanso.llm.budget import Budget
from sanso.llm.running import RunningBatch
from sanso.workflows.jobs import Job

T = TypeVar("T")


def with_progress_bar(
    work: Callable[[Progress], T], max_cost: float | None = None, concurrency: int | None = None
) -> T:
    """`max_cost` takes the place of the saved spending cap."""
    budget = Budget(max_cost, concurrency=concurrency, announce=_say)
    job = Job("", work, budget)
    try:
        with tqdm(
            delay=0.3, leave=False, bar_format="{percentage:3.0f}%|{bar}| {desc} [{elapsed}]", total=1
        ) as bar:
            while not job.wait(0.2):
                summary = " · ".join(filter(None, [job.progress.summary, budget.summary]))
                bar.set_description_str(summary, refresh=False)
                bar.update(job.progress.fraction - bar.n)
    except KeyboardInterrupt:
        job.progress.cancel()
        raise
    finally:
        _wind_down(job)
    if job.error:
        raise job.error
    return cast(T, job.result)


def _wind_down(job: Job[Any]) -> None:
    """Calls in flight are paid for, so they get the time to reach the cache."""
    batch = job.progress.batch
    try:
        if isinstance(batch, RunningBatch) and not batch.idle.wait(0.3):
            _say(
                ngettext(
                    "Waiting for {n} call that is already paid for. Ctrl-C drops it.",
                    "Waiting for {n} calls that are already paid for. Ctrl-C drops them.",
                    max(batch.account.in_flight, 1),
                )
            )
            while not batch.idle.wait(0.2):  # on Windows, an endless wait cannot be interrupted
                pass
    except KeyboardInterrupt:
        if isinstance(batch, RunningBatch):
            batch.abandon()
        raise CallsDropped from None
    finally:
        job.wait(10)  # lets it mark its run as stopped


def _say(text: str) -> None:
    tqdm.write(text, file=sys.stderr)
