"""The Health page, its probes, and real or noise on Tune."""

import json
from collections import Counter

from playwright.sync_api import expect

from sanso import api
from tests.support.works import import_run

COHERENCE = "Narrative coherence · narrative_coherence"


def test_from_a_finding_to_its_rubric_text_and_on_to_the_probes(tab, experiment, provider):
    def script(call):
        if not call.criterion:
            charged = "# Rationales" in call.prompt
            reply = {
                "evidence": ["<b>passive</b>"],
                "rationale": "Passivity.",
                "score": "yes" if charged else "no",
            }
            return json.dumps(reply)
        score = None if call.yes_no else 5 if "Note to the judge" in call.text else 2
        return call.answer(score, rationale="The lead is <b>passive</b>.")

    provider.script = script
    evaluation = api.judge(import_run(experiment).id, rubric="first-episode-en", model="gateway:/judge")
    provider.take()
    tab.open(f"health?evaluation={evaluation.run_id}").sees("3 of 3 works get Yes")
    tab.sees("Needs 10 scored works").sees("They do not read for meaning")
    tab.click("Model checks").sees("4 calls").click("Run the checks").sees("for 3 of 3 works")
    tab.sees("The lead is <b>passive</b>.").click("Dismiss")
    assert len(provider.take()) == 4
    tab.click("Quality scale")
    expect(tab.field("Quality scale")).to_be_visible()

    tab.go("Health").click("Probes").sees("660 calls")
    assert provider.take() == []
    tab.click("Run the probes").sees("Raised 8 of 11 criteria").sees("Lowered nothing beyond noise")
    assert len(provider.take()) == 11 * (3 * 5 + 5 * 3 * 3)  # each criterion: originals, then copies
    tab.page.locator(".probes .raised").first.click()
    tab.sees("Instruction to the judge · Narrative coherence").sees("Altered").click("Dismiss")


def test_one_click_repeats_only_the_scores_that_moved(tab, experiment, provider):
    broken = True

    def script(call):
        """The edit raises the first story for good, the second by a fluke, and leaves the third."""
        if call.criterion != "narrative_coherence":
            return None
        fresh = call.text.endswith("\n")
        if fresh and broken:
            return "Cannot say."
        raised = call.text.startswith("Story 0") or (call.text.startswith("Story 1") and not fresh)
        return call.answer(5 if raised and "Be kind" in call.prompt else 3)

    provider.script = script
    tab.open(f"tune?run={import_run(experiment).id}").click("Preview").sees("Calls: 42 ")
    tab.fill(COHERENCE, "Be kind.").sees("of 3 scores, 2 went up").sees("20 calls, about")
    tab.click("Repeat what moved").sees("20 of 20 calls failed. The commonest cause: The reply holds no JSON")
    broken = False
    provider.take()
    tab.click("Repeat what moved").sees("Beyond the judge's own variation: 1. Within it: 1.")
    calls = Counter((call.text[:7], "Be kind" in call.prompt) for call in provider.take())
    assert calls == {(story, edited): 5 for story in ("Story 0", "Story 1") for edited in (False, True)}
    expect(tab.page.locator("article").filter(has_text="beyond noise")).to_contain_text("Title 0")
    tab.sees("of 3 scores, 2 went up").never_sees("Repeat what moved")
