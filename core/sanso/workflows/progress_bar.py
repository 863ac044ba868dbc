"""Long work in a terminal or notebook, with a progress bar on standard error."""

from collections.abc import Callable
from typing import TypeVar, cast

from tqdm import tqdm

from sanso.base.progress import Progress
from sanso.llm.budget import Budget
from sanso.llm.prices import saved_cap
from sanso.workflows.jobs import Job

T = TypeVar("T")


def with_progress_bar(
    work: Callable[[Progress], T], max_cost: float | None = None, concurrency: int | None = None
) -> T:
    """`max_cost` takes the place of the saved spending cap."""
    budget = Budget(saved_cap() if max_cost is None else max_cost, concurrency=concurrency)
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
        job.wait(10)  # lets it mark its run as stopped
        raise
    finally:
        if job.progress.batch:
            job.progress.batch.idle.wait(10)  # calls in flight are paid for, so let them reach the cache
    if job.error:
        raise job.error
    return cast(T, job.result)
