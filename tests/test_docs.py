"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from sanso import api
from sanso.cli import main
from sanso.domain.rubric import from_yaml
from sanso.store import registry
from sanso.store.runs import ensure_experiment
from sanso.store.writer import write_works
from tests.support.servers import ROOT
from tests.support.works import make_works

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
MODEL = "openai:/MODEL"


def blocks(page):
    return re.findall(r"^```(sh|python|yaml)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def placeholders(store, tmp_path, monkeypatch):
    """The runs and files that the examples name."""
    monkeypatch.chdir(tmp_path)
    Path("works.csv").write_text("work_id,text\nw0,Once upon a time.\n")
    Path("ratings.csv").write_text("work_id,rater,criterion,score\nw0,ann,characterization,4\n")
    Path("scores.csv").write_text("work_id,criterion,score\nw0,characterization,3.5\n")
    Path("new-prompt.txt").write_text("Write vividly about {{protagonist}}.")
    prompt = registry.save_version(store, "story", "Write about {{protagonist}}.")
    experiment = ensure_experiment(store, "docs")
    runs = [write_works(store, experiment, salt, make_works(2, salt), [str(prompt)]) for salt in "ab"]
    store.client.log_param(runs[0].id, "model", MODEL)
    first, second = (api.judge(run.id, rubric="first-episode-en", model=MODEL).run_id for run in runs)
    return {"RUN": runs[0].id, "EVALUATION": first, "OTHER": second, "A": first, "B": second}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
@pytest.mark.slow
def test_examples_run(page, placeholders, store, capsys):
    environment = os.environ | {"MLFLOW_TRACKING_URI": store.uri}
    for language, example in blocks(page):
        code = re.sub(r"\b[A-Z]+\b", lambda word: placeholders.get(word[0], word[0]), example)
        if language == "yaml":
            assert from_yaml(code).criteria
        elif language == "python":
            subprocess.run([sys.executable, "-c", code], env=environment, check=True)
        else:
            for line in code.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                assert (program, main(arguments)) == ("sanso", 0), f"{line}\n{capsys.readouterr().err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings
            ]
