"""The report as one HTML page."""

import hashlib
from base64 import b64encode
from functools import cache
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from sanso.base import i18n
from sanso.base.i18n import _
from sanso.views.report import PLOTLY_ADDRESS, examples, layers, result, sources, trust, versions
from sanso.views.report.contents import Contents
from sanso.views.shared.elements import join, stylesheet, tag

_HERE = Path(__file__).parent


def body(contents: Contents) -> Markup:
    """The sections, in the order of the argument."""
    measured = [layers.section(contents)]
    if comparison := contents.comparison:
        # A refusal is the result, so its reasons come first.
        measured.insert(0 if comparison.kind == "refused" else 1, versions.section(comparison))
    rest = [examples.section(contents), trust.section(contents), sources.section(contents)]
    return tag("main", result.opening(contents), *measured, *rest, css="sanso")


def document(contents: Contents) -> str:
    """As the dashboard shows it: Plotly's 5 MB are only linked, so a browser fetches them once."""
    own_script = (_HERE / "report.js").read_text(encoding="utf-8")
    hashes = " ".join(f"'{_hash(source)}'" for source in (plotly_source(), own_script))
    # The browser itself then refuses any request, and any script but these.
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data: blob:; script-src {hashes}"
    head = [
        Markup('<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{}">').format(
            policy
        ),
        Markup('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", _("Evaluation report"), " · ", result.title(contents)),
        tag("style", Markup(stylesheet() + (_HERE / "report.css").read_text(encoding="utf-8"))),
    ]
    full_screen = tag("button", _("Full screen"), id="full-screen", type="button", hidden="hidden")
    scripts = _plotly_link(), tag("script", Markup(own_script))
    page = tag("head", join(head)), tag("body", full_screen, body(contents), *scripts)
    return "<!doctype html>\n" + str(tag("html", *page, lang=i18n.current()))


def standalone(html: str) -> str:
    """A `document` with Plotly inside it, so that it needs nothing else."""
    return html.replace(_plotly_link(), f"<script>{plotly_source()}</script>", 1)


@cache
def plotly_source() -> str:
    from plotly.offline import get_plotlyjs

    return str(get_plotlyjs())


def _plotly_link() -> Markup:
    """For `report.js` to fetch. The policy admits it by its hash, which also keeps old copies apart."""
    digest = _hash(plotly_source())
    return tag("span", id="plotly", data_src=f"{PLOTLY_ADDRESS}?{quote(digest)}", data_integrity=digest)


@cache
def _hash(source: str) -> str:
    return f"sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
