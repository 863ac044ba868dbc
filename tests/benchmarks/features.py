"""Every feature through Python and the command line. The model answers at once."""

from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from sanso.domain.rubric import from_yaml

from . import study
from .lab import Row


class Walked(NamedTuple):
    files: dict
    application: str
    runs: dict
    seconds: dict
    """By step, in a process that had already imported Sanso, as a notebook has."""

    @property
    def rubric(self):
        return from_yaml(Path(self.files["rubric"]).read_text(encoding="utf-8"))


@cache
def walked(lab, size, **settings):
    """A study of so many generated works, or of HANNA, done from Python. The pages are timed on it too."""
    files = study.hanna(lab) if size == "HANNA" else study.generated(lab, size)
    lab.model.reset(delay=0)
    synchronous = settings | {"MLFLOW_ENABLE_ASYNC_TRACE_LOGGING": "false"}
    application = lab.chore("trace_application", files["works"], **synchronous).json
    return Walked(files, application, *lab.chore("walk", files, application, **settings).json)


def sizes(lab, *counts):
    """By name. HANNA is one of them if its folder was given."""
    return {f"{count:,} works": count for count in counts} | ({"HANNA": "HANNA"} if lab.hanna else {})


def features(lab):
    """every feature from Python and the CLI, on 10 and 1,000 works, and on HANNA"""

    def step(done, label, *call, **options):
        done[label] = lab.sanso(*study.command(*call, **options))
        return isinstance(result := done[label].json, dict) and result.get("run_id")

    for name, size in sizes(lab, *lab.size([10, 1000], [10])).items():
        python, commands = walked(lab, size), {}
        lab.model.reset(delay=0)
        study.walk(partial(step, commands), python.files, python.application)
        for label in filter(None, commands):
            done = commands[label]
            figures = (
                f"Python {python.seconds[label]:.2f} s; CLI {done.seconds:.1f} s, {done.megabytes:,.0f} MB"
            )
            yield Row(f"{name}: {label}", figures)
