"""A multi-turn RAG agent, from Select traces to a report, on a scale of 1 to 10."""

import json

from mlflow.entities import AssessmentSource, Feedback
from playwright.sync_api import expect

from tests.support.rag_app import POLICY, RagApp

DONE, CLAIMED = "Done: USD 21.50 is on its way.", "I have refunded it."


def script(call):
    """It can tell a real refund from a claimed one only by the tool's result."""
    if call.criterion == "grounded":
        score = "yes" if '"refunded"' in call.prompt else "no"
        return json.dumps({"evidence": ["refunded until sailing"], "rationale": "As found.", "score": score})
    return call.answer({DONE: 9, CLAIMED: 6}[call.text] if call.criterion == "answers_the_question" else 1)


def test_from_select_traces_to_a_report(tab, server_store, experiment, provider):
    provider.script = script
    with RagApp(server_store, experiment) as app:
        for session, reply, refunded in ("7", DONE, "USD 21.50"), ("8", CLAIMED, None):
            app.turn(session, f"Can I return ticket {session}?", "You can.")
            trace_id = app.turn(session, f"Then refund {session}.", reply, refunded=refunded)
            app.turn(session, "Thanks.", "LATER goodbye.")
            person = AssessmentSource("HUMAN", "customer")
            said = Feedback("thumb", bool(refunded), source=person, rationale=f"Comment {session}")
            server_store.tracing.log_assessment(trace_id, said)

    tab.open("runs").click("Select traces").select("Experiment", experiment).sees("6 traces of 6")
    tab.select("Feedback", "thumb").fill("Name of the new run", "Rated turns").sees("2 traces of 2")
    tab.click("Save as a run").sees("thumb: false").click("Then refund 7.")
    tab.sees("Can I return ticket 7?").sees("The judged reply").sees("Comment 7").never_sees("LATER")
    tab.page.keyboard.press("Escape")
    tab.click("What judges see").sees(POLICY).sees("calls the tool refund").sees("Trace fields")

    tab.go("Tune").sees("rag-en").click("Answers the question").click("Settings")
    tab.click("A range").fill("Highest", "10").scope.get_by_text("Its judge sees inputs of its own").click()
    tab.settle().select("Inputs that its judge sees", "question").field("Highest").click()
    tab.click("Apply")
    tab.sees("Last preview").click("Evaluate").click("Start")
    tab.page.get_by_test_id("stSidebar").get_by_text("Open", exact=True).click()
    tab.sees("1 of 2 pass").sees("7.50 / 10").click("Requirement")
    prompts = {(call.criterion, call.text): call.prompt for call in provider.calls}
    assert len(prompts) == len(provider.calls) == 6
    assert all(seen in prompts["grounded", DONE] for seen in (POLICY, "return ticket 7", "calls the tool"))
    assert not any("LATER" in prompt or "Comment" in prompt for prompt in prompts.values())
    own = prompts["answers_the_question", DONE]
    assert "Then refund 7." in own and POLICY not in own

    tab.page.locator(".sanso tr", has_text="Then refund 7.").locator("[data-pick*=grounded]").first.click()
    expect(tab.page.locator(".evidence mark")).to_have_text("refunded until sailing")
    tab.page.keyboard.press("Escape")

    tab.go("Rate").fill("Your name", "Ann").click("Start rating").sees("Can I return ticket")
    tab.sees("Retrieved documents").never_sees("Comment")

    report = tab.go("Present").page.frame_locator("iframe")
    expect(report.get_by_text("Quality averages 7.50 out of 10 over 2 works")).to_be_visible()
    expect(report.get_by_text("refunded until sailing").first).to_be_attached()
    tab.click("Include").page.get_by_text("Full texts of the works shown").click()
    expect(report.get_by_text("The works' texts were left out")).to_be_attached()
    shown = tab.page.locator("iframe").get_attribute("srcdoc")
    assert not [left for left in ("until sailing", "21.50", "return ticket", "Then refund") if left in shown]
