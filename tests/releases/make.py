"""`python -m tests.releases.make` keeps a small SANSO_HOME in today's format. Never remake an old one."""

import os
import shutil
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sanso import api
from sanso.base.formats import FORMAT
from sanso.domain.rubric import edits, preset
from sanso.store import connect, drafts, registry
from sanso.store.runs import get_run
from sanso.workflows.annotations import Annotations
from sanso.workflows.works import open_source, record_context
from tests.support.provider import ScriptedProvider
from tests.support.works import make_works

MODEL = "openai:/scripted"
SCALED = api.Rubric.from_data({
    "requirement": {"criteria": {"safe": "Safe?"}},
    "quality": {
        "values": {"from": 1, "to": 10},
        "criteria": {"grounded": {"text": "Grounded?", "inputs": ["retrieved"]}},
    },
    "diagnostic": {"criteria": {"tone": {"text": "Tone?", "values": ["casual", "formal"]}}},
})  # fmt: skip


def fill(home):
    store, rubric = connect(), preset("first-episode-ja")
    run = api.import_works(make_works(2), experiment="kept", name="works")
    reference = [api.Work("007", "吾輩は猫である。", {"episode_role": "prologue"}, "猫")]
    api.import_works(reference, experiment="kept", name="references", reference=True, attach_to=run.id)
    source = open_source(store, get_run(store, run.id))
    record_context(store, source, source.works[:1], {"episode_role": "cold_open"})
    api.expect(run.id, "007", "at_least", score=3)
    (home / "ratings.csv").write_text("work_id,rater,criterion,score\nw1,r1,characterization,2\n")
    api.import_ratings(home / "ratings.csv", run=run.id)
    annotations = Annotations(store, source.run, source.works)
    annotations.rate(source.works[0], "r1", rubric, {"characterization": (5, "a note")})
    annotations.audit(source.works[0], "r1", rubric, {"characterization": ("sound", "the rationale")})
    api.set_price(MODEL, input=1, output=2)
    done = api.judge(run.id, rubric=rubric, model=MODEL, repeats=2, parameters={"seed": 1}, name="judged")
    api.freeze(done.run_id, name="frozen")
    registry.save_rubric(store, rubric)
    fill_scales_and_evidence(home)
    drafts.Draft("embedded 1", rubric).edit(lambda old: edits.set_value(old, ("task",), "下書き"))


def fill_scales_and_evidence(home):
    inputs = {"question": "When?", "retrieved": "At noon.", "expected": "Noon."}
    work = api.Work("q", "At noon.", inputs, kinds={"retrieved": "evidence", "expected": "expectation"})
    run = api.import_works([work], experiment="kept", name="answers")
    (home / "ratings.csv").write_text("work_id,rater,criterion,score\nq,r1,grounded,9\nq,r2,thumbs,no\n")
    api.import_ratings(home / "ratings.csv", run=run.id, rubric=SCALED, random_sample=True)
    api.link(run.id, "thumbs")
    api.freeze(api.judge(run.id, rubric=SCALED, model=MODEL, name="scaled").run_id, name="frozen-scaled")


def script(call):
    if call.criterion == "agency_level":
        return "No."
    return call.answer({"grounded": 8, "tone": "formal"}.get(call.criterion, "yes" if call.yes_no else 4))


if __name__ == "__main__":
    provider, home = ScriptedProvider(), Path(tempfile.mkdtemp(prefix="sanso-"))
    provider.script = script
    os.environ.pop("MLFLOW_TRACKING_URI", None)
    os.environ.update(SANSO_HOME=str(home), OPENAI_BASE_URL=provider.url)
    fill(home)
    with ZipFile(Path(__file__).with_name(f"format-{FORMAT}.zip"), "x", ZIP_DEFLATED) as kept:
        for name in "mlflow.db", "drafts.db", "prices.json":
            kept.write(home / name, name)
    shutil.rmtree(home)
