"""The runs, rubric versions and models behind a report. It names no server."""

from markupsafe import Markup

from sanso.base.errors import redact
from sanso.base.i18n import _, ngettext
from sanso.domain.evaluation import Evaluation
from sanso.views.report import parts
from sanso.views.report.contents import Contents
from sanso.views.scores.reading import fields
from sanso.views.shared import coverage
from sanso.views.shared.elements import tag


def section(contents: Contents) -> Markup:
    disclosure = contents.disclosure
    has_references = any(work.reference for work in contents.evaluation.works)
    omitted = parts.bullets(
        not disclosure.texts and _("The works' texts were left out of this report."),
        disclosure.texts
        and has_references
        and not disclosure.reference_texts
        and _("The references' texts, and the judge's words on them, were left out of this report."),
        not disclosure.quotes and _("The judge's quotes and rationales were left out of this report."),
        css="notes",
    )
    runs = (tag("div", tag("h3", side.run.name), _facts(contents, side)) for side in contents.sides)
    return tag("section", tag("h2", _("Sources")), tag("div", *runs, css="pair"), omitted, id="sources")


def _facts(contents: Contents, evaluation: Evaluation) -> Markup:
    run, rubric, counted = evaluation.run, evaluation.rubric, len(evaluation.results.counted)
    # Only an endpoint's name hides its model.
    behind = str(evaluation.judge.identity) if evaluation.judge.model.startswith("gateway:") else ""
    works = [ngettext("{n} work", "{n} works", counted)]
    if references := len(evaluation.works) - counted:
        works.append(ngettext("{n} reference", "{n} references", references))
    if evaluation.repeats > 1:
        works.append(_("Each score is the mean of {n} repeats", n=evaluation.repeats))
    works += coverage.unjudged(evaluation)
    version = f"{contents.rubric_versions.get(rubric.digest, rubric.name)} ({rubric.digest})"
    facts = {
        _("Judge"): evaluation.provenance + ("" if behind in evaluation.judge.model else f" ({behind})"),
        _("Rubric"): version if evaluation.origin != "notebook" else _("Read from the run's assessments"),
        _("Works"): " · ".join(works),
        _("Prompt"): ", ".join(run.prompts),
        _("Saved"): f"{run.started:%Y-%m-%d %H:%M %Z}",
        _("Evaluation run"): run.id,
        _("Source run"): run.source_id,
    }
    return fields({name: redact(value) for name, value in facts.items() if value})
