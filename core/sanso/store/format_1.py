"""Reading what format 1 stored in another form."""

from dataclasses import asdict
from typing import Any

from sanso.domain.identity import ModelIdentity


def with_identity(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 told who answered in a sentence, which for a gateway ended in MLflow's address."""
    if "answerer" not in stored:
        return stored
    scheme, sentence = stored["model"].partition(":/")[0], stored["answerer"]
    identity = ModelIdentity(sentence)
    if scheme == "gateway":
        identity = ModelIdentity(sentence.partition(" through ")[0])
    elif scheme == "openai" and " at " in sentence:
        name, _at, server = sentence.rpartition(" at ")
        identity = ModelIdentity(name, server=server)
    elif scheme == "local" and "@" in sentence:
        name, _at, revision = sentence.rpartition("@")
        identity = ModelIdentity(name, revision=revision)
    kept = {key: value for key, value in stored.items() if key != "answerer"}
    return kept | {"identity": asdict(identity), "cache_name": sentence}


def gateway_cache_names(identity: ModelIdentity, address: str) -> tuple[str, ...]:
    """What stood for a gateway's model in cache keys, under each usual spelling of the address."""
    spellings = (
        address,
        address.replace("//localhost", "//127.0.0.1"),
        address.replace("//127.0.0.1", "//localhost"),
    )
    return tuple(f"{identity.name} through {spelling}" for spelling in dict.fromkeys(spellings))
