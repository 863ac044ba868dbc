"""Which inputs each criterion's judge sees."""

from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.domain.rubric import from_yaml, to_yaml
from sanso.domain.rubric.diff import changes
from sanso.domain.works import Work, default_inputs
from sanso.judging.plan import Plan, skip_reason

RUBRIC = from_yaml("""
    quality:
      criteria:
        usual: Is it good?
        grounded: {text: Is it grounded, inputs: [Retrieved]}
        alone: {text: Is it fluent, inputs: []}
        named: {text: Does it match, inputs: [question, expected_response]}
        conditional: {text: Does it match, when: {input: expected_response}}
""")
WORK = Work(
    "w",
    "At ten.",
    {"question": "QUESTION", "retrieved": "DOCUMENT", "expected_response": "EXPECTED", "config": "CONFIG"},
    kinds={"retrieved": "evidence", "expected_response": "expectation", "config": "setting"},
)


def test_each_criterion_sees_its_own_inputs():
    judge = Judge(RUBRIC, "m", default_inputs([WORK]))
    calls = Plan(judge, [WORK], ModelIdentity("m")).calls["w"]
    seen = {c.criterion: [v for v in WORK.inputs.values() if v in c.request.subject.text] for c in calls}
    assert seen == {
        "usual": ["QUESTION", "DOCUMENT"],
        "grounded": ["DOCUMENT"],
        "alone": [],
        "named": ["QUESTION", "EXPECTED"],
        "conditional": ["QUESTION", "DOCUMENT", "EXPECTED"],
    }
    assert list(judge.visible_inputs(WORK)) == ["expected_response", "question", "retrieved"]


def test_criteria_that_see_the_same_share_one_copy_of_it():
    rubric = from_yaml("quality: {criteria: {usual: Good, searched: {text: Good, when: {input: retrieved}}}}")
    first, second = Plan(Judge(rubric, "m", default_inputs([WORK])), [WORK], ModelIdentity("m")).calls["w"]
    assert first.request.subject is second.request.subject


def test_inputs_are_part_of_a_rubric():
    assert from_yaml(to_yaml(RUBRIC)) == RUBRIC
    edited = from_yaml(to_yaml(RUBRIC).replace("inputs: []", "inputs: [question]"))
    assert edited.fingerprint != RUBRIC.fingerprint
    assert changes(RUBRIC, edited) == [("Inputs of alone", "none", "question")]


def test_a_condition_follows_a_correction_however_the_field_is_spelled():
    rubric = from_yaml("""
        context: {episode_role: {choices: [prologue, cold_open]}}
        quality: {criteria: {hook: {text: Hook, when: {input: Episode Role, equals: prologue}}}}
    """)
    inputs = {"Episode Role": "cold_open"}
    assert skip_reason(rubric, Work("w", "", inputs), "hook")
    assert not skip_reason(rubric, Work("w", "", inputs, corrections={"episode_role": "prologue"}), "hook")
