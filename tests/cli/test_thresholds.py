"""`sanso scores --at-least`."""

import pytest

import sanso
from sanso import Rubric
from sanso.store.runs import set_notes
from tests.support.works import import_run

RUBRIC = Rubric.from_data(
    {
        "requirement": {"criteria": {"safe": "Safe?", "broken": "Broken?"}},
        "quality": {"values": {"from": 1, "to": 10}, "criteria": {"clear": "Clear?", "warm": "Warm?"}},
        "diagnostic": {"criteria": {"formal": "Formal?"}},
    }
)


@pytest.fixture
def evaluation(store, provider):
    """Of four works, one is unsafe, and `broken` has an error for another."""

    def script(call):
        first, second = call.text.startswith("Story 0"), call.text.startswith("Story 1")
        scores = {
            "safe": "no" if first else "yes",
            "broken": "?" if second else "yes",
            "clear": 4 if first else 8,
        }
        return call.answer(scores.get(call.criterion, 5))

    provider.script = script
    return sanso.judge(import_run("e", 4).id, rubric=RUBRIC, model="openai:/m").run_id


def test_the_status_follows_the_figure(cli, evaluation):
    for threshold, status, message in [
        ("clear=7", 0, "clear is 7, and reaches 7."),
        ("clear=7.1", 3, "clear is 7, below 7.1."),
        ("quality=6", 0, "quality is 6, and reaches 6."),
        ("safe=75%", 0, "safe is 0.75, and reaches 0.75."),
        ("safe=0.8", 3, "safe is 0.75, below 0.8."),
        ("broken=0.1", 3, "1 of 4 verdicts are undecided"),
        ("requirement=0.1", 3, "1 of 8 verdicts are undecided"),
        ("safe=90", 1, "takes a pass rate"),
        ("clear=11", 1, "not on the scale: 1 to 10"),
        ("formal=1", 1, "is a diagnostic"),
        ("claer=1", 1, "no criterion named claer"),
    ]:
        done = cli("scores", evaluation, "--at-least", threshold)
        assert (done.status, message in done.error) == (status, True), done.error


def test_python_raises_below_a_threshold(evaluation):
    assert len(sanso.scores(evaluation, at_least={"clear": 7})) == 20
    with pytest.raises(sanso.SansoError, match=r"safe is 0\.75, below 1"):
        sanso.scores(evaluation, at_least={"clear": 7, "safe": 1})


def test_works_that_got_no_text_count_as_the_worst(store, cli, evaluation):
    set_notes(store, evaluation, {"unusable": 1, "no_text": 1})
    done = cli("scores", evaluation, "--at-least", "clear=7", "--at-least", "safe=50%")
    assert done.status == 3
    assert "clear is 5, below 7. Works with no text to judge count as the worst score: 2." in done.error
    assert cli("scores", evaluation, "--at-least", "safe=50%").status == 0
