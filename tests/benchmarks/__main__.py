"""Times Sanso beside mlflow.genai.evaluate and promptfoo, and prints one Markdown table.

It needs Chromium and npm, and for `teams` also PostgreSQL and psycopg2. promptfoo is installed
once, into ~/.cache/sanso-benchmarks. Run it on an idle machine.
"""

import argparse
import shutil
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

from . import features, judging, pages, providers, scale, teams, traces
from .lab import Lab, Row

CASES = {
    "edit": judging.edit,
    "cold": judging.cold,
    "throughput": judging.throughput,
    "limit": judging.limit,
    "bill": providers.bill,
    "minute": providers.minute,
    "queue": providers.queue,
    "long-queue": providers.long_queue,
    "start": pages.start,
    "scale": scale.thousand,
    "traces": traces.thousand,
    "large": traces.large,
    "features": features.features,
    "pages": pages.clicks,
    "runs": pages.many_runs,
    "long": pages.long_works,
    "teams": teams.five_users,
    "huge": scale.ten_thousand,
}
# Each of these takes about as long as the others together.
DEFAULT = [name for name in CASES if name not in ("huge", "long-queue")]


def main():
    listing = "\n".join(f"  {name:<11} {case.__doc__}" for name, case in CASES.items())
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks",
        description=__doc__,
        epilog=f"cases:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: all but huge and long-queue")
    parser.add_argument("--quick", action="store_true", help="small sizes, only to see that the cases run")
    parser.add_argument("--no-peers", action="store_true", help="time Sanso alone")
    parser.add_argument(
        "--hanna",
        type=lambda folder: Path(folder).resolve(),
        metavar="FOLDER",
        help="HANNA's works.csv, ratings.csv and scores_beluga.csv, for `features` and `pages`",
    )
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped

    folder, failed = Path(tempfile.mkdtemp(prefix="sanso-benchmarks-")), False
    print(f"{Row('Case', 'Sanso', 'Floor', 'Target', 'Met', 'MLflow', 'promptfoo')}\n{'|---' * 7}|")
    with Lab(folder, options.quick, not options.no_peers, options.hanna) as lab:
        for name in options.cases or DEFAULT:
            started = time.monotonic()
            try:
                for row in CASES[name](lab):
                    print(row, flush=True)
            except Exception:
                failed = True
                traceback.print_exc()
                print(Row(name, "failed"), flush=True)
            print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    if failed:
        sys.exit(f"Logs and screenshots are in {folder}")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
