"""MLflow's AI Gateway: its endpoints, and how to reach them."""

import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests
from mlflow.entities import GatewayModelLinkageType, RoutingStrategy

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.store import format_1, private
from sanso.store.connection import Store, reads

_NO_SECRET = {"user-agent", "x-mlflow-client-version", "content-length", private.WORKSPACE_HEADER.lower()}


@dataclass(frozen=True)
class Endpoint:
    """As it was when it was looked up."""

    store: Store
    name: str
    identity: ModelIdentity
    primaries: tuple[str, ...]
    fallbacks: tuple[str, ...]
    former_names: tuple[str, ...]

    @property
    def address(self) -> str:
        return self.store.address

    def current_identity(self) -> ModelIdentity:
        return find_endpoint(self.store, self.name).identity

    def headers(self, url: str, body: bytes) -> dict[str, str]:
        """All that MLflow's own client would send: the workspace, credentials and any signature."""
        path = url.removeprefix(self.address)
        headers, auth = private.headers_and_auth(self.store.uri, path)
        # The store's URI may hold a user and a password, which `requests` makes a header of.
        request = requests.Request("POST", self.store.uri + path, headers, data=body, auth=auth)
        return {name: str(value) for name, value in request.prepare().headers.items()}

    def has_credentials(self) -> bool:
        return not {name.lower() for name in self.headers(self.address, b"{}")} <= _NO_SECRET

    def tls(self) -> ssl.SSLContext | bool:
        """The trust and the client certificate that MLflow itself gets."""
        credentials = private.credentials(self.store.uri)
        trusted = credentials.server_cert_path
        if not (trusted or credentials.client_cert_path):
            return bool(credentials.verify)
        place = "capath" if trusted and Path(trusted).is_dir() else "cafile"
        context = ssl.create_default_context(**{place: trusted})
        if not credentials.verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        if credentials.client_cert_path:
            context.load_cert_chain(credentials.client_cert_path)
        return context


@reads
def endpoints(store: Store) -> dict[str, Endpoint]:
    if not store.is_server:
        return {}
    return {found.name: _endpoint(store, found) for found in private.gateway_endpoints(store)}


def find_endpoint(store: Store, name: str) -> Endpoint:
    if not store.is_server:
        raise SansoError(
            _("A gateway model needs an MLflow server. Connect to one, or choose another model.")
        )
    known = endpoints(store)
    if name not in known:
        raise SansoError(
            _(
                "The gateway has no endpoint named {name}. It has: {known}.",
                name=name,
                known=", ".join(known) or _("none"),
            )
        )
    return known[name]


def _endpoint(store: Store, found: Any) -> Endpoint:
    mappings = [mapping for mapping in found.model_mappings if mapping.model_definition]
    primaries = [m for m in mappings if m.linkage_type != GatewayModelLinkageType.FALLBACK]
    fallbacks = [m for m in mappings if m.linkage_type == GatewayModelLinkageType.FALLBACK]
    if found.routing_strategy == RoutingStrategy.REQUEST_BASED_TRAFFIC_SPLIT:
        primaries = [mapping for mapping in primaries if mapping.weight > 0]
    else:
        primaries = primaries[:1]
    if len(primaries) > 1:
        total = sum(mapping.weight for mapping in primaries)
        routing = ", ".join(sorted(f"{_model(m)} {m.weight / total:.0%}" for m in primaries))
    else:
        routing = _model(primaries[0]) if primaries and len(mappings) > 1 else ""
    identity = ModelIdentity(", ".join(sorted(map(_model, mappings))), routing=routing)
    # In format 1, the default workspace answered whichever one was chosen.
    in_default = private.in_default_workspace()
    return Endpoint(
        store=store,
        name=found.name,
        identity=identity,
        primaries=tuple(map(_model, primaries)),
        fallbacks=tuple(map(_model, fallbacks)),
        former_names=format_1.gateway_cache_names(identity, store.address) if in_default else (),
    )


def _model(mapping: Any) -> str:
    return f"{mapping.model_definition.provider}/{mapping.model_definition.model_name}"
