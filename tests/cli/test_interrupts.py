"""What Ctrl-C and a kill cost."""

import asyncio
import signal
import threading

import pytest

from tests.support.commands import launch, wait_until
from tests.support.versions import version_run, writer
from tests.support.works import import_run

pytestmark = pytest.mark.slow
# A shell's background job would pass on an ignored Ctrl-C.
HEEDING = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"


@pytest.mark.parametrize(
    ("presses", "cached", "said"), [(1, 10, "pays for nothing twice"), (2, 0, "the calls that were dropped")]
)
def test_ctrl_c_waits_for_paid_calls_unless_pressed_again(store, provider, cli, presses, cached, said):
    answer = threading.Event()

    async def script(call):
        while not answer.is_set():
            await asyncio.sleep(0.05)

    provider.script = script
    judging = "judge", import_run("e", 3).id, "--rubric", "support-en", "--model", "openai:/m"
    process = launch(*judging, "--concurrency", 10, before=HEEDING)
    try:
        wait_until(lambda: provider.in_flight == 10)
        process.send_signal(signal.SIGINT)
        assert any("Waiting for 10 calls that are already paid for" in line for line in process.stderr)
        if presses == 2:
            process.send_signal(signal.SIGINT)
        else:
            answer.set()
        assert process.wait(60) == 130
        assert said in process.stderr.read()
    finally:
        answer.set()
        process.kill()
    assert cli(*judging).json["cached"] == cached


def test_a_killed_generation_pays_only_for_the_calls_in_flight(store, provider, cli, tmp_path):
    run = version_run(store, "e", model="pen")
    (tmp_path / "prompt.txt").write_text("Write vividly about {{topic}}.")
    provider.script = lambda call: asyncio.sleep(5) if len(provider.calls) == 5 else writer(call)
    generating = "generate", run.id, "--prompt", tmp_path / "prompt.txt", "--concurrency", 1
    process = launch(*generating)
    wait_until(lambda: len(provider.calls) == 5)
    process.kill()
    process.communicate()
    assert cli(*generating).status == 0
    assert len(provider.calls) == 6 + 1
