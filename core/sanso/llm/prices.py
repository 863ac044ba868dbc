"""What tokens cost, and the limits on a job. The user's own figures are kept in SANSO_HOME."""

import json
import math
import threading
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.formats import FORMAT, require_readable
from sanso.base.i18n import _
from sanso.domain.usage import Usage
from sanso.llm.catalogue import listing
from sanso.llm.providers.base import Provider

_CACHE_WRITE = 1.25
"""Times the price of input, at Anthropic and OpenAI alike. Others report no writes."""
_saving = threading.Lock()


@dataclass(frozen=True)
class Price:
    """US dollars per million tokens. Reasoning tokens are output."""

    input: float
    output: float
    cached: float | None = None
    """For input that the provider had cached. None charges it like any other."""

    def __post_init__(self) -> None:
        if not all(0 <= rate < math.inf for rate in (self.input, self.output, self.cached or 0)):
            raise SansoError(_("A price must be a number, zero or more."))

    def of(self, usage: Usage) -> float:
        cached = 0 if self.cached is None else min(usage.cached, usage.input)
        read = (usage.input - cached) * self.input + cached * (self.cached or 0)
        surcharge = usage.written * self.input * (_CACHE_WRITE - 1)
        return (read + surcharge + usage.output * self.output) / 1_000_000

    def times(self, factor: float) -> "Price":
        cached = None if self.cached is None else self.cached * factor
        return Price(self.input * factor, self.output * factor, cached)


def price_from(input: float | None, output: float | None, cached: float | None) -> Price | None:
    """None if nothing was given. Half a price would understate every cost."""
    if input is not None and output is not None:
        return Price(input, output, cached)
    if (input, output, cached) != (None, None, None):
        raise SansoError(_("Give both the input price and the output price."))
    return None


def price_of(provider: Provider, parameters: Mapping[str, Any] | None = None) -> Price | None:
    """At the `service_tier` that the parameters ask for, if the list has that tier."""
    own, listed = own_price(provider), list_price(provider)
    tier = str((parameters or {}).get("service_tier"))
    tiers = listing(provider).get("pricing", {}).get("service_tiers", {})
    at_tier = _listed_price(tiers.get("priority" if tier == "fast" else tier, {}))
    if not (at_tier and listed and listed.input):
        return own or listed
    return own.times(at_tier.input / listed.input) if own else at_tier


def own_price(provider: Provider) -> Price | None:
    """Kept by who answers, so a gateway endpoint that is repointed does not keep its old price."""
    saved = _read()["prices"]
    return next((saved[name] for name in _names(provider) if name in saved), None)


def list_price(provider: Provider) -> Price | None:
    if provider.model.startswith("local:"):
        return Price(0, 0)
    return _listed_price(listing(provider).get("pricing", {}))


def set_price(provider: Provider, price: Price | None) -> None:
    """None goes back to the list price."""
    with _saving:
        saved = _read()
        changed = dict.fromkeys(_names(provider)) | {str(provider.identity): price}
        _write(saved | {"prices": saved["prices"] | changed})


def saved_concurrency(provider: Provider) -> int | None:
    """The most calls that this model is sent at once."""
    concurrency: int | None = _read()["concurrency"].get(str(provider.identity))
    return concurrency


def save_concurrency(provider: Provider, concurrency: int | None) -> None:
    with _saving:
        saved = _read()
        changed = {str(provider.identity): checked_concurrency(concurrency)}
        _write(saved | {"concurrency": saved["concurrency"] | changed})


def checked_concurrency(concurrency: int | None) -> int | None:
    if concurrency is not None and concurrency < 1:
        raise SansoError(_("Concurrency must be at least 1."))
    return concurrency


def saved_cap() -> float | None:
    """The most that one job may spend, in dollars."""
    cap: float | None = _read()["cap"]
    return cap


def save_cap(cap: float | None) -> None:
    with _saving:
        _write(_read() | {"cap": checked_cap(cap)})


def checked_cap(cap: float | None) -> float | None:
    if cap is not None and not cap > 0:
        raise SansoError(_("A spending cap must be more than zero."))
    return None if cap == math.inf else cap


def dollars(amount: float) -> str:
    """A small amount keeps two digits, so that it never reads as free."""
    if not 0 < amount < 0.1:
        return f"${amount:,.2f}"
    whole, fraction = f"{amount:.{1 - math.floor(math.log10(amount))}f}".split(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


def _names(provider: Provider) -> list[str]:
    """Format 1 saved a price without the routing."""
    identity = provider.identity
    return [str(identity), identity.name] if identity.routing else [str(identity)]


def _listed_price(pricing: Mapping[str, Any]) -> Price | None:
    input, output, cached = (
        pricing.get(f"{kind}_per_million_tokens") for kind in ("input", "output", "cache_read")
    )
    return None if input is None or output is None else Price(input, output, cached)


def _read() -> dict[str, Any]:
    file = settings.home() / "prices.json"
    try:
        saved = json.loads(file.read_bytes())
        require_readable(saved["format"], str(file))
        # In format 1, the name of a gateway's model went on with MLflow's address.
        prices = {name.partition(" through ")[0]: Price(**rates) for name, rates in saved["prices"].items()}
        concurrency = {name: checked_concurrency(n) for name, n in saved.get("concurrency", {}).items()}
        return {"cap": checked_cap(saved["cap"]), "prices": prices, "concurrency": concurrency}
    except FileNotFoundError:
        return {"cap": None, "prices": {}, "concurrency": {}}
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        # Going on would drop the cap without a word.
        raise SansoError(
            _("Cannot read {file}: {cause}. Mend it or delete it.", file=file, cause=error)
        ) from None


def _write(saved: dict[str, Any]) -> None:
    settings.require_writable()
    file = settings.home() / "prices.json"
    prices = {name: asdict(price) for name, price in saved["prices"].items() if price}
    try:
        whole = settings.make_private(file.with_suffix(f".{uuid.uuid4().hex}"))
        whole.write_text(json.dumps({"format": FORMAT, **saved, "prices": prices}, indent=2))
        whole.replace(file)
    except OSError as error:
        raise SansoError(_("Cannot write {file}: {cause}.", file=file, cause=error.strerror)) from None
