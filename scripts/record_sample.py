"""Re-record the sample's verdicts after a preset, a story or the judge prompt has changed.

    python -m scripts.record_sample prompts FOLDER   writes ID.txt for each prompt that has no reply
    python -m scripts.record_sample replies FOLDER   takes in each ID.json, as it is, and drops stale replies

Have a model answer the prompts blind: it gets the files and nothing about their origin.
"""

import json
import sys
from pathlib import Path

from sanso.llm.request import Request
from sanso.workflows.sample.content import LANGUAGES, Sample


def requests_of(sample: Sample) -> dict[str, Request]:
    return {
        key: request
        for version, works in sample.versions.items()
        for edit in sample.evaluations(version)
        for key, request in sample.plan(edit, works + sample.references).requests.items()
    }


def main(action: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for sample in map(Sample, LANGUAGES):
        recorded, rows = sample.replies(), []
        for key, request in requests_of(sample).items():
            file = folder / key[:10]
            if action == "prompts" and key not in recorded:
                prompt = "\n\n".join(f"[{m['role']}]\n{m['content']}" for m in request.messages)
                file.with_suffix(".txt").write_text(prompt, encoding="utf-8")
            elif action == "replies":
                reply = (
                    recorded[key].text if key in recorded else file.with_suffix(".json").read_text("utf-8")
                )
                rows.append(json.dumps({"key": key, "reply": reply}, ensure_ascii=False) + "\n")
        if rows:
            sample.replies_file.write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
