"""The markers between which models think aloud before they answer."""

import re

_MARKERS = (
    (r"<(?:\w+:)?(?:think|thinking|thought|reasoning)>", r"</(?:\w+:)?(?:think|thinking|thought|reasoning)>"),
    (r"\[THINK\]", r"\[/THINK\]"),  # Magistral
    (r"<\|channel>", r"<channel\|>"),  # Gemma
    (r"<unused94>", r"<unused95>"),  # MedGemma
    (r"<\|channel\|>analysis", r"<\|channel\|>final"),  # gpt-oss
    (r"\Aanalysis(?=[A-Z])", r"assistantfinal"),  # the same, from a server that strips special tokens
    (r"◁think▷", r"◁/think▷"),  # Kimi
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),  # Command
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),  # OpenThinker
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),  # Apertus
    (r"\AHere is my thought process:", r"Here is my response:"),  # Granite
    (r"\AHere are my reasoning steps:", r"\[BEGIN FINAL RESPONSE\]"),  # Apriel
)
_OPENING, _CLOSING = ("|".join(markers) for markers in zip(*_MARKERS, strict=True))
THINKING_MARKER = re.compile(f"(?P<opening>{_OPENING})|{_CLOSING}", re.IGNORECASE)
"""Matches either end of a thinking block. The group `opening` tells which."""
