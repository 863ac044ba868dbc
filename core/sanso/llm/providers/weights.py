"""A local model's files: finding them, downloading them, and whether they fit in memory."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.settings import require_writable

_FILES: dict[str, Any] = {
    "allow_patterns": ["*.json", "*.safetensors", "*.jinja", "*.txt", "*.model"],
    "ignore_patterns": ["*/*", "consolidated*"],  # other formats, and a second copy of the weights
}
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class Offer(NamedTuple):
    name: str
    gigabytes: float
    too_small: bool


_OFFERS = (
    Offer("HuggingFaceTB/SmolLM2-135M-Instruct", 0.27, True),
    Offer("HuggingFaceTB/SmolLM2-1.7B-Instruct", 3.4, True),
    Offer("Qwen/Qwen3-4B-Instruct-2507", 8.0, False),
    Offer("Qwen/Qwen2.5-7B-Instruct", 15.2, False),
)
OFFERS = {offer.name: offer for offer in _OFFERS}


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
    if not all((folder / shard).exists() for shard in _shards(folder)):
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

    class Silent(tqdm):  # type: ignore[type-arg]
        def display(self, *_args: Any, **_kwargs: Any) -> None:
            pass

    require_writable()
    if name in OFFERS:
        require_memory(name, OFFERS[name].gigabytes)
    try:
        files = snapshot_download(name, dry_run=True, tqdm_class=Silent, **_FILES)
        sizes = (file.file_size or 0 for file in files if file.filename.endswith(".safetensors"))
        require_memory(name, sum(sizes) / 1e9)
        snapshot_download(name, tqdm_class=Bar, **_FILES)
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


def gigabytes_of(folder: Path) -> float:
    return sum((folder / shard).stat().st_size for shard in _shards(folder)) / 1e9


def memory_needed(gigabytes: float) -> float:
    """For weights of this size, with the engine and a prompt of a few thousand tokens."""
    return 1.1 * gigabytes + 0.5


def memory_free() -> float:
    """In gigabytes."""
    free: float = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # no container, or one without a limit
        free = min(free, int(_CONTAINER_LIMIT.read_text()) - psutil.Process().memory_info().rss)
    return free / 1e9


def require_memory(name: str, gigabytes: float) -> None:
    needed, free = memory_needed(gigabytes), memory_free()
    if needed > free:
        raise SansoError(
            _(
                "{name} needs about {needed:.1f} GB of memory, and {free:.1f} GB is free. "
                "Choose a smaller model, or close other programs.",
                name=name,
                needed=needed,
                free=free,
            )
        )


def _shards(folder: Path) -> set[str]:
    index = folder / "model.safetensors.index.json"
    return (
        set(json.loads(index.read_bytes())["weight_map"].values())
        if index.exists()
        else {"model.safetensors"}
    )
