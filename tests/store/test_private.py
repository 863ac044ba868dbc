"""Raising MLflow's version means checking one file."""

import ast

from tests.support.servers import ROOT

PUBLIC = {
    "mlflow",
    "mlflow.entities",
    "mlflow.entities.model_registry",
    "mlflow.exceptions",
    "mlflow.genai.judges",
    "mlflow.genai.scorers",
}


def private_uses(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        match node:
            case ast.ImportFrom(module=module) | ast.alias(name=module) if f"{module}.".startswith("mlflow."):
                yield from {module} - PUBLIC
            case ast.Attribute(attr="tracing" | "_tracking_client" | "_tracing_client", ctx=ast.Load()):
                yield node.attr


def test_every_private_call_is_in_one_file():
    files = [*(ROOT / "core").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]
    assert [file.name for file in files if any(private_uses(file))] == ["private.py"]
