"""Loading libraries before anyone waits for them. This module itself imports nothing slow."""

import gc
import threading
from functools import cache
from importlib import import_module
from pathlib import Path

import streamlit as st

_NEEDED_LATER = (
    "sanso.llm.providers.remote",
    "sanso.api",
    "scipy.stats",
    "sklearn.metrics",
    "krippendorff",
)

mlflow = threading.Thread(target=import_module, args=["sanso.workflows.evaluation"], daemon=True)
"""It takes seconds, so it starts while the browser is still loading the page."""


def charts_in_browser() -> None:
    """Streamlit's page would load Plotly only on meeting a chart, after all the waiting for the server."""
    st.html(_chart_loader(), unsafe_allow_javascript=True)


@cache
def the_rest() -> None:
    """Once the first page is out, import what later clicks would wait for."""

    def load() -> None:
        for module in _NEEDED_LATER:
            import_module(module)
        gc.freeze()  # keeps the collector from walking the libraries' objects in the middle of a job

    timer = threading.Timer(1.5, load)
    timer.daemon = True
    timer.start()


@cache
def _chart_loader() -> str:
    scripts = Path(st.__file__).parent.glob("static/static/js/PlotlyChart.*.js")
    imports = "".join(f'import("./static/js/{script.name}");' for script in scripts)
    hidden = '[data-testid="stElementContainer"]:has(#preload) { display: none; }'
    return f'<span id="preload"></span><style>{hidden}</style><script>{imports}</script>'
