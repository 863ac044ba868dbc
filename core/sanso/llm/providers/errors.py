"""What a server's error means. MLflow's gateway drops upstream codes, so wording counts too."""

import json
import re
from collections.abc import Mapping
from typing import Any

from sanso.base.i18n import _
from sanso.base.text import storable
from sanso.llm.providers.base import ProviderError, Trouble

_NO_QUOTA = re.compile(
    r"insufficient_quota|exceeded your current quota|credit balance|budget (limit|has been) exceeded"
    r"|reached your specified.{0,20} usage limit|spending (cap|limit)|credits are depleted",
    re.I,
)
_FOR_THE_DAY = re.compile(r"per.?day|daily (quota|limit)|limit: 0\b", re.I)
# Gemini words its per-minute limit like OpenAI's spent quota.
_PER_MINUTE = re.compile(r"retry in|try again in|per.?minute|gemini-api/docs/rate-limits", re.I)
_THROTTLED = re.compile(r"throttl|too many requests|please wait before trying|resource.{0,10}exhausted", re.I)
_WAIT = re.compile(r"(?:retry|try again) (?:in|after) (\d+(?:\.\d+)?) ?(ms|s)", re.I)
TOO_LONG = re.compile(
    r"context.(length|window|size|limit)|too long|too large|too many tokens|maximum.{0,30}(length|tokens)",
    re.I,
)
_ABOUT_CONTEXT = re.compile(r"context.(length|window|size|limit)", re.I)
_FILTERED = re.compile(r"content.?(filter|policy|management)|invalid_prompt|flagged|safety\b|guardrail", re.I)
_BAD_KEY = re.compile(r"api.?key.{0,20}(not valid|invalid)|(invalid|incorrect).{0,3}api.?key", re.I)
_NO_MODEL = re.compile(r"model.{0,80}(not.found|does not exist)|(invalid|unknown) model", re.I)
_NO_SCHEMA = re.compile(
    r"response.?(format|schema|mime.?type)|json.?(schema|mode)|structured output|output.(config.)?format"
    r"|output_config: extra",
    re.I,
)
_NO_MARKS = re.compile(r"cache_control|prompt.cach", re.I)
_LONGEST_WAIT = 60.0


def rejects_schema(status: int, body: str) -> bool:
    return status in (400, 422, 501) and _NO_SCHEMA.search(body) is not None


def rejects_marks(status: int, body: str) -> bool:
    return status in (400, 403, 422) and _NO_MARKS.search(body) is not None


def read_error(status: int, body: str, retry_after: str, parameters: Mapping[str, Any]) -> ProviderError:
    detail = f"HTTP {status}: {_message_in(body)}"

    def error(trouble: Trouble, cause: str) -> ProviderError:
        wait = min(_asked_wait(retry_after, body), _LONGEST_WAIT)
        return ProviderError(trouble, f"{cause} ({detail})", wait=wait, timed_out=status in (408, 504, 524))

    if _is_out_of_quota(status, body):
        return error(Trouble.FATAL, _("The account's quota is used up."))
    if (status in (429, 529) and "request too large" not in body.lower()) or _THROTTLED.search(body):
        return error(Trouble.BUSY, _("The provider keeps refusing calls as too many."))
    if 300 <= status < 400:
        return error(Trouble.FATAL, _("The server redirects to another address. Set that address instead."))
    if status not in (401, 403) and _ABOUT_CONTEXT.search(body):
        return error(Trouble.REJECTED, _("This work is too long for the model."))
    if status >= 500 or status in (408, 409):
        return error(Trouble.TRANSIENT, _("The model's server failed."))
    if status != 401 and _FILTERED.search(body):
        return error(Trouble.REJECTED, _("A content filter blocked this work."))
    if status in (401, 403) or _BAD_KEY.search(body):
        return error(Trouble.FATAL, _("The key is missing, wrong or not allowed to use this model."))
    if status in (404, 405) or _NO_MODEL.search(body):
        return error(Trouble.FATAL, _("The server does not know this model or address."))
    refused = [name for name in parameters if re.search(rf"\b{re.escape(name)}\b", body)]
    if refused and status in (400, 422):
        return error(Trouble.FATAL, _("The model rejects the parameter {name}. Remove it.", name=refused[0]))
    if status == 413 or TOO_LONG.search(body):
        return error(Trouble.REJECTED, _("This work is too long for the model."))
    return error(Trouble.REJECTED, _("The server rejected the request."))


def _is_out_of_quota(status: int, body: str) -> bool:
    if status == 402 or (status == 429 and _FOR_THE_DAY.search(body)):
        return True
    return status in (400, 429) and bool(_NO_QUOTA.search(body)) and not _PER_MINUTE.search(body)


def _asked_wait(retry_after: str, body: str) -> float:
    """In seconds. The gateway drops the header, but the message often tells it too."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    told = _WAIT.search(body)
    return float(told[1]) / (1000 if told[2].lower() == "ms" else 1) if told else 0


def _message_in(body: str) -> str:
    message: Any = body
    try:
        message = json.loads(body)
        while isinstance(message, dict):
            message = message.get("error") or message.get("detail") or message.get("message") or body
    except (ValueError, RecursionError):
        pass
    return storable(" ".join(str(message).split()))[:400]
