"""Long work in a terminal or notebook, with a progress bar on standard error."""

from collections.abc import Callable
from typing import TypeVar, cast

from tqdm import tqdm

from .tasks import Progress, Task

T = TypeVar("T")


def with_progress_bar(work: Callable[[Progress], T]) -> T:
    task = Task("", work)
    try:
        with tqdm(
            delay=0.3, leave=False, bar_format="{percentage:3.0f}%|{bar}| {desc} [{elapsed}]", total=1
        ) as bar:
            while not task.wait(0.2):
                bar.set_description_str(task.progress.summary, refresh=False)
                bar.update(task.progress.fraction - bar.n)
    except KeyboardInterrupt:
        task.progress.cancel()
        task.wait(10)  # lets it mark its run as stopped
        raise
    if task.error:
        raise task.error
    return cast(T, task.result)
