"""The report as one HTML file that needs nothing else."""

import hashlib
from base64 import b64encode
from functools import cache
from pathlib import Path

from markupsafe import Markup

from .. import i18n
from ..i18n import _
from ..markup.elements import join, stylesheet, tag
from . import examples, layers, result, sources, trust, versions
from .contents import Contents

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
    scripts, hashes = _scripts()
    # The browser itself then refuses any request, and any script but these.
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src {hashes}"
    head = [
        Markup('<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{}">').format(
            policy
        ),
        Markup('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", _("Evaluation report"), " · ", result.title(contents)),
        tag("style", Markup(stylesheet() + (_HERE / "report.css").read_text(encoding="utf-8"))),
    ]
    full_screen = tag("button", _("Full screen"), id="full-screen", type="button", hidden="hidden")
    page = tag("head", join(head)), tag("body", full_screen, body(contents), scripts)
    return "<!doctype html>\n" + str(tag("html", *page, lang=i18n.current()))


@cache
def _scripts() -> tuple[Markup, str]:
    """Plotly and the code that calls it, and their hashes."""
    from plotly.offline import get_plotlyjs

    sources = [get_plotlyjs(), (_HERE / "report.js").read_text(encoding="utf-8")]
    hashes = (b64encode(hashlib.sha256(source.encode()).digest()).decode() for source in sources)
    scripts = join(tag("script", Markup(source)) for source in sources)
    return scripts, " ".join(f"'sha256-{digest}'" for digest in hashes)
