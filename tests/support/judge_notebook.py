"""A notebook that generates and judges with the real MLflow. It runs apart, as MLflow's state is global."""

import json
import os
import subprocess
import sys
from typing import Literal

from .servers import ROOT, clean_environment

SCALE = "Read {{ outputs }}, written for {{ inputs }}.\nScore it from 1 to 5.\n"
TOPICS = [{"inputs": {"topic": f"topic {i}"}} for i in range(2)]


def run_notebook(store, experiment, provider, home):
    """The ids of its runs, by what made them. The frozen judge `experiment` must exist."""
    environment = clean_environment(
        MLFLOW_TRACKING_URI=store.uri, OPENAI_BASE_URL=provider.url, SANSO_HOME=str(home)
    )
    command = [sys.executable, "-m", "tests.support.judge_notebook", experiment]
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def main(name):
    import mlflow
    import openai
    from mlflow.genai.judges import make_judge
    from mlflow.genai.scorers import Guidelines

    from sanso import api

    mlflow.set_experiment(name)
    mlflow.openai.autolog()
    client = openai.OpenAI(api_key="none", base_url=os.environ["OPENAI_BASE_URL"])
    mlflow.genai.register_prompt(f"{name}-prompt", "Write about {{topic}}.")

    def write(topic):
        text = mlflow.genai.load_prompt(f"prompts:/{name}-prompt/1").format(topic=topic)
        messages = [{"role": "system", "content": "You are a novelist."}, {"role": "user", "content": text}]
        return (
            client.chat.completions.create(model="pen", messages=messages, temperature=0.9)
            .choices[0]
            .message.content
        )

    judges = [
        Guidelines(name="kind", guidelines=["Be kind.", "Be fair."], model="gateway:/judge"),
        *(
            make_judge(
                criterion, SCALE + question, "gateway:/judge", feedback_value_type=Literal[1, 2, 3, 4, 5]
            )
            for criterion, question in (("characterization", "Is there a person?"), ("wit", "Is it funny?"))
        ),
    ]
    runs = {"judges": mlflow.genai.evaluate(TOPICS, judges, mlflow.trace(write)).run_id}
    with mlflow.start_run() as bare:
        write("fog"), write("rain")
    rows = [row | {"outputs": f"{name} {index}"} for index, row in enumerate(TOPICS)]
    runs |= {"bare": bare.info.run_id, "scorers": mlflow.genai.evaluate(rows, api.scorers(name)).run_id}
    mlflow.flush_trace_async_logging()
    print(json.dumps(runs))


if __name__ == "__main__":
    main(sys.argv[1])
