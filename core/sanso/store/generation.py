"""What generating needs from MLflow: filled-in prompts, how a run was generated, and datasets of inputs."""

from collections.abc import Mapping
from typing import Any

from mlflow.entities.model_registry import PromptVersion

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.prompts import Template
from sanso.domain.runs import Run
from sanso.domain.works import Work, as_text
from sanso.store import private, shapes
from sanso.store.connection import Store, pages, reads
from sanso.store.records import reader


def variables_of(template: Template) -> list[str]:
    """The inputs that a prompt needs."""
    if "{%" not in as_text(template):
        return sorted(_prompt(template).variables)
    from jinja2 import Environment, TemplateError, meta

    try:
        return sorted(meta.find_undeclared_variables(Environment().parse(as_text(template))))
    except TemplateError as error:
        raise SansoError(_("The prompt cannot be filled in: {cause}", cause=error)) from None


def render(template: Template, inputs: Mapping[str, Any]) -> Template:
    """By MLflow's own rules, so a notebook that loads this prompt sends the same text."""
    needed = variables_of(template)
    if missing := [name for name in needed if name not in inputs]:
        raise SansoError(
            _(
                "The prompt needs the input {name}, which some works lack. They have: {known}.",
                name=missing[0],
                known=", ".join(inputs) or _("none"),
            )
        )
    try:
        filled = _prompt(template).format(**{name: inputs[name] for name in needed})
    except Exception as error:  # Jinja has errors of its own
        raise SansoError(_("The prompt cannot be filled in: {cause}", cause=error)) from None
    assert isinstance(filled, str | list)
    return filled


@reads
def recorded_call(store: Store, work: Work) -> dict[str, Any]:
    """The last model call in a work's trace, as `shapes.inputs_of` gives it. Empty if there is none."""
    records = reader(store)
    spans = (span for _id, found in records.spans(records.by_id([work.trace_id])) for span in found)
    calls = [shapes.inputs_of(span.inputs) for span in spans]
    return next((call for call in reversed(calls) if "model" in call and "messages" in call), {})


@reads
def run_parameters(store: Store, run: Run) -> dict[str, str]:
    return dict(store.client.get_run(run.id).data.params)


@reads
def list_datasets(store: Store) -> dict[str, str]:
    """Names by id."""
    # MLflow lists only the last week's unless it is given a filter.
    found = pages(store.client.search_datasets, filter_string="created_time > 0")
    return {dataset.dataset_id: dataset.name for page in found for dataset in page}


@reads
def dataset_inputs(store: Store, name_or_id: str) -> list[dict[str, Any]]:
    matches = [key for key, name in list_datasets(store).items() if name_or_id in (key, name)]
    if len(matches) != 1:
        raise SansoError(_("MLflow has no single dataset named {name}. Give its id.", name=name_or_id))
    records = private.dataset_records(store, matches[0])
    if not records:
        raise SansoError(_("{name} has no rows.", name=name_or_id))
    return [dict(record.inputs) for record in records]


def _prompt(template: Template) -> PromptVersion:
    return PromptVersion("prompt", 1, template)  # type: ignore[abstract]  # MLflow builds it the same way
