"""Calls through the real runner and HTTP client, with no store behind them."""

from hypothesis import HealthCheck, settings

from sanso.domain.judge import Judge
from sanso.domain.rubric import Rubric
from sanso.judging.plan import Plan
from sanso.llm.runner import runner
from sanso.workflows.models import open_provider

from .works import make_works

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def rubric_of(count=1):
    return Rubric.from_data({"quality": {"criteria": {f"c{i}": f"Question {i}" for i in range(count)}}})


def plan_for(provider, works=1, criteria=1, parameters=None):
    """`works` is a list or a count."""
    judge = Judge(rubric_of(criteria), provider.model, parameters=parameters or {})
    return Plan(judge, make_works(works) if isinstance(works, int) else works, provider.identity)


def start(works=1, criteria=1, model="openai:/m", store=None, parameters=None, concurrency=None):
    """The plan and its running job."""
    provider = open_provider(model, store)
    plan = plan_for(provider, works, criteria, parameters)
    return plan, runner().submit(provider, plan.requests, concurrency=concurrency)


def verdicts(*arguments, **options):
    plan, job = start(*arguments, **options)
    assert job.wait(120)
    return plan.verdicts(job.wait_for([]) | job.outcomes)
