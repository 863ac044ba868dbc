"""Which MLflow servers Sanso works with. The others would fail only at a write, after the judge was paid."""

import re

from sanso.base.errors import SansoError
from sanso.base.i18n import _

OLDEST_SERVER = (3, 13)
"""Older ones keep JSON quotes in the ids of Sanso's traces, and refuse a trace that is sent again."""

_DATABRICKS = re.compile(
    r"databricks(-uc)?(:|$)|https?://([^/]*@)?[^/@]*\.(databricks\.(com|us)|azuredatabricks\.net)(:\d+)?([/?#]|$)",
    re.IGNORECASE,
)


def is_databricks(uri: str) -> bool:
    return _DATABRICKS.match(uri) is not None


def refuse_databricks(uri: str) -> None:
    if is_databricks(uri):
        raise SansoError(
            _(
                "Databricks cannot store the traces that Sanso writes. Use an open-source MLflow server, "
                "{oldest} or newer.",
                oldest=_oldest(),
            )
        )


def refuse_old_server(address: str, version: str) -> None:
    """`version` is what `/version` answered. A proxy may answer with anything, which tells nothing."""
    found = re.fullmatch(r"(\d+)\.(\d+)\.\d[\w.+-]*", version.strip())
    if found and (int(found[1]), int(found[2])) < OLDEST_SERVER:
        raise SansoError(
            _(
                "The server at {address} runs MLflow {version}, and Sanso needs {oldest} or newer. "
                "Upgrade the server.",
                address=address,
                version=found[0],
                oldest=_oldest(),
            )
        )


def _oldest() -> str:
    return ".".join(map(str, OLDEST_SERVER))
