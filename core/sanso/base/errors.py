"""The error that users are meant to read, and the removal of secrets from its text."""

import os
import re

SECRET_VARIABLES = ("OPENAI_API_KEY", "MLFLOW_TRACKING_PASSWORD", "MLFLOW_TRACKING_TOKEN", "HF_TOKEN")
# The first form is a password with an unescaped slash. Digits before the slash are a port.
_URL_CREDENTIALS = re.compile(r"(?<=://)(?:[^/\s:@\[]+:(?!\d+/)[^\s@]*/[^\s@]*@|[^/\s]*@)")
_QUERY_SECRET = re.compile(r"([?&;](?:\w*password|pwd|\w*token|api[-_]?key)=)[^&;\s]+", re.IGNORECASE)
# Servers that need no key are given a word such as "none". Hiding it would garble messages.
_SHORTEST_SECRET = 6


def redact(text: str) -> str:
    """Remove keys, and the credentials of any URL, from text that will be shown or stored."""
    for variable in SECRET_VARIABLES:
        secret = os.environ.get(variable, "").strip()
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "***")
    return _QUERY_SECRET.sub(r"\1***", _URL_CREDENTIALS.sub("", text))


class SansoError(Exception):
    """A failure whose message names the cause and what to do. Pages and the CLI show it as it is."""

    def __init__(self, message: str) -> None:
        super().__init__(redact(message))


class CallsDropped(KeyboardInterrupt):
    """Interrupted again, during the wait for calls that were already paid for."""
