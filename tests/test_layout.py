"""The rules of docs/architecture.md that a program can check."""

import re

import pytest

from tests.support.servers import ROOT


@pytest.mark.parametrize(
    ("library", "allowed"),
    [
        ("streamlit", ("pages/", "app.py")),
        ("mlflow", ("core/store/",)),
        ("openai", ("core/",)),
        ("core", ("pages/", "app.py")),
    ],
)
def test_a_library_is_imported_only_where_it_belongs(library, allowed):
    files = [ROOT / "app.py", *ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    pattern = re.compile(rf"^\s*(import|from) {library}\b", re.MULTILINE)
    users = [file.relative_to(ROOT).as_posix() for file in files if pattern.search(file.read_text("utf-8"))]
    assert users
    assert [name for name in users if not name.startswith(allowed)] == []
