"""Evaluations with chosen scores, and reading a report back."""

import html
import re

from sanso.domain.judge import Judge
from sanso.domain.rubric import Rubric
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work
from sanso.store.evaluations import read_evaluation, write_evaluation
from sanso.store.runs import ensure_experiment, get_run
from sanso.store.writer import write_works
from sanso.workflows.works import open_source

RUBRIC = Rubric.from_data(
    {
        "name": "replies",
        "requirement": {"criteria": {"on_topic": {"label": "On topic", "text": "Does it answer?"}}},
        "quality": {
            "scale": "1: Useless.\n3: Good enough to send. It could be better.\n5: Exemplary. Be sparing.",
            "criteria": {"clear": {"label": "Clarity", "text": "Is it clear? Cap it at 2."}, "kind": "Kind?"},
        },
        "diagnostic": {"criteria": {"formal": "How formal is it?"}},
    }
)


def work_of(index, title=True, reference=False):
    """Its words say what they are, so a test can look for them."""
    word = f"{'REFERENCE' if reference else 'OWN'}{index}"
    text = f"Opening{word} of a reply. Quoted{word} stands here. " + "More of it. " * 9 + f"Unquoted{word}."
    name = f"Title {word}" if title else ""
    return Work(f"w{index}" if title else "", text, {"question": f"Input{word}"}, name, reference)


def verdicts_of(work, clear, kind, on_topic="yes"):
    quote = " ".join(re.findall(r"Quoted\w+ stands here", work.text))
    rows = [
        ("requirement", "on_topic", on_topic),
        ("quality", "clear", clear),
        ("quality", "kind", kind),
        ("diagnostic", "formal", 3),
    ]
    return [Verdict(work.key, *row[:2], 0, "ok", row[2], f"Because of “{quote}”.", (quote,)) for row in rows]


def evaluated(store, scores, name="v1", works=None, rubric=RUBRIC, model="openai:/judge", **options):
    """A stored evaluation. `scores` has each work's arguments for `verdicts_of`; references come last."""
    works = works or [work_of(index) for index in range(len(scores))]
    experiment = ensure_experiment(store, options.pop("experiment", "reports"))
    own, references = ([work for work in works if work.reference == kind] for kind in (False, True))
    attached = [write_works(store, experiment, "references", references).id] if references else []
    source = open_source(store, write_works(store, experiment, name, own), attached)
    verdicts = [verdicts_of(work, *row) for work, row in zip(source.works, scores, strict=True)]
    judge = Judge(rubric, model, ("question",))
    run = write_evaluation(store, source.contents, judge, source.works, verdicts, **options)
    return read_evaluation(store, get_run(store, run.id))


def words_of(document, section=None):
    """What a reader sees, in the whole report or one section."""
    pattern = f'<section id="{section}">.*?</section>' if section else "<main.*</main>"
    markup = re.search(pattern, document, re.DOTALL)[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())
