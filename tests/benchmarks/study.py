"""A whole study, from importing works to the report: its files, and its steps for the CLI and Python."""

import csv
import random
import uuid

from sanso.domain.rubric import Rubric, to_yaml

from .lab import RUBRIC
from .prose import make_works

HANNA_CRITERIA = "relevance", "coherence", "empathy", "surprise", "engagement", "complexity"


def generated(lab, count):
    """Two raters have scored a tenth of the works, and another tool all of them, at random."""
    works, names = make_works(count), RUBRIC.names("quality")
    cells = [{"work_id": work["work_id"], "criterion": name} for work in works for name in names]
    ratings = [
        cell | {"rater": rater, "score": random.randint(1, 5)}
        for cell in cells[: max(10, count // 10) * len(names)]
        for rater in ("random 1", "random 2")
    ]
    scores = [cell | {"score": random.randint(1, 5)} for cell in cells]
    return _files(lab, works, RUBRIC, lab.table(ratings), lab.table(scores))


def hanna(lab):
    """1,056 stories of up to 10,000 characters, with 19,008 ratings by people."""
    with (lab.hanna / "works.csv").open(encoding="utf-8", newline="") as file:
        works = list(csv.DictReader(file))
    criteria = {name: f"How good is its {name}?" for name in HANNA_CRITERIA}
    rubric = Rubric.from_data({"name": "hanna", "quality": {"criteria": criteria}})
    return _files(lab, works, rubric, lab.hanna / "ratings.csv", lab.hanna / "scores_beluga.csv")


def revised(works):
    """A second version, in which one work in ten is new."""
    return [work | {"text": work["text"][::-1]} if i % 10 == 0 else work for i, work in enumerate(works)]


def _files(lab, works, rubric, ratings, scores):
    (rubric_file := lab.new_path(".yaml")).write_text(to_yaml(rubric), encoding="utf-8")
    paths = {"works": lab.table(works), "revised": lab.table(revised(works)), "rubric": rubric_file}
    paths |= {"ratings": ratings, "scores": scores, "output": lab.new_path()}
    return {name: str(path) for name, path in paths.items()} | {"count": len(works)}


def walk(step, files, application):
    """`step(label, function, *arguments, **options)` runs one of the functions, and gives the run it made.

    `application` names an experiment of an application's traces, and a prompt with two versions.
    """
    name = uuid.uuid4().hex[:8]
    judge = {"rubric": files["rubric"], "model": f"openai:/{name}"}  # a new model, so nothing is cached
    run = step("import works", "import_works", files["works"], experiment=name, name="v1")
    step("import scores", "import_scores", files["scores"], run=run, rubric=files["rubric"])
    evaluation = step("judge", "judge", run, **judge)
    second = step("", "import_works", files["revised"], experiment=name, name="v2")
    other = step("judge, 90% cached", "judge", second, **judge)
    step("scores", "scores", evaluation)
    step("export scores", "export_scores", evaluation, file=f"{files['output']}.xlsx")
    step("health", "health", evaluation)
    step("probe", "probe", evaluation)
    step("import ratings", "import_ratings", files["ratings"], run=run)
    step("agreement", "agreement", evaluation)
    step("compare", "compare", evaluation, other)
    step("report", "report", evaluation, other, output=f"{files['output']}.html")
    step("freeze", "freeze", evaluation, name=name)
    selected = step("select", "select", experiment=application, name=name)
    prompts = {"old_prompt": f"{application}@1", "prompt": f"{application}@2"}
    step("generate", "generate", selected, model=judge["model"], **prompts)
    return {"run": run, "evaluation": evaluation, "model": judge["model"]}


def command(function, *arguments, **options):
    """The same step on the command line."""
    flags = [
        part
        for name, value in options.items()
        for part in ("--output" if name == "file" else f"--{name.replace('_', '-')}", value)
    ]
    return [*function.split("_"), *arguments, *flags, *["--yes"] * (function == "probe")]
