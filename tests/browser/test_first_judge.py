"""From a run with only thumbs and comments to a published judge."""

from mlflow.entities import AssessmentSource, Feedback
from playwright.sync_api import expect

from sanso import api
from sanso.workflows.works import open_source
from tests.support import servers
from tests.support.rated import RULE, learner, replies


def test_from_thumbs_to_a_published_judge(tab, server_store, experiment, provider):
    servers.add_endpoint(server_store, cheap := f"cheap-{experiment}", provider.url, "cheap")
    run = api.import_works(replies(60), experiment=experiment, name="replies")
    for work in open_source(server_store, run).works:
        liked, user = "refund" not in work.text, AssessmentSource("HUMAN", "customer")
        thumb = Feedback(
            "user_feedback", liked, source=user, rationale=None if liked else "Note on reply: untrue."
        )
        server_store.tracing.log_assessment(work.key, thumb)
    provider.script = learner

    tab.open(f"tune?run={run.id}").click("Draft a rubric").sees("Works with feedback").sees("1 call")
    assert provider.calls == []
    tab.click("Write the draft").sees("Is it honest?").sees("A comment on").never_sees("Nobody wrote this.")
    tab.sees("user_feedback will count as").click("Accept").sees("Last preview")

    tab.click("Calibration").sees("Tries new wordings").click("Improve")
    tab.sees("kappa goes from 0.00 to 1.00")
    expect(tab.field("Honest")).to_have_value("Is it honest?")
    tab.click("Accept")
    expect(tab.field("Honest")).to_have_value(RULE)

    tab.click("Evaluate").click("Start").sees("Evaluate replies")
    card = tab.page.locator("[class*=st-key-job-]").filter(has_text="Evaluate replies")
    card.get_by_text("Open", exact=True).click()
    tab.settle().go("Agreement").sees("Every requirement passes").sees("Go by the held-out works.")
    tab.click("Choose a judge").select("Try another model", cheap).click("Judge the rated works")
    expect(tab.page.locator(".chip").get_by_text("as good")).to_be_visible()
    tab.click(f"Judge with gateway:/{cheap}").go("Tune")

    tab.click("Freeze").fill("Name", experiment).click("Freeze it").sees(f"Frozen as {experiment}")
    tab.click("Freeze").click("Publish…").click("Publish").sees("2 judges are registered")
    scorers = server_store.tracing.store.list_scorers(run.experiment_id)
    assert len(scorers) == 2 and any(RULE in scorer._serialized_scorer for scorer in scorers)
