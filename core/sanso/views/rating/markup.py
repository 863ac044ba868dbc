"""The forms in which a person scores a work, and audits the judge's reasons."""

from collections.abc import Mapping

from markupsafe import Markup

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.ratings import Rating, findings, rationale_of, wording_of
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, Layer, Rubric, layer_title
from sanso.domain.verdicts import SCALE, Verdict
from sanso.domain.works import Work
from sanso.judging.plan import skip_reason
from sanso.views.scores.markup import chip
from sanso.views.scores.reading import fields, reasons
from sanso.views.shared.elements import badge, muted, tag


def rating_chip(rating: Rating, layer: Layer) -> Markup:
    return chip([Verdict(rating.work, layer, rating.criterion, 0, "ok", rating.value)])


def inputs(values: Mapping[str, str]) -> Markup:
    """Open unless they would push the text off the screen."""
    shown = {name: value for name, value in values.items() if value}
    short = sum(len(value) + 60 for value in shown.values()) < 400
    summary = tag("summary", _("Inputs"), " ", muted(" · ".join(shown)))
    return tag("details", summary, fields(shown), css="inputs", open=short or None) if shown else Markup()


def score_form(rubric: Rubric, work: Work, earlier: Mapping[str, Rating]) -> Markup:
    names = [name for name in rubric.criteria if not skip_reason(rubric, work, name)]
    rows: list[Markup] = []
    for layer in LAYERS:
        own = [name for name in names if rubric.layers[name] == layer]
        rows += [tag("h5", layer_title(layer))] * bool(own)
        rows += [_score_row(rubric, name, earlier.get(name)) for name in own]
    about = (_about(rubric, name, earlier.get(name)) for name in names)
    keys = _("Keys: 1–5, Y, N, ↑, ↓, / for a note, Enter to save. You may leave criteria out.")
    return tag("form", tag("div", *rows, css="rows"), *about, _footer(_("Save"), keys), css="sheet")


def read_scores(sent: Mapping[str, str], rubric: Rubric) -> dict[str, tuple[object, str]]:
    """The score and note of each criterion that was answered in `score_form`."""
    answers: dict[str, tuple[object, str]] = {}
    for name in rubric.criteria:
        score, note = sent.get(f"score {name}"), sent.get(f"note {name}", "")
        if score:
            answers[name] = score, note
        elif note.strip():
            raise SansoError(_("Give {name} a score, or remove its note.", name=rubric.label(name)))
    if not answers:
        raise SansoError(_("Score at least one criterion first."))
    return answers


def audit_form(
    results: Results, work: Work, answers: Mapping[str, Rating], found: Mapping[str, str]
) -> Markup:
    """The judge beside the person. It sends each criterion's finding under the criterion's name."""
    rubric, cells, cards = results.rubric, results.cells([work.key]), []
    for name, rating in answers.items():
        verdicts, label = cells[work.key, name], rubric.label(name)
        scores = [
            muted(_("You")),
            rating_chip(rating, rubric.layers[name]),
            muted(_("Judge")),
            chip(verdicts),
        ]
        choices = ({} if found[name] else {"": _("Audit this rationale")}) | findings()
        options = (
            tag("option", text, value=finding or " ", selected=finding == found[name] or None)
            for finding, text in choices.items()
        )
        audit = tag("select", *options, name=name, aria_label=_("Audit of {name}", name=label))
        heading = tag("header", tag("b", label), tag("span", *scores, css="versus"))
        cards.append(
            tag("article", heading, reasons(verdicts, work.text), audit if rationale_of(verdicts) else None)
        )
    footer = _footer(_("Next work"), _("Audits are optional. Enter saves them and goes on."))
    return tag("form", tag("div", *cards, css="rows"), footer, css="sheet")


def _score_row(rubric: Rubric, name: str, earlier: Rating | None) -> Markup:
    yes_no = rubric.layers[name] == "requirement"
    choices = {"yes": _("Yes"), "no": _("No")} if yes_no else {str(point): str(point) for point in SCALE}
    buttons = (
        tag(
            "label",
            _input(
                type="radio",
                name=f"score {name}",
                value=value,
                data_key=value[0],
                checked=(earlier and str(earlier.value) == value) or None,
            ),
            tag("span", text),
        )
        for value, text in choices.items()
    )
    reworded = earlier and earlier.wording not in ("", wording_of(rubric, name))
    title = tag(
        "span", rubric.label(name), badge(_("reworded since you rated"), "warn") if reworded else None
    )
    group = tag("span", *buttons, css="points", role="radiogroup", aria_label=rubric.label(name))
    return tag("div", title, group, data_row=name)


def _about(rubric: Rubric, name: str, earlier: Rating | None) -> Markup:
    section, label = rubric.section(rubric.layers[name]), rubric.label(name)
    scale = f"{section.scale}\n\n{section.anchors}".strip()
    guide = tag(
        "div",
        tag("p", tag("b", label), " ", rubric.criteria[name].text),
        tag("details", tag("summary", _("Scale")), tag("p", scale)) if scale else None,
        css="guide",
    )
    hint = _("Note on {name} (optional)", name=label)
    note = _input(
        type="text",
        name=f"note {name}",
        value=earlier.note if earlier else "",
        placeholder=hint,
        aria_label=hint,
        autocomplete="off",
    )
    return tag("div", guide, note, data_about=name)


def _footer(button: str, hint: str) -> Markup:
    return tag("footer", tag("button", button, type="submit"), muted(hint))


def _input(**attributes: object) -> Markup:
    return Markup(tag("input", css="", **attributes).removesuffix("</input>"))
