"""Tune LLM-judge rubrics on MLflow runs: `import sanso`, then `sanso.judge(...)`.

Each function takes `tracking_uri`, which defaults to MLFLOW_TRACKING_URI and then to the embedded store,
and raises `SansoError` with a message for the user.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = [
    "Rubric",
    "SansoError",
    "Work",
    "agreement",
    "check_model",
    "check_references",
    "clear_cache",
    "compare",
    "compare_versions",
    "draft",
    "expect",
    "export_ratings",
    "export_scores",
    "fields",
    "freeze",
    "generate",
    "health",
    "import_ratings",
    "import_scores",
    "import_works",
    "improve",
    "judge",
    "link",
    "notebook_rubric",
    "probe",
    "publish",
    "ratings",
    "report",
    "scorers",
    "scores",
    "select",
    "set_price",
]

# Set before any library is imported: each of these would otherwise call its maker's servers.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_MODEL_CATALOG_URI", "")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from sanso.api import (
        Rubric,
        SansoError,
        Work,
        agreement,
        check_model,
        check_references,
        clear_cache,
        compare,
        compare_versions,
        draft,
        expect,
        export_ratings,
        export_scores,
        fields,
        freeze,
        generate,
        health,
        import_ratings,
        import_scores,
        import_works,
        improve,
        judge,
        link,
        notebook_rubric,
        probe,
        publish,
        ratings,
        report,
        scorers,
        scores,
        select,
        set_price,
    )
else:

    def __getattr__(name: str) -> object:
        # Loaded on first use, because importing MLflow takes seconds and `sanso --help` does not need it.
        if name not in __all__:
            raise AttributeError(f"module 'sanso' has no attribute '{name}'")
        return getattr(import_module("sanso.api"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
