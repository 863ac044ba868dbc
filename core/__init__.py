"""Everything but the pages. Nothing in here imports Streamlit."""

import os

# Set before any library is imported: each of these would otherwise call its maker's servers.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_MODEL_CATALOG_URI", "")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
