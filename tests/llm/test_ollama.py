"""A real Ollama on loopback, with a model so small that only the plumbing means anything.

Set OLLAMA to the program if it is not on the PATH. Without one, these are skipped outside CI.
"""

import os
import shutil
import subprocess
import time
from itertools import pairwise
from types import SimpleNamespace
from uuid import UUID

import pytest

from sanso import api
from sanso.domain.works import Work
from sanso.llm import flights
from sanso.llm.batch import Batch
from sanso.llm.providers import weights
from sanso.llm.request import Question, Request, Subject
from sanso.workflows import live_check
from sanso.workflows.models import open_provider
from tests.support import servers
from tests.support.calls import rubric_of, verdicts

pytestmark = pytest.mark.slow
MODEL = "openai:/tiny"
WINDOW = 2048
"""Half of the default, since a CPU takes long to read one."""
# Left alone, so small a model can ramble until the window is full. The penalty makes it close its strings.
BRIEF = {"temperature": 0, "frequency_penalty": 1.5, "max_tokens": 400}
# Its threads spin while they wait for each other, so on a busy machine two are ten times slower than one.
MODELFILE = '''FROM {folder}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    program = os.getenv("OLLAMA") or shutil.which("ollama")
    if not program:
        (pytest.fail if os.getenv("CI") else pytest.skip)("Ollama is not installed")
    folder, port = tmp_path_factory.mktemp("ollama"), servers.free_port()
    # Ollama refuses the links of which Hugging Face's cache is made.
    shutil.copytree(weights.download(next(iter(weights.OFFERS))), folder / "weights")
    (folder / "Modelfile").write_text(MODELFILE.format(folder=folder / "weights"))
    environment = {k: v for k, v in servers.clean_environment().items() if not k.startswith("OLLAMA_")} | {
        "HOME": str(folder),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(WINDOW),
    }
    server = servers.Server([program, "serve"], port, "/api/version", folder, environment)
    try:
        subprocess.run(
            [program, "create", "tiny"], cwd=folder, env=environment, check=True, capture_output=True
        )
        yield server
    finally:
        server.stop()
        shutil.rmtree(folder)


@pytest.fixture(autouse=True)
def ollama(home, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")


def test_it_judges_a_run(store):
    run = api.import_works([Work("1", "The ferry left at dawn.")], experiment="e", name="n")
    done = api.judge(run.id, rubric=rubric_of(2), model=MODEL, parameters=BRIEF)
    assert (done.calls, done.errors) == (2, 0)
    assert done.usage.input > 200
    assert set(api.scores(done.run_id)["value"]) <= {1, 2, 3, 4, 5}


def test_a_table_that_it_cuts_gets_no_score():
    table = Work("table", "".join(f"{n % 9},{n % 7};" for n in range(700)), trace_id="table")
    works = [table, Work("short", "The ferry left.", trace_id="short")]
    cut, whole = verdicts(works, model=MODEL, parameters=BRIEF)
    assert (cut.status, whole.status) == ("error", "ok")
    assert f"the server read only {WINDOW:,} tokens" in cut.rationale


def test_its_queue_times_nothing_out(monkeypatch):
    def ask(numbers):
        question = Question("Count from one to a hundred.", parameters={"max_tokens": 8})
        requests = [Request(Subject("", f"{n}. " + "The ferry left. " * 10), question) for n in numbers]
        return Batch.of(open_provider(MODEL, None), requests).start()

    times = [time.monotonic()]
    for number in range(3):
        assert ask([number]).wait(300)
        times.append(time.monotonic())
    one_call = max(later - earlier for earlier, later in pairwise(times[1:]))  # the first loads the model
    monkeypatch.setattr(flights, "ANSWER_SECONDS", max(10 * one_call, 3))
    count = min(round(3 * flights.ANSWER_SECONDS / one_call), 120)
    job = ask(range(3, 3 + count))
    assert job.wait(900)
    assert (job.calls, job.account.guessed.input) == (count, 0)


def test_the_live_check_says_what_worked(store, cli, monkeypatch):
    # With a new text each time, whether so small a model finishes its reply is a matter of luck.
    monkeypatch.setattr(live_check, "uuid", SimpleNamespace(uuid4=lambda: UUID(int=0)))
    cli("price", MODEL, "--input", 1, "--output", 0)
    checked = cli("check-model", MODEL, *(f"--param={name}={value}" for name, value in BRIEF.items()))
    found = checked.json
    assert (checked.status, found["verdicts"], found["schema"]) == (0, 3, True), found
    assert 3 * 1024 < found["usage"]["input"] < 3 * WINDOW
    assert found["cost"] == pytest.approx(found["usage"]["input"] / 1e6)
