"""Applications traced by the real MLflow. They run apart, as autolog is process-wide."""

import json
import os
import subprocess
import sys
from contextlib import suppress

from aiohttp import web

from .provider import completion, refusal
from .servers import ROOT, clean_environment

SYSTEM = "You work for Acme. Secret house rules, version {}."
PICTURE = "data:image/png;base64," + "iVBORw0KGgo" * 40
LOOK_UP = {"id": "c1", "type": "function", "function": {"name": "find_order", "arguments": '{"order": 7}'}}


def run_app(name, tracking_uri, experiment, provider, *arguments):
    """Run a function of this file against the scripted provider, and give what it returned."""
    provider.reset()
    provider.script = play_the_bot
    command = [sys.executable, "-m", __name__, name, experiment, *map(str, arguments)]
    environment = clean_environment(
        MLFLOW_TRACKING_URI=tracking_uri,
        OPENAI_BASE_URL=provider.url,
        OPENAI_API_KEY="none",
        MLFLOW_ENABLE_ASYNC_TRACE_LOGGING="false",
    )
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    provider.reset()
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def play_the_bot(call):
    if "input" in call.body:
        return _response(call.body)
    last = str(call.body["messages"][-1]["content"])
    if "break" in last:
        return refusal(400, "Bad request")
    if "look it up" in last:
        return completion(None, "tool_calls", tool_calls=[LOOK_UP])
    if call.body.get("stream"):
        chunk = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "bot"}
        deltas = [{"role": "assistant", "content": "Piece by "}, {"content": "piece."}]
        events = [json.dumps(chunk | {"choices": [{"index": 0, "delta": delta}]}) for delta in deltas]
        text = "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])
        return web.Response(text=text, content_type="text/event-stream")
    return f"{'Gladly' if 'version 2' in call.prompt else 'Noted'}: {last[:40]}"


def _response(body):
    text = {"type": "output_text", "text": "It ships today.", "annotations": []}
    said = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [text]}
    called = {"type": "function_call", "call_id": "c1", **LOOK_UP["function"]}
    thought = {"type": "reasoning", "id": "r", "summary": [{"type": "summary_text", "text": "Private."}]}
    output = [thought, called if body["input"] == "look it up" else said]
    fixed = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    return {"id": "r", "object": "response", "created_at": 0, "model": "bot", "output": output} | fixed


def conversation(number):
    """Every third ends in a tool call, and every third follows a tool's result."""
    turns = [
        {"role": "user", "content": f"My parcel {number} is late."},
        {"role": "assistant", "content": "Sorry! Which order is it?"},
        {"role": "user", "content": f"Order {number}" + (", look it up" if number % 3 == 1 else ".")},
    ]
    if number % 3 == 2:
        turns.append({"role": "assistant", "content": None, "tool_calls": [LOOK_UP]})
        turns.append({"role": "tool", "tool_call_id": "c1", "content": f"Order {number} left the depot."})
    return turns


def support_bot(experiment, count):
    """The same conversations under two prompt versions and two models, outside any run."""
    import mlflow
    import openai

    mlflow.openai.autolog()
    client, tracking = openai.OpenAI(max_retries=0), mlflow.MlflowClient()
    for version in (1, 2):
        prompt = mlflow.genai.register_prompt(experiment, SYSTEM.format(version))
        for number in range(int(count)):
            system = {"role": "system", "content": prompt.template}
            client.chat.completions.create(model=f"bot-mk{version}", messages=[system, *conversation(number)])
            trace_id = mlflow.get_last_active_trace_id()
            tracking.link_prompt_versions_to_trace([prompt], trace_id)
            mlflow.set_trace_tag(trace_id, "channel", "mail" if number % 2 else "chat")


def every_shape(_experiment):
    """One run with a trace of each kind. Gives the run's id, and each trace's by name."""
    import mlflow
    import openai

    mlflow.openai.autolog()
    client = openai.OpenAI(max_retries=0)
    system = {"role": "system", "content": SYSTEM}

    def chat(*messages, **options):
        return client.chat.completions.create(model="bot", messages=[system, *messages], **options)

    def respond(given):
        return client.responses.create(model="bot", instructions=SYSTEM, input=given)

    @mlflow.trace
    def write(topic, model="bot"):
        return topic.upper() * 500

    @mlflow.trace
    def answer(history, question):
        return chat(*history[1:], {"role": "user", "content": question}).choices[0].message.content

    @mlflow.trace
    def pipeline(job):
        return {"draft": {"body": "Deep inside.", "words": 2}, "cost": 1}

    media = [
        {"type": "text", "text": "What is this?"},
        {"type": "image_url", "image_url": {"url": PICTURE}},
        {"type": "input_audio", "input_audio": {"data": "UklGRg==", "format": "wav"}},
    ]
    items = [
        {
            "role": "user",
            "content": [
                {"type": "input_text", "text": "Where?"},
                {"type": "input_image", "image_url": PICTURE},
            ],
        },
        {"type": "function_call", "call_id": "c1", **LOOK_UP["function"]},
        {"type": "function_call_output", "call_id": "c1", "output": "At the depot."},
    ]
    calls = {
        "decorated": lambda: write("rain "),
        "decorated chat": lambda: answer([system, *conversation(0)[:2]], "Order 0."),
        "chat": lambda: chat(*conversation(2), temperature=0),
        "tool call": lambda: chat(*conversation(1)),
        "stream": lambda: list(chat({"role": "user", "content": "Hi"}, stream=True)),
        "media": lambda: chat({"role": "user", "content": media}),
        "responses": lambda: respond("When?"),
        "responses items": lambda: respond(items),
        "responses tool call": lambda: respond("look it up"),
        "failed": lambda: chat({"role": "user", "content": "break"}),
        "unknown": lambda: pipeline({"topic": "caves", "turns": [system, *conversation(0)[:1]]}),
    }
    traces = {}
    with mlflow.start_run() as run:
        for name, call in calls.items():
            with suppress(openai.BadRequestError):
                call()
            traces[name] = mlflow.get_last_active_trace_id()
        root = mlflow.start_span_no_context("never ends", inputs={"topic": "sleep"})
        mlflow.start_span_no_context("step", parent_span=root).end()
        traces["unfinished"] = root.trace_id
    mlflow.MlflowClient().link_traces_to_run([root.trace_id], run.info.run_id)
    return run.info.run_id, traces


if __name__ == "__main__":
    import mlflow

    mlflow.set_experiment(sys.argv[2])
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])), flush=True)
    os._exit(0)  # as a killed process would, leaving its open trace unfinished
