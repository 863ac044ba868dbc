import subprocess
import sys

import pytest

from tests.support.provider import refusal
from tests.support.servers import ROOT


@pytest.fixture
def run_id(store, cli, tmp_path):
    (tmp_path / "works.csv").write_text("work_id,world,text\n007,Mars,Red dust.\nNA,Moon,\n")
    imported = cli("import", "works", tmp_path / "works.csv", "--experiment", "e", "--name", "n")
    assert imported.json["works"] == 2
    return imported.json["run_id"]


def test_import_judge_scores(cli, run_id, capsys):
    from sanso.cli import main

    judged = cli("judge", run_id, "--rubric", "first-episode-en", "--model", "openai:/scripted")
    assert (judged.status, judged.json["calls"], judged.json["cached"], judged.json["errors"]) == (
        0,
        28,
        0,
        0,
    )
    rows = {(row["work_id"], row["criterion"]): row for row in cli("scores", judged.json["run_id"]).json}
    assert len(rows) == 32
    assert (
        rows["NA", "non_empty"].items()
        >= {"layer": "requirement", "repeat": 0, "status": "ok", "value": "no"}.items()
    )
    assert rows["007", "agency_level"]["rationale"].startswith("agency_level is")

    assert main(["scores", judged.json["run_id"]]) == 0
    assert "NA\tnon_empty: No" in capsys.readouterr().out


def test_error_verdicts_fail_the_command_and_only_they_are_paid_again(cli, run_id, provider, monkeypatch):
    monkeypatch.setenv("SANSO_MODEL", "openai:/scripted")
    provider.script = lambda call: call.answer(9) if call.criterion == "agency_level" else None
    judged = cli("judge", run_id, "--rubric", "first-episode-en")
    errors = [row for row in cli("scores", judged.json["run_id"]).json if row["status"] == "error"]
    assert (judged.status, judged.json["errors"], judged.json["calls"]) == (1, 2, 26 + 2 * 3)
    assert [(row["value"], row["rationale"]) for row in errors] == [
        (None, "The score 9 is not on the scale.")
    ] * 2

    provider.reset()
    again = cli("judge", run_id, "--rubric", "first-episode-en")
    assert (again.status, again.json["calls"], again.json["cached"]) == (0, 2, 26)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("judge RUN --rubric first-episode-en", "Name a model, or set SANSO_MODEL."),
        ("judge RUN --rubric first-episode-en --model o4-mini", "o4-mini is not a model."),
        ("judge RUN --rubric first-episode-en --model gateway:/x", "needs an MLflow server"),
        ("judge RUN --rubric nope --model openai:/m", "nope is not a YAML file"),
        ("judge RUN --rubric nope@1 --model openai:/m", "nothing saved as nope@1"),
        ("judge RUN --rubric first-episode-en --model openai:/m --repeats 0", "Repeats must be at least 1."),
        ("judge RUN --rubric first-episode-en --model openai:/m", "The key is missing, wrong"),
        ("judge 12 --rubric first-episode-en --model openai:/m", "12 is not a run id"),
        ("scores RUN", "has not been judged yet"),
    ],
)
def test_mistakes_get_a_message(cli, run_id, provider, arguments, message):
    provider.script = lambda call: refusal(401, "Incorrect API key")
    result = cli(*arguments.replace("RUN", run_id).split())
    assert (result.status, result.json) == (1, None)
    assert message in result.error


def test_help_imports_nothing_slow():
    code = "import sys, sanso.cli; sanso.cli.main(['judge', '--help']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout
    assert not {"mlflow", "pandas", "openai", "streamlit", "pydantic"} & set(loaded.split())
