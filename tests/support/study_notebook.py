"""A notebook in Japanese that writes on three premises and judges them with the real MLflow."""

import os
import sys
from typing import Literal

PROMPT = "{{protagonist}}が{{world}}に着く第1話を、1,200文字以内で書いてください。"
PREMISES = [
    {"protagonist": "銭湯の元女将", "world": "雪の砦"},
    {"protagonist": "校正者", "world": "呪文の図書館"},
    {"protagonist": "灯台守", "world": "海のない国"},
]
QUESTIONS = {
    "characterization": "その人らしさが出ていますか。",
    "reader_momentum": "続きを読みたくなりますか。",
}


def main(name):
    import mlflow
    import openai
    from mlflow.genai.judges import make_judge

    mlflow.set_experiment(name)
    mlflow.openai.autolog()
    client = openai.OpenAI(api_key="none", base_url=os.environ["OPENAI_BASE_URL"])
    mlflow.genai.register_prompt(f"{name}-episode", PROMPT)

    @mlflow.trace
    def write(protagonist, world):
        text = mlflow.genai.load_prompt(f"prompts:/{name}-episode/1").format(
            protagonist=protagonist, world=world
        )
        reply = client.chat.completions.create(model="pen", messages=[{"role": "user", "content": text}])
        return reply.choices[0].message.content

    judges = [
        make_judge(
            criterion,
            "{{ inputs }}から書かれた{{ outputs }}を読み、1から5で採点してください。\n" + question,
            "gateway:/judge",
            feedback_value_type=Literal[1, 2, 3, 4, 5],
        )
        for criterion, question in QUESTIONS.items()
    ]
    print(mlflow.genai.evaluate([{"inputs": premise} for premise in PREMISES], judges, write).run_id)


if __name__ == "__main__":
    main(sys.argv[1])
