"""See notebook.py."""

import sys
from contextlib import suppress

import mlflow
from mlflow.entities import Feedback
from mlflow.genai.scorers import scorer

SCORES = {"Ada": (4, "2"), "Bo": (2.0, "5"), "Cy": (9, "3")}


@mlflow.trace
def write_episode(protagonist):
    return f"{protagonist} woke in another world. " + "The road went on. " * 70


@scorer
def narrative_coherence(inputs):
    return Feedback(value=SCORES[inputs["protagonist"]][0], rationale="It can be followed.")


@scorer
def agency_level():
    return 1


@scorer
def within_1200_characters(outputs):
    return len(outputs) <= 1200


@scorer
def wit(inputs):
    return SCORES[inputs["protagonist"]][1]


@scorer
def gloom():
    return 5


def evaluate():
    """Three of the scorers have the method's names, and two have the notebook's own."""
    return mlflow.genai.evaluate(
        data=[{"inputs": {"protagonist": name}} for name in SCORES],
        predict_fn=write_episode,
        scorers=[narrative_coherence, agency_level, within_1200_characters, wit, gloom],
    ).run_id


def odd_traces():
    @mlflow.trace
    def pipeline(topic):
        return {"story": {"body": f"A {topic.lower()} came.", "words": 3}, "cost": 1}

    with mlflow.start_run() as run, suppress(AttributeError):
        pipeline("Storm")
        pipeline(None)
    mlflow.flush_trace_async_logging()
    return run.info.run_id


if __name__ == "__main__":
    mlflow.set_experiment(sys.argv[2])
    print(globals()[sys.argv[1]]())
