"""Open the dashboard, or run the tests, in an environment that this script makes and keeps up to date.

python scripts/run.py [ARGUMENTS FOR sanso]
python scripts/run.py test [ARGUMENTS FOR pytest]
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def install(requirements: str) -> None:
    stamp = ENVIRONMENT / f"installed-{requirements}"
    files = [ROOT / "pyproject.toml", *sorted(ROOT.glob("requirements*.txt"))]
    wanted = b"".join([bytes(ROOT), *(file.read_bytes() for file in files)])  # a moved clone installs again
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing {requirements} into {ENVIRONMENT}. This takes a minute or two, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-r", requirements], cwd=ROOT):
        sys.exit("The installation failed. Run this again once the cause above is fixed.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Sanso needs Python 3.11 or newer.")
    if arguments[:1] != ["test"]:
        install("requirements.txt")
        return subprocess.call([PYTHON, "-P", "-m", "sanso", *arguments])
    install("requirements-dev.txt")
    if not (os.getenv("CHROMIUM") or any(map(shutil.which, BROWSERS))):
        subprocess.call([PYTHON, "-m", "playwright", "install", "chromium"])
    return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
