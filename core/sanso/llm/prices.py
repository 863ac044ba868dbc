"""What tokens cost, and the spending cap. The user's own figures are kept in SANSO_HOME."""

import json
import math
import threading
import uuid
from dataclasses import asdict, dataclass
from typing import Any

from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.formats import FORMAT, require_readable
from sanso.base.i18n import _
from sanso.domain.usage import Usage
from sanso.llm.catalogue import listing
from sanso.llm.providers.base import Provider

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
        return (read + usage.output * self.output) / 1_000_000


def price_from(input: float | None, output: float | None, cached: float | None) -> Price | None:
    """None if nothing was given. Half a price would understate every cost."""
    if input is not None and output is not None:
        return Price(input, output, cached)
    if (input, output, cached) != (None, None, None):
        raise SansoError(_("Give both the input price and the output price."))
    return None


def price_of(provider: Provider) -> Price | None:
    return own_price(provider) or list_price(provider)


def own_price(provider: Provider) -> Price | None:
    """Kept by who answers, so a gateway endpoint that is repointed does not keep its old price."""
    price: Price | None = _read()["prices"].get(str(provider.identity))
    return price


def list_price(provider: Provider) -> Price | None:
    """From MLflow's list. Another server may charge anything for a model of the same name."""
    if provider.model.startswith("local:"):
        return Price(0, 0)
    pricing = listing(provider).get("pricing", {})
    rates = (pricing.get(f"{kind}_per_million_tokens") for kind in ("input", "output", "cache_read"))
    input, output, cached = rates
    return None if input is None or output is None else Price(input, output, cached)


def set_price(provider: Provider, price: Price | None) -> None:
    """None goes back to the list price."""
    with _saving:
        saved = _read()
        _write(saved | {"prices": saved["prices"] | {str(provider.identity): price}})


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


def _read() -> dict[str, Any]:
    file = settings.home() / "prices.json"
    try:
        saved = json.loads(file.read_bytes())
        require_readable(saved["format"], str(file))
        # In format 1, the name of a gateway's model went on with MLflow's address.
        prices = {name.partition(" through ")[0]: Price(**rates) for name, rates in saved["prices"].items()}
        return {"cap": checked_cap(saved["cap"]), "prices": prices}
    except FileNotFoundError:
        return {"cap": None, "prices": {}}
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
        whole = file.with_suffix(f".{uuid.uuid4().hex}")
        whole.write_text(json.dumps({"format": FORMAT, "cap": saved["cap"], "prices": prices}, indent=2))
        whole.replace(file)
    except OSError as error:
        raise SansoError(_("Cannot write {file}: {cause}.", file=file, cause=error.strerror)) from None
