"""mlflow.genai.evaluate and promptfoo on the same works and criteria, one call per criterion."""

import json
import math
import platform
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple

from cachetools import cached

from .lab import CALLS, RUBRIC

PROMPTFOO = "promptfoo@0.121"
NPM_FOLDER = Path("~/.cache/sanso-benchmarks").expanduser()
KILLED = -9


class Outcome(NamedTuple):
    seconds: float = math.nan
    from_first_call: float = math.nan
    counts: dict | None = None
    """The provider's. None if the peer did not run."""
    kept: str = ""

    def cell(self, template):
        if self.counts is None:
            return ""
        if math.isnan(self.seconds):
            so_far = "{answered:,} answers, {refused:,} refusals, {timed_out:,} timeouts"
            return f"{self.kept}, {so_far.format(**self.counts)}"
        return f"{template.format(**self._asdict(), **self.counts)}; {self.kept}"


def questions(edit=""):
    """By criterion. `edit` is added to one of them."""
    found = {}
    for name, criterion in RUBRIC.criteria.items():
        section = RUBRIC.section(RUBRIC.layers[name])
        answer = "Answer yes or no." if RUBRIC.layers[name] == "requirement" else "Score it from 1 to 5."
        parts = section.scale, section.anchors, criterion.text, edit * (name == "narrative_coherence"), answer
        found[name] = "\n\n".join(filter(None, parts))
    return found


def inputs_of(work):
    own = {name: value for name, value in work.items() if name not in ("work_id", "title", "text")}
    return own | {name: field.default for name, field in RUBRIC.context.items()}


def per_work(works, at_once):
    """Both peers take all works at once, and so many calls of each."""
    return str(max(1, min(CALLS, at_once // len(works))))


def mlflow(lab, works, at_once, only=None, timeout=240, **model):
    if not lab.peers:
        return Outcome()
    asked = {name: text for name, text in questions().items() if only in (None, name)}
    data = [{"inputs": inputs_of(work), "outputs": work["text"]} for work in works]
    (file := lab.new_path(".json")).write_text(
        json.dumps({"task": RUBRIC.task, "questions": asked, "data": data})
    )
    refuses = model.get("capacity") or model.get("allowance")
    settings = lab.server | {
        "OPENAI_API_KEY": "unused",
        "OPENAI_API_BASE": lab.model.url,
        "MLFLOW_GENAI_EVAL_MAX_WORKERS": str(len(works)),
        "MLFLOW_GENAI_EVAL_MAX_SCORER_WORKERS": per_work(works, at_once),
        # Its own rate limiter only helps against a provider that refuses.
        "MLFLOW_GENAI_EVAL_PREDICT_RATE_LIMIT": "auto" if refuses else "0",
        "MLFLOW_GENAI_EVAL_SCORER_RATE_LIMIT": "auto" if refuses else "0",
        "MLFLOW_GENAI_EVAL_MAX_RETRIES": "20",
        "MLFLOW_GENAI_EVAL_SKIP_TRACE_VALIDATION": "true",
        "MLFLOW_HTTP_POOL_MAXSIZE": str(at_once),
    }
    lab.model.reset(peer="mlflow", **model)
    done = lab.chore("evaluate", str(file), timeout=timeout, accept=(0, KILLED), **settings)
    counts = lab.model.counts()
    if done.status == KILLED:
        return Outcome(counts=counts, kept=f"unfinished at {timeout} s")
    started, ended, stored = json.loads(done.output.splitlines()[-1])
    kept = f"stored {stored:,} of {len(works) * len(asked):,}"
    return Outcome(ended - started, ended - counts["first_call"], counts, kept)


def promptfoo(lab, works, at_once, edit="", timeout=240, **model):
    """Timed as a whole command. Its cache and database last for the whole benchmark."""
    if not lab.peers:
        return Outcome()
    grader = {"id": "openai:chat:scripted", "config": {"apiBaseUrl": lab.model.url, "apiKey": "unused"}}
    shown = [inputs_of(work) | {"text": work["text"]} for work in works]
    config = {
        "prompts": ["{{work}}"],
        "providers": ["echo"],
        "defaultTest": {
            "options": {"provider": grader},
            "assert": [{"type": "llm-rubric", "value": text} for text in questions(edit).values()],
        },
        "tests": [{"vars": {"work": "\n".join(f"{k}: {v}" for k, v in work.items())}} for work in shown],
    }
    (file := lab.new_path(".json")).write_text(json.dumps(config))
    switches = "TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION", "DEBUG_LOG"
    settings = {f"PROMPTFOO_DISABLE_{name}": "true" for name in switches} | {
        "NODE_OPTIONS": f'--require "{Path(__file__).with_name("loopback_only.cjs")}"',
        "PROMPTFOO_CONFIG_DIR": str(lab.folder / "promptfoo"),
        "PROMPTFOO_ASSERTIONS_MAX_CONCURRENCY": per_work(works, at_once),
    }
    command = [_installed(), "eval", "-c", file, "-j", at_once, "--no-progress-bar", "--no-table"]
    lab.model.reset(peer="promptfoo", **model)
    # The scripted reply always passes, so status 100, "some tests failed", means that verdicts were lost.
    done = lab.run(command, timeout, (0, 100, KILLED), **settings)
    counts = lab.model.counts()
    if done.status == KILLED:
        return Outcome(counts=counts, kept=f"unfinished at {timeout} s")
    kept = f"{counts['answered']:,} calls" + (", with errors" if done.status else "")
    return Outcome(done.seconds, done.shown - counts["first_call"], counts, kept)


@cached({}, condition=threading.Condition())
def _installed():
    """Without its optional packages, which fetch browsers and models, except for its database's driver."""
    driver = f"@libsql/linux-{'arm64' if platform.machine() == 'aarch64' else 'x64'}-gnu"
    modules = NPM_FOLDER / "node_modules"
    if not (modules / driver).exists():
        npm = ["npm", "install", "--prefix", NPM_FOLDER, "--omit=optional", "--ignore-scripts", "--no-audit"]
        subprocess.run([*npm, PROMPTFOO], check=True, stdout=sys.stderr, timeout=900)
        version = json.loads((modules / "libsql/package.json").read_text())["version"]
        subprocess.run([*npm, f"{driver}@{version}"], check=True, stdout=sys.stderr, timeout=900)
    return modules / ".bin/promptfoo"
