"""More inputs for both versions, from a table or a dataset."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sanso.domain.works import Work, as_text, default_inputs, loose
from sanso.files.tables import read_table
from sanso.files.uploads import upload_as_file
from sanso.store import shapes
from sanso.store.generation import dataset_inputs, list_datasets, variables_of
from sanso.workflows.generation.baseline import Baseline
from sanso.workflows.uploads import Upload

__all__ = ["dataset_inputs", "list_datasets", "new_briefs", "table_inputs", "uploaded_inputs"]


def table_inputs(path: Path, baseline: Baseline) -> list[dict[str, Any]]:
    """Rows that have the prompt's inputs. A `text` column is ignored unless the prompt takes it."""
    fields = variables_of(baseline.require_prompt().template) or list(default_inputs(baseline.briefs))
    rows = read_table(path, [*fields, "work_id", "title"], fields or ["work_id"])
    return [{k: v for k, v in row.values.items() if k != "text" or k in fields} for row in rows]


def uploaded_inputs(upload: Upload, baseline: Baseline) -> list[dict[str, Any]]:
    with upload_as_file(*upload) as path:
        return table_inputs(path, baseline)


def new_briefs(baseline: Baseline, rows: Sequence[Mapping[str, Any]]) -> list[Work]:
    """The rows that the run does not answer yet."""
    if not rows:
        return []
    fields = [*variables_of(baseline.require_prompt().template), "messages"]
    fields += default_inputs(baseline.briefs) if len(fields) == 1 else ()

    def key(inputs: Mapping[str, Any]) -> tuple[str, ...]:
        return tuple(as_text(inputs.get(name)).strip() for name in fields)

    seen, ids = {key(work.inputs) for work in baseline.briefs}, {work.id for work in baseline.briefs}
    # An expected answer in a new row must stay as hidden as those of the run.
    hidden = {
        loose(n): kind for work in baseline.briefs for n, kind in work.kinds.items() if kind != "evidence"
    }
    briefs = []
    for row in rows:
        inputs = shapes.inputs_of(dict(row))
        if any(key(inputs)) and key(inputs) in seen:
            continue
        work_id = as_text(inputs.pop("work_id", "")).strip()[:250]
        title = as_text(inputs.get("title") if "title" in fields else inputs.pop("title", "")).strip()[:250]
        kinds = {name: hidden[loose(name)] for name in inputs if loose(name) in hidden}
        briefs.append(Work("" if work_id in ids else work_id, "", inputs, title, kinds=kinds))
        seen.add(key(inputs))
        ids.add(work_id)
    return briefs
