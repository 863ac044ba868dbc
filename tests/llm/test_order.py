from sanso.domain.judge import Judge
from sanso.domain.rubric import from_yaml
from sanso.domain.works import Work
from sanso.judging.plan import Plan
from sanso.llm.order import prefix_order

RUBRIC = """
requirement: {criteria: {r1: Is it so, r2: Is it thus}}
quality: {criteria: {q1: Is it good, q2: Is it fine}}
diagnostic: {criteria: {d1: How long, d2: How wide}}
"""


def test_a_call_that_starts_a_prefix_goes_before_those_that_can_reuse_it():
    works = [Work(name, f"Text {name}", trace_id=name) for name in "abc"]
    plan = Plan(Judge(from_yaml(RUBRIC), ""), works, "")
    names = {call.key: f"{call.work}-{call.criterion}" for calls in plan.calls.values() for call in calls}
    assert " ".join(names[key] for key in prefix_order(plan.requests, 2)) == (
        "a-r1 a-q1 b-r1 b-q1 a-d1 b-d1 a-r2 a-q2 a-d2 b-r2 b-q2 b-d2 c-r1 c-q1 c-d1 c-r2 c-q2 c-d2"
    )
