"""`python -m scripts.messages` brings the Japanese catalogue in line with the source, leaving gaps."""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parents[1]
CATALOGUE = ROOT / "core" / "sanso" / "base" / "locales" / "ja.po"
HEADER = (
    '# Model-translated.\nmsgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\nLanguage: ja\\n"\n\n'
)


def source_files() -> list[Path]:
    return [ROOT / "app.py", *sorted(ROOT.glob("pages/**/*.py")), *sorted(ROOT.glob("core/**/*.py"))]


def source_messages() -> list[str | tuple[str, ...]]:
    """Every message in `_()`, and every pair in `ngettext()`, in the order of the source."""
    return list(
        dict.fromkeys(found[1] for file in source_files() for found in extract_from_file("python", file))
    )


def read_catalogue() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return read_po(file, locale="ja")


def main() -> None:
    old, new = read_catalogue(), Catalog("ja")
    for message in source_messages():
        known = old.get(message)
        new.add(message, known.string if known else None)
    with CATALOGUE.open("wb") as file:
        file.write(HEADER.encode())
        write_po(file, new, width=0, no_location=True, omit_header=True)


if __name__ == "__main__":
    main()
