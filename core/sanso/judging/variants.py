"""Asking for one score in several ways that mean the same.

At temperature 0 a repeated call gives the same score, though any change to the prompt can tip it. So the
noise that a change must exceed is measured with changes that mean nothing.
"""

from dataclasses import replace

from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work
from sanso.judging.plan import Only, Plan

_CLOSINGS = {
    "en": ("Thank you.", "Please go ahead.", "That is the whole criterion.", "Over to you."),
    "ja": ("よろしくお願いします。", "それでは始めてください。", "評価項目は以上です。", "では、どうぞ。"),
}


def varied_plan(judge: Judge, works: list[Work], identity: ModelIdentity, only: Only) -> Plan:
    """Repeat 0 is the usual prompt. Each later one has other blank lines and another closing courtesy."""
    plan = Plan(judge, works, identity, only={})
    for number in sorted({number for numbers in only.values() for number in numbers}):
        variant = Plan(
            replace(judge, rubric=_with_closing(judge.rubric, number)) if number else judge,
            [replace(work, text=work.text + "\n" * number) for work in works],
            identity,
            only={cell: range(number, number + 1) for cell, numbers in only.items() if number in numbers},
        )
        for key, calls in variant.calls.items():
            plan.calls[key] += calls
    return plan


def _with_closing(rubric: Rubric, number: int) -> Rubric:
    data, closings = rubric.to_data(), _CLOSINGS[rubric.language]
    for name in rubric.criteria:
        data[rubric.layers[name]]["criteria"][name]["text"] += "\n" + closings[(number - 1) % len(closings)]
    return Rubric.from_data(data)
