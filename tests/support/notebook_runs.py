"""A notebook's run, made without the seconds that `mlflow.genai.evaluate` takes."""

from mlflow.entities import AssessmentSource, Feedback

from sanso import api
from sanso.domain.works import Work
from sanso.store.assessments import SOURCE_RUN
from sanso.store.runs import get_run
from sanso.workflows.browsing import read_works


def notebook_run(store, instructions=(), code=(), **said):
    """As `mlflow.genai.evaluate` leaves it. For each scorer, each work's value or a tuple of several."""
    count = max(map(len, said.values()))
    works = [Work(f"w{n}", f"Answer {n}.", {"question": f"Question {n}?"}) for n in range(count)]
    run = api.import_works(works, experiment="notebook", name="trial")
    for n, work in enumerate(read_works(store, run).works):
        for name, values in said.items():
            for value in values[n] if isinstance(values[n], tuple) else [values[n]]:
                source = AssessmentSource("CODE" if name in code else "LLM_JUDGE", "openai:/judge")
                metadata = {SOURCE_RUN: run.id, "guideline": dict(instructions).get(name, "")}
                store.tracing.log_assessment(
                    work.key, Feedback(name, value, source=source, metadata=metadata)
                )
    store.client.delete_tag(run.id, "sanso.kind")
    store.client.set_tag(run.id, "mlflow.runType", "genai_evaluate")
    return get_run(store, run.id)
