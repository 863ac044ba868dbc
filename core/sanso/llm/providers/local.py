"""A model that runs inside this process, with mistral.rs."""

import asyncio
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.settings import require_writable
from sanso.domain.identity import ModelIdentity
from sanso.domain.usage import Usage
from sanso.llm.providers.base import ProviderError, Trouble
from sanso.llm.providers.completions import TOO_LONG, finished
from sanso.llm.request import Reply, Request

_FILES = ["*.json", "*.safetensors", "*.jinja", "*.txt", "*.model"]
_DEFAULTS = {"temperature": 0.3, "max_tokens": 1500}


class Offer(NamedTuple):
    name: str
    gigabytes: float
    too_small: bool


OFFERS = (
    Offer("HuggingFaceTB/SmolLM2-135M-Instruct", 0.27, True),
    Offer("HuggingFaceTB/SmolLM2-1.7B-Instruct", 3.4, True),
    Offer("Qwen/Qwen3-4B-Instruct-2507", 8.0, False),
    Offer("Qwen/Qwen2.5-7B-Instruct", 15.2, False),
)


class NotDownloaded(SansoError):
    pass


def weights_folder(name: str) -> Path:
    """Where the model is on this computer. Nothing is downloaded."""
    from huggingface_hub import try_to_load_from_cache

    folder = Path(name).expanduser()
    if not folder.is_dir():
        try:
            config = try_to_load_from_cache(name, "config.json")
        except ValueError:
            raise SansoError(_("{name} is neither a folder nor a Hugging Face id.", name=name)) from None
        folder = Path(config).parent if isinstance(config, str) else folder
    index = folder / "model.safetensors.index.json"
    shards = (
        json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ["model.safetensors"]
    )
    if not all((folder / shard).exists() for shard in set(shards)):
        raise NotDownloaded(
            _(
                "{name} is not on this computer. Download it first: sanso download {name}",
                name=name,
            )
        )
    return folder.absolute()


def download(name: str, on_bytes: Callable[[int, int], None] | None = None) -> Path:
    """`on_bytes` hears how many bytes are in and how many are due. It stops the download by raising."""
    from huggingface_hub import snapshot_download
    from tqdm.auto import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        def update(self, n: float | None = 1) -> None:
            super().update(n or 0)
            if on_bytes and getattr(self, "unit", "") == "B":
                on_bytes(int(self.n), int(self.total or 0))

    require_writable()
    try:
        snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"], tqdm_class=Bar)
    except SansoError:
        raise
    except Exception as error:  # the hub raises its HTTP library's errors as well as its own
        raise SansoError(_("Could not download {name}: {cause}", name=name, cause=error)) from None
    return weights_folder(name)


def revision(folder: Path) -> str:
    if folder.parent.name == "snapshots":
        return folder.name
    return digest(
        [(file.name, file.stat().st_size, file.stat().st_mtime) for file in sorted(folder.iterdir())]
    )


class LocalProvider:
    capacity: int | None = 1
    takes_schema = True
    former_names: tuple[str, ...] = ()

    def __init__(self, model: str, identity: ModelIdentity, folder: Path) -> None:
        self.model, self.identity, self._folder = model, identity, folder
        self._engine: Any = None

    async def send(self, request: Request) -> Reply:
        return await asyncio.to_thread(self._send, request)

    def _send(self, request: Request) -> Reply:
        try:
            import mistralrs

            self._engine = self._engine or mistralrs.Runner(mistralrs.Which.Plain(str(self._folder)))
            schema = request.question.schema
            grammar = (
                {"grammar": json.dumps(_bounded(schema)), "grammar_type": "json_schema"} if schema else {}
            )
            parameters = {**_DEFAULTS, **request.question.parameters, **grammar}
            chat = mistralrs.ChatCompletionRequest(messages=request.messages, model="default", **parameters)
        except (ImportError, ValueError, TypeError, RuntimeError) as error:
            message = _("Could not start {model}: {cause}", model=self.model, cause=error)
            raise ProviderError(Trouble.FATAL, message) from None
        try:
            response = self._engine.send_chat_completion_request(chat)
        except (ValueError, RuntimeError) as error:
            too_long = TOO_LONG.search(str(error))
            cause = _("This work is too long for the model.") if too_long else _("The local model failed.")
            raise ProviderError(Trouble.REJECTED, f"{cause} ({error})") from None
        choice, usage = (
            response.choices[0],
            Usage(response.usage.prompt_tokens, response.usage.completion_tokens),
        )
        return finished(choice.message.content or "", choice.finish_reason, usage)


def _bounded(schema: Mapping[str, Any], longest: int = 600) -> dict[str, Any]:
    """Small models ramble, or pad with whitespace, unless the grammar ends each part for them."""
    match schema.get("type"):
        case "object":
            properties = {name: _bounded(part) for name, part in schema["properties"].items()}
            return {**schema, "properties": properties, "x-guidance": {"whitespace_flexible": False}}
        case "array":
            return {"maxItems": 3, **schema, "items": _bounded(schema["items"], 160)}
        case "string" if "enum" not in schema:
            return {"maxLength": longest, **schema}
    return dict(schema)
