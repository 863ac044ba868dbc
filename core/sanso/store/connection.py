"""A connection to one MLflow store. It never uses MLflow's process-wide URI, experiment or run."""

import re
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from cachetools import cached
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from sanso.base import settings
from sanso.base.errors import SansoError, redact
from sanso.base.i18n import _
from sanso.store import private, support

P = ParamSpec("P")
T = TypeVar("T")
AT_ONCE = 4
"""Requests that one read keeps in flight. An MLflow server has that many workers by default."""


class NotFound(SansoError):
    pass


class Store:
    def __init__(self, uri: str) -> None:
        support.refuse_databricks(uri)
        self.uri = uri
        self.address = redact(uri)
        """The URI without credentials: the only form to show or save."""
        self.is_server = uri.startswith(("http://", "https://"))
        self.is_embedded = uri == embedded_uri()
        self.name = "embedded" if self.is_embedded else self.address
        """What drafts are filed under. It stays the same when SANSO_HOME is moved."""
        if self.is_server:
            _keep_credentials_from(self.address)
        try:
            if self.is_embedded:
                from sanso.store import (
                    embedded,  # SQLAlchemy takes a second to import, and a server needs none of it
                )

                embedded.prepare(Path(uri.removeprefix("sqlite:///")))
            if self.is_server:
                support.refuse_old_server(self.address, private.get_once(uri, "/version").text)
            self.client = MlflowClient(uri, uri)
            self.tracing = private.tracing_client(uri)
            """Only for `private`."""
            self.client.search_experiments(max_results=1)
        except SansoError:
            raise
        except Exception as error:  # each backend has its own errors
            raise _explain(self, error) from None
        self.is_database = private.is_database(self)
        if not (self.is_database or private.is_rest_api(self)):
            raise SansoError(_("{address} is neither an MLflow server nor a database.", address=self.address))

    def link(self, path: str) -> str | None:
        """The address of a page of MLflow's UI, where there is one."""
        return f"{self.address}/#/{path}" if self.is_server else None


def _keep_credentials_from(address: str) -> None:
    """MLflow's client would send the environment's credentials to any server that it is pointed at."""
    own, credentials = redact(settings.tracking_uri() or ""), private.credentials(address)
    if own and (credentials.token or credentials.password) and _origin(own) != _origin(address):
        raise SansoError(
            _(
                "Your MLflow password or token is for {own}. To use {address}, start Sanso with that as "
                "MLFLOW_TRACKING_URI.",
                own=own,
                address=address,
            )
        )


def _origin(address: str) -> list[str]:
    return address.lower().split("/")[:3]


def embedded_uri() -> str:
    return f"sqlite:///{(settings.home() / 'mlflow.db').as_posix()}"


def connect(uri: str | None = None) -> Store:
    """The store at `uri`, else at MLFLOW_TRACKING_URI, else the embedded one."""
    return _open((uri or settings.tracking_uri() or embedded_uri()).rstrip("/"))


def typed_uri(text: str) -> str:
    """The tracking URI that someone means by an address, a page's URL or a database file."""
    text = text.strip()
    support.refuse_databricks(text)
    if text.startswith("sqlite:///") or text.endswith((".db", ".sqlite")):
        file = Path(text.removeprefix("sqlite:///")).expanduser()
        if not file.is_file():  # MLflow would create an empty store there
            raise SansoError(_("There is no file at {path}.", path=file))
        return f"sqlite:///{file.absolute().as_posix()}"
    if not text:
        raise SansoError(_("Type the address of your MLflow, such as http://localhost:5000."))
    return re.sub(r"/?#/.*", "", text if "://" in text else f"http://{text}")


_open = cached({}, condition=threading.Condition())(Store)


def reads(function: Callable[Concatenate[Store, P], T]) -> Callable[Concatenate[Store, P], T]:
    """Turns MLflow's errors into messages for the user."""

    @wraps(function)
    def guarded(store: Store, /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(store, *args, **kwargs)
        except (MlflowException, OSError, NotImplementedError) as error:
            raise _explain(store, error) from None

    return guarded


def writes(function: Callable[Concatenate[Store, P], T]) -> Callable[Concatenate[Store, P], T]:
    """Like `reads`, and refuses in read-only mode."""

    @wraps(function)
    def guarded(store: Store, /, *args: P.args, **kwargs: P.kwargs) -> T:
        settings.require_writable()
        return reads(function)(store, *args, **kwargs)

    return guarded


def pages(search: Callable[..., Any], *args: Any, **kwargs: Any) -> Iterator[list[Any]]:
    """Every page of one of MLflow's searches."""
    token = None
    while True:
        page = search(*args, page_token=token, **kwargs)
        yield list(page)
        if not (token := page.token):
            return


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def in_parallel(call: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """Results in order. Unlike a pool's `map`, it holds only a few that have not been taken yet."""
    with ThreadPoolExecutor(AT_ONCE) as pool:
        coming: deque[Future[T]] = deque()
        for item in items:
            coming.append(pool.submit(call, item))
            if len(coming) > AT_ONCE:
                yield coming.popleft().result()
        yield from (future.result() for future in coming)


def _explain(store: Store, error: Exception) -> SansoError:
    code, text = getattr(error, "error_code", ""), " ".join(redact(str(error)).split())
    values = {"address": store.address, "cause": text[:300]}
    if code == "RESOURCE_DOES_NOT_EXIST":
        return NotFound(_("MLflow at {address} does not have that: {cause}", **values))
    if code in ("UNAUTHENTICATED", "CUSTOMER_UNAUTHORIZED") or "error code 401" in text:
        return SansoError(
            _(
                "MLflow at {address} wants you to sign in. Set MLFLOW_TRACKING_USERNAME and "
                "MLFLOW_TRACKING_PASSWORD, or MLFLOW_TRACKING_TOKEN.",
                **values,
            )
        )
    if code == "PERMISSION_DENIED" or "error code 403" in text or "readonly database" in text:
        return SansoError(_("MLflow at {address} does not give you permission for that: {cause}", **values))
    if re.search("run .* must be in (the )?'active'", text):
        return NotFound(_("The run was deleted in MLflow. Restore it, or start again."))
    if re.search("disk is full|No space left|disk I/O error", text):
        return SansoError(_("MLflow at {address} cannot write. Check that its disk is not full.", **values))
    if re.search("failed with (timeout )?exception", text):
        return SansoError(_("Cannot reach MLflow at {address}. Check that it is running there.", **values))
    return SansoError(_("MLflow at {address} reported an error: {cause}", **values))
