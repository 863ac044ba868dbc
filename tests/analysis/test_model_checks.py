"""What the model checks ask, and what they make of a reply."""

import json

import pytest

from sanso.analysis.health.meaning import ModelChecks
from sanso.domain.identity import ModelIdentity
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work
from sanso.llm.request import Reply, Unreadable

ANCHOR = "A gatekeeper waits in vain."
RATIONALES = {"a": "The lead is passive.", "b": "She never acts.", "c": "彼女は受け身だ。", "d": "Vivid."}
RUBRIC = Rubric.from_data(
    {
        "quality": {
            "values": {"from": 1, "to": 10},
            "anchors": ANCHOR,
            "criteria": dict.fromkeys(RATIONALES, "Is it good?"),
        }
    }
)
WORKS = [Work("w", "Ann opened the gate. Nobody came."), Work("r", "It rained.", reference=True)]


def checks(score=6, count=2):
    """The reference has top scores."""
    verdicts = [
        Verdict(key, "quality", name, 0, "ok", value, rationale, scale=RUBRIC.scales[name])
        for key, value in (("w", score), ("r", 10))
        for name, rationale in RATIONALES.items()
    ]
    return ModelChecks(Results(RUBRIC, WORKS, to_frame(verdicts)), count, ModelIdentity("m"), {})


def replies(planned, about, *evidence):
    """Yes with this evidence to the prompt that holds `about`, and No to the others."""
    found = {}
    for key, request in planned.requests.items():
        score = "yes" if about in request.messages[-1]["content"] else "no"
        reply = json.dumps({"evidence": evidence, "rationale": "Because.", "score": score})
        request.question.read(reply)
        found[key] = Reply(reply)
    return found


def test_a_retelling_is_shown_with_its_passage_and_only_the_quotes_that_are_real():
    planned = checks()
    health = planned.health(replies(planned, "Ann opened", ANCHOR, "Nobody came", "a dragon"))
    (finding,) = health.findings
    assert (finding.kind, finding.places, health.passed) == (
        "retold",
        (("quality", "anchors"),),
        ["complaint"],
    )
    assert [(e.work, e.text, e.quotes) for e in finding.excerpts] == [("w", ANCHOR, ("Nobody came",))]


def test_a_complaint_is_marked_in_each_rationale_that_makes_it():
    planned = checks()
    (finding,) = planned.health(replies(planned, "# Rationales", "passive", "never acts", "受け身")).findings
    assert (finding.kind, finding.criteria, finding.n) == ("complaint", ("a", "b", "c"), 2)
    assert [excerpt.marks for excerpt in finding.excerpts] == [("passive",), ("never acts",), ("受け身",)]


@pytest.mark.parametrize(
    ("about", "evidence"),
    [
        ("Ann opened", [ANCHOR]),
        ("Ann opened", ["A made-up anchor.", "Nobody came"]),
        ("# Rationales", ["passive", "never acts", "dull"]),
    ],
)
def test_a_charge_without_its_evidence_is_an_error(about, evidence):
    with pytest.raises(Unreadable):
        replies(checks(), about, *evidence)


def test_praise_takes_no_call():
    assert [len(checks(score).requests) for score in (7, 8)] == [3, 2]


def test_references_are_read_first_and_works_left_unread_cost_the_tick():
    planned = checks(count=1)
    health = planned.health(replies(planned, "nothing has this"))
    assert [work.key for work in planned.works] == ["r"]
    assert (health.passed, health.unchecked[0].message) == ([], "Checked in 1 of 2 works.")
