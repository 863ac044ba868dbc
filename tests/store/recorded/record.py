"""Records spans.json: what MLflow keeps when real SDKs talk to `stand_in`. In an environment of its own:

pip install mlflow anthropic google-genai boto3 openai-agents 'pydantic-ai-slim[openai]' dspy langgraph \
    langchain langchain-openai llama-index-core llama-index-llms-openai \
    opentelemetry-instrumentation-openai-v2 opentelemetry-util-genai==0.4b0
python tests/store/recorded/record.py [SDK…]
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import stand_in

FILE = Path(__file__).with_name("spans.json")
QUESTION, SYSTEM, MODEL = "When does the ferry leave?", "Secret house rules.", "writer-1"
ASK, DOCUMENT = [{"role": "user", "content": QUESTION}], "Ferries sail daily."
OFFLINE = {
    "MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": "",
    "AWS_EC2_METADATA_DISABLED": "true", "LANGSMITH_TRACING": "false", "OPENAI_API_KEY": "none",
    "MLFLOW_ENABLE_ASYNC_TRACE_LOGGING": "false", "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}  # fmt: skip


def timetable(route: str) -> str:
    """Look up a route."""
    return stand_in.RESULT


def relayed(stream):
    """An application's traced generator, which passes an SDK's chunks on."""

    @mlflow.trace
    def app(question):
        yield from stream()

    return lambda: list(app(QUESTION))


def openai(url):
    from openai import OpenAI

    client = OpenAI()
    chat = {"model": MODEL, "messages": [{"role": "system", "content": SYSTEM}, *ASK], "stream": True}
    call = {"model": MODEL, "input": QUESTION, "instructions": SYSTEM}
    yield "chunks", relayed(lambda: client.chat.completions.create(**chat))
    yield "responses chunks", relayed(lambda: client.responses.create(**call, stream=True))
    mlflow.openai.autolog()

    def helper():
        with client.responses.stream(**call) as stream:
            list(stream)

    yield "responses stream helper", helper


def anthropic(url):
    from anthropic import Anthropic

    messages = Anthropic(base_url=url, api_key="none").messages
    call = {"model": MODEL, "max_tokens": 99, "system": SYSTEM, "messages": ASK}
    yield "chunks", relayed(lambda: messages.create(**call, stream=True))
    mlflow.anthropic.autolog()

    def helper():
        with messages.stream(**call) as stream:
            yield from stream

    yield "create", lambda: messages.create(**call)
    yield "stream", lambda: list(messages.create(**call, stream=True))
    yield "stream helper", relayed(helper)


def gemini(url):
    from google import genai

    client = genai.Client(api_key="none", http_options={"base_url": url})
    config = {"system_instruction": SYSTEM, "temperature": 0}
    call = {"model": MODEL, "contents": QUESTION, "config": config}
    turns = [genai.types.Content(role="user", parts=[genai.types.Part(text=QUESTION)])]
    yield "chunks", relayed(lambda: client.models.generate_content_stream(**call))
    mlflow.gemini.autolog()
    yield "generate", lambda: client.models.generate_content(**call)
    yield "turns", lambda: client.models.generate_content(**call | {"contents": turns})
    yield "stream", lambda: list(client.models.generate_content_stream(**call))
    yield "tool", lambda: client.models.generate_content(**call | {"config": config | {"tools": [timetable]}})
    yield "chat", lambda: client.chats.create(model=MODEL, config=config).send_message(QUESTION)


def bedrock(url):
    import boto3

    def client():
        keys = {"aws_access_key_id": "none", "aws_secret_access_key": "none"}
        return boto3.client("bedrock-runtime", "us-east-1", endpoint_url=url, **keys)

    call = {"modelId": MODEL, "system": [{"text": SYSTEM}], "inferenceConfig": {"temperature": 0}}
    call["messages"] = [{"role": "user", "content": [{"text": QUESTION}]}]
    body = json.dumps({"anthropic_version": "v", "max_tokens": 99, "system": SYSTEM, "messages": ASK})
    yield "chunks", relayed(lambda: client().converse_stream(**call)["stream"])
    mlflow.bedrock.autolog()
    yield "converse", lambda: client().converse(**call)
    yield "stream", lambda: list(client().converse_stream(**call)["stream"])
    yield "invoke", lambda: client().invoke_model(modelId=MODEL, body=body)


def agents(url):
    import agents

    agents.set_trace_processors([])  # its own would upload them
    mlflow.openai.autolog()
    agent = agents.Agent("clerk", instructions=SYSTEM, model=MODEL, tools=[agents.function_tool(timetable)])

    async def streamed():
        async for _event in agents.Runner.run_streamed(agent.clone(tools=[]), QUESTION).stream_events():
            pass

    yield "tool", lambda: agents.Runner.run_sync(agent, QUESTION)
    yield "stream", lambda: asyncio.run(streamed())


def pydantic_ai(url):
    from pydantic_ai import Agent

    mlflow.pydantic_ai.autolog()
    plain = Agent(f"openai-chat:{MODEL}", system_prompt=SYSTEM)
    earlier = []

    async def streamed():
        async with plain.run_stream(QUESTION) as result:
            await result.get_output()

    yield "run", lambda: earlier.extend(plain.run_sync(QUESTION, model_settings={"seed": 1}).all_messages())
    yield "later turn", lambda: plain.run_sync("And then?", message_history=earlier)
    yield "tool", lambda: Agent(tools=[timetable]).run_sync(QUESTION, model=plain.model, instructions=SYSTEM)
    yield "stream", lambda: asyncio.run(streamed())


def llama_index(url):
    from llama_index.core import Document, MockEmbedding, Settings, VectorStoreIndex
    from llama_index.core.agent.workflow import FunctionAgent
    from llama_index.core.llms import ChatMessage
    from llama_index.llms.openai import OpenAI

    Settings.llm, Settings.embed_model = OpenAI("gpt-4o", api_base=f"{url}/v1"), MockEmbedding(2)
    index = VectorStoreIndex.from_documents([Document(text=DOCUMENT)])
    turns = [ChatMessage(SYSTEM, role="system"), ChatMessage(QUESTION)]
    yield "chunks", relayed(lambda: Settings.llm.stream_chat(turns))
    mlflow.llama_index.autolog()

    async def agent():
        await FunctionAgent(tools=[timetable], system_prompt=SYSTEM).run(QUESTION)

    yield "chat", lambda: Settings.llm.chat(turns)
    yield "complete", lambda: Settings.llm.complete(QUESTION)
    yield "retrieval", lambda: index.as_query_engine().query(QUESTION)
    yield "retrieval stream", lambda: list(index.as_query_engine(streaming=True).query(QUESTION).response_gen)
    yield "retrieval chat", lambda: index.as_chat_engine("context", system_prompt=SYSTEM).chat(QUESTION)
    yield "tool", lambda: asyncio.run(agent())


def dspy(url):
    import dspy

    dspy.configure(lm=dspy.LM(f"openai/{MODEL}", api_base=f"{url}/v1", cache=False))
    mlflow.dspy.autolog()

    class Search(dspy.Retrieve):
        def forward(self, query):
            return dspy.Prediction(passages=[DOCUMENT])

    class Answer(dspy.Module):
        def forward(self, question):
            step = dspy.ChainOfThought("context, question -> answer")
            return step(context=Search()(question).passages, question=question)

    yield "chain of thought", lambda: dspy.ChainOfThought("question -> answer")(question=QUESTION)
    yield "retrieval", lambda: Answer()(question=QUESTION)
    yield "tool", lambda: dspy.ReAct("question -> answer", [timetable])(question=QUESTION)


def langgraph(url):
    from langchain.agents import create_agent
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever
    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.graph import StateGraph

    class Search(BaseRetriever):
        def _get_relevant_documents(self, query):
            return [Document(DOCUMENT, metadata={"source": "ferries.md"})]

    model = ChatOpenAI(model=MODEL)
    yield "chunks", relayed(lambda: model.stream(QUESTION))
    mlflow.langchain.autolog()
    agent, plain = create_agent(model, [timetable], system_prompt=SYSTEM), create_agent(model)
    remembering, thread = (
        create_agent(model, checkpointer=InMemorySaver()),
        {"configurable": {"thread_id": "t"}},
    )

    def search(state):
        return state | {"context": Search().invoke(state["question"])}

    def write(state):
        return state | {"answer": model.invoke(state["question"]).content}

    graph = StateGraph(dict).add_sequence([search, write]).set_entry_point("search").compile()
    yield "tool", lambda: agent.invoke({"messages": ASK})
    yield "tool updates", lambda: list(agent.stream({"messages": ASK}, stream_mode="updates"))
    yield "stream", lambda: list(plain.stream({"messages": ASK}, stream_mode="messages"))
    yield "relayed messages", relayed(lambda: plain.stream({"messages": ASK}, stream_mode="messages"))
    yield "tool relayed updates", relayed(lambda: agent.stream({"messages": ASK}, stream_mode="updates"))
    yield "retrieval", lambda: graph.invoke({"question": QUESTION})
    yield "first turn", lambda: remembering.invoke({"messages": ASK}, thread)
    yield "later turn", lambda: remembering.invoke({"messages": [("user", "And then?")]}, thread)


def otel(url):
    os.environ["OTEL_SEMCONV_STABILITY_OPT_IN"] = "gen_ai_latest_experimental"
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "span_only"
    from openai import OpenAI
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
    from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    OpenAIInstrumentor().instrument(tracer_provider=provider)
    tracer = provider.get_tracer("app")

    def ask():
        OpenAI().chat.completions.create(model=MODEL, messages=[{"role": "system", "content": SYSTEM}, *ASK])

    def route():
        tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "timetable"}
        tool |= {
            "gen_ai.tool.call.arguments": json.dumps(stand_in.ARGUMENTS),
            "gen_ai.tool.call.result": stand_in.RESULT,
        }
        with tracer.start_as_current_span("POST /ask"):
            tracer.start_span("execute_tool timetable", attributes=tool).end()
            ask()

    def exported(call):
        """As the server's OTLP endpoint stores them."""
        call()
        scopes = encode_spans(exporter.get_finished_spans()).resource_spans[0].scope_spans
        spans = [mlflow.entities.Span.from_otel_proto(span) for scope in scopes for span in scope.spans]
        mlflow.tracing.client.TracingClient().log_spans("0", spans)
        exporter.clear()

    yield "chat", lambda: exported(ask)
    yield "tool under an empty root", lambda: exported(route)


def compact(trace):
    """Only what Sanso reads, in the order in which the spans began."""
    spans = sorted(trace.data.spans, key=lambda span: (span.parent_id is not None, span.start_time_ns))
    ids = [span.span_id for span in spans]
    ends = sorted(span.end_time_ns for span in spans)
    rows = [
        {
            "name": span.name,
            "type": span.span_type,
            "parent": ids.index(span.parent_id) if span.parent_id else None,
            "end": ends.index(span.end_time_ns),
            "streamed": any(event.name.startswith("mlflow.chunk.") for event in span.events),
            "inputs": span.inputs,
            "outputs": span.outputs,
        }
        for span in spans
    ]
    return {"session": trace.info.trace_metadata.get("mlflow.trace.session"), "spans": rows}


def record(sdk):
    url, seen = stand_in.start(), set()
    os.environ["OPENAI_BASE_URL"] = f"{url}/v1"
    recorded = json.loads(FILE.read_text()) if FILE.exists() else {}
    recorded = {name: trace for name, trace in recorded.items() if not name.startswith(f"{sdk}: ")}
    for name, call in globals()[sdk](url):
        call()
        new = [t for t in mlflow.MlflowClient().search_traces(locations=["0"]) if t.info.trace_id not in seen]
        seen |= {trace.info.trace_id for trace in new}
        print(f"{sdk}: {name}: {len(new)} traces")
        if new:
            recorded[f"{sdk}: {name}"] = compact(new[-1])
    lines = (f"{json.dumps(name)}: {json.dumps(trace)}" for name, trace in sorted(recorded.items()))
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


SDKS = [openai, anthropic, gemini, bedrock, agents, pydantic_ai, llama_index, dspy, langgraph, otel]

if len(sys.argv) == 2:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= OFFLINE | {"MLFLOW_TRACKING_URI": f"sqlite:///{folder}/mlflow.db"}
        os.chdir(folder)
        import mlflow

        record(sys.argv[1])
else:
    for each in sys.argv[1:] or [sdk.__name__ for sdk in SDKS]:  # apart, as autologging is process-wide
        subprocess.run([sys.executable, __file__, each])
