"""How a run was generated, as far as MLflow knows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from sanso.base.errors import SansoError
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import read_parameters
from sanso.domain.prompts import Version
from sanso.domain.runs import Run
from sanso.domain.works import Work, as_text
from sanso.store import Store, gateway, shapes
from sanso.store.generation import recorded_call, run_parameters
from sanso.workflows.generation.messages import messages_for, recovered_inputs
from sanso.workflows.models import open_provider

_SAMPLING = (
    "temperature",
    "top_p",
    "max_tokens",
    "max_completion_tokens",
    "seed",
    "stop",
    "reasoning_effort",
)
_PENALTIES = ("frequency_penalty", "presence_penalty")
# What a recorded call may also hold is about its transport, and can include keys.
_REPEATED = (*_SAMPLING, *_PENALTIES, "logit_bias", "response_format", "verbosity", "top_k", "min_p")
_TRACES_LOOKED_AT = 3


@dataclass(frozen=True)
class Recipe:
    model: str | None = None
    """None if the run does not say, or used several."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    system: str = ""
    """A system message that was sent beside the prompt."""
    reproducible: bool = True
    """False if the run's calls are known not to be what Sanso would send for its prompt."""


def recipe_of(store: Store, run: Run, works: Sequence[Work], prompt: Version | None) -> Recipe:
    if noted := run.notes.get("generation"):
        return Recipe(noted["model"], noted["parameters"], noted["system"], not _repointed(store, noted))
    looked_at = [] if run.kind else works[:_TRACES_LOOKED_AT]
    calls = [(work, call) for work in looked_at if (call := recorded_call(store, work))]
    configured = dict(prompt.settings.get("model_config", {})) if prompt else {}
    logged = read_parameters(f"{k}={v}" for k, v in run_parameters(store, run).items() if v.strip())
    places: list[Sequence[Mapping[str, Any]]] = [
        [call for _work, call in calls]
        + [w.inputs for w in works if "messages" in w.inputs and "model" in w.inputs],
        [work.inputs for work in works],
        [logged],
        [configured],
    ]
    found = next((known for place in places if (known := [_settings(s) for s in place if _model(s)])), [])
    if not found or any(other != found[0] for other in found):
        return Recipe(reproducible=not found)
    model, parameters = found[0]
    recipe = Recipe(_addressed(store, model), parameters)
    if not (calls and prompt):
        return recipe
    recipe = replace(recipe, system=as_text(calls[0][1].get("system_prompt")))
    if all(_reproduces(prompt, work, recipe.system, call) for work, call in calls):
        return recipe
    return replace(recipe, system="", reproducible=False)


def _repointed(store: Store, noted: Mapping[str, Any]) -> bool:
    try:
        return not open_provider(noted["model"], store).identity.matches(ModelIdentity(**noted["identity"]))
    except SansoError:  # it is refused, with the cause, if the user goes on with this model
        return False


def _model(settings: Mapping[str, Any]) -> str:
    return as_text(settings.get("model") or settings.get("model_name")).strip()


def _settings(settings: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    nested = settings.get("parameters") or settings.get("extra_params")
    given = {**settings, **(nested if isinstance(nested, dict) else {})}
    # The same settings under the names of the Responses API and of MLflow's model_config.
    reasoning = given.get("reasoning")
    given.setdefault("reasoning_effort", reasoning.get("effort") if isinstance(reasoning, dict) else None)
    given.setdefault("max_completion_tokens", given.get("max_output_tokens"))
    given.setdefault("stop", given.get("stop_sequences"))
    kept = {name: given[name] for name in _REPEATED if given.get(name) not in (None, "")}
    typed = read_parameters(f"{k}={v}" for k, v in kept.items() if isinstance(v, str) and k != "stop")
    return _model(settings), kept | typed  # a table holds its numbers as text


def _addressed(store: Store, model: str) -> str:
    """A trace names a model without saying where it ran."""
    if ":/" in model:
        return model
    with suppress(SansoError):  # a server without a gateway
        if model in gateway.endpoints(store):
            return f"gateway:/{model}"
    return f"openai:/{model}"


def _reproduces(prompt: Version, work: Work, system: str, call: Mapping[str, Any]) -> bool:
    try:
        work = replace(work, inputs=recovered_inputs(prompt.template, work))
        sent = shapes.inputs_of(messages_for(prompt.template, work, system))
    except SansoError:
        return False
    return all(sent.get(part) == call.get(part) for part in ("messages", "system_prompt"))
