"""Making a run of an application's traces, and saying where their text is."""

from collections.abc import Mapping, Sequence
from datetime import date

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.runs import Run
from sanso.domain.selection import Selection, period_of
from sanso.store import connect
from sanso.store.runs import get_run
from sanso.workflows.fields import forget_fields, pick_fields, trace_fields
from sanso.workflows.progress_bar import with_progress_bar
from sanso.workflows.selecting import select_traces
from sanso.workflows.works import open_source


def select(
    experiment: str,
    *,
    name: str,
    since: str | date | None = None,
    until: str | date | None = None,
    tags: Mapping[str, str] | None = None,
    feedback: Sequence[str] = (),
    prompt: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    tracking_uri: str | None = None,
) -> Run:
    """Link an experiment's matching traces to a new run. Dates are whole days in UTC, both included.

    Args:
        experiment: The experiment's name.
        name: The new run's name.
        since: The first day, or an ISO time.
        until: The last day, or an ISO time.
        tags: Tags that a trace must have.
        feedback: Feedback that a trace must have, each as `NAME=VALUE`, or as `NAME` for any value.
        prompt: The linked prompt, as `NAME@VERSION` or `NAME`.
        sample: How many of the matching traces to draw.
        seed: The same seed draws the same sample.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    selection = Selection(
        period_of(since, until),
        tags or {},
        prompt,
        sample,
        seed,
        (feedback,) if isinstance(feedback, str) else tuple(feedback),
    )
    store = connect(tracking_uri)
    return with_progress_bar(lambda progress: select_traces(store, experiment, name, selection, progress))


def fields(
    run: str,
    *,
    text: str | None = None,
    inputs: Sequence[str] = (),
    automatic: bool = False,
    tracking_uri: str | None = None,
) -> dict[str, str]:
    """The fields of one of a run's traces, each with its value. With `text`, also say where the text is.

    Args:
        run: The run's id or URL.
        text: The field that holds the text, such as `outputs.story.body`. It is saved on the run.
        inputs: With `text`, the fields that are the inputs. By default, the whole request.
        automatic: Forget the picked fields, so that Sanso finds them again.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    source = open_source(store, get_run(store, run))
    if automatic and (text or inputs):
        raise SansoError(_("Pick fields or find them automatically, not both."))
    if automatic:
        forget_fields(store, source)
    elif text or inputs:
        pick_fields(store, source, text, inputs)
    return trace_fields(source)
