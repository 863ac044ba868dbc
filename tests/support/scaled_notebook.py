"""A notebook that gives the real MLflow Sanso's scorers, each on a scale of its own."""

import sys

RUBRIC = {
    "quality": {
        "values": {"from": 1, "to": 10},
        "criteria": {
            "depth": "Is it deep?",
            "share": {"text": "How much is true?", "values": {"from": 0, "to": 1, "step": 0.1}},
            "grade": {"text": "Is it good?", "values": ["poor", "fair", "good"]},
        },
    },
    "diagnostic": {"criteria": {"tone": {"text": "Which tone?", "values": ["casual", "formal"]}}},
}

if __name__ == "__main__":
    import mlflow

    import sanso

    mlflow.set_experiment(sys.argv[1])
    scorers = sanso.scorers(sanso.Rubric.from_data(RUBRIC), "openai:/j")
    run = mlflow.genai.evaluate([{"inputs": {"topic": "fog"}, "outputs": sys.argv[1]}], scorers)
    mlflow.flush_trace_async_logging()
    print(run.run_id)
