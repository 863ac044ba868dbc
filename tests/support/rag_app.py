"""A multi-turn agent that searches and uses a tool, traced by the real MLflow."""

import os

import mlflow
from mlflow.entities import Document
from mlflow.entities.trace_location import MlflowExperimentLocation

from sanso.store.runs import ensure_experiment, get_run

POLICY = "Tickets are refunded until sailing."


class RagApp:
    """MLflow's tracing follows the process-wide URI, so use it in a `with`."""

    def __init__(self, store, experiment):
        self.store, self.experiment_id = store, ensure_experiment(store, experiment)
        self.run_id = None

    def __enter__(self):
        self._variable = os.getenv("MLFLOW_TRACKING_URI")
        mlflow.set_tracking_uri(self.store.uri)
        return self

    def __exit__(self, *_error):
        mlflow.flush_trace_async_logging()
        mlflow.set_tracking_uri(None)  # which removes the variable too
        if self._variable:
            os.environ["MLFLOW_TRACKING_URI"] = self._variable

    def start_run(self, name="agent"):
        self.run_id = self.store.client.create_run(self.experiment_id, run_name=name).info.run_id
        return get_run(self.store, self.run_id)

    def turn(self, session, question, answer, document=POLICY, refunded=None, **inputs):
        place = {"run_id": self.run_id, "trace_destination": MlflowExperimentLocation(self.experiment_id)}
        with mlflow.start_span("agent", "AGENT", **place) as root:
            if session:
                mlflow.update_current_trace(metadata={"mlflow.trace.session": session})
            root.set_inputs({"question": question, **inputs})
            if document:
                with mlflow.start_span("search", "RETRIEVER") as span:
                    span.set_outputs([Document(page_content=document, metadata={"doc_uri": "terms.md"})])
            if refunded:
                with mlflow.start_span("refund", "TOOL") as span:
                    span.set_inputs({"ticket": 7})
                    span.set_outputs({"refunded": refunded})
            root.set_outputs(answer)
        mlflow.flush_trace_async_logging()
        return root.trace_id
