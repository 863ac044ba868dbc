"""MLflow's AI Gateway: its endpoints, and how to reach them."""

from base64 import b64encode
from urllib.parse import unquote, urlsplit

from mlflow.utils.credentials import get_default_host_creds

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.store.connection import Store, reads


@reads
def endpoints(store: Store) -> dict[str, str]:
    """Each endpoint's name, and the upstream models that it points to now."""
    if not store.is_server:
        return {}
    return {
        endpoint.name: ", ".join(
            sorted(
                f"{mapping.model_definition.provider}/{mapping.model_definition.model_name}"
                for mapping in endpoint.model_mappings
                if mapping.model_definition
            )
        )
        for endpoint in store.tracing.store.list_gateway_endpoints()
    }


def identity_of(store: Store, name: str) -> ModelIdentity:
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
    return ModelIdentity(known[name])


def access(store: Store) -> tuple[str, str | None, str | bool]:
    """The gateway's base URL, with the Authorization header and TLS trust that MLflow itself gets."""
    credentials, url = get_default_host_creds(store.uri), urlsplit(store.uri)
    user = unquote(url.username or "") or credentials.username
    password = unquote(url.password or "") or credentials.password
    authorization = f"Bearer {credentials.token}" if credentials.token else None
    if user and password:
        authorization = "Basic " + b64encode(f"{user}:{password}".encode()).decode()
    return f"{store.address}/gateway/mlflow/v1", authorization, credentials.verify
