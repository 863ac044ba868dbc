"""The forms in which a person scores a work, and audits the judge's reasons."""

from collections.abc import Mapping
from dataclasses import replace

from markupsafe import Markup, escape

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.ratings import Rating, findings, rationale_of, wording_of
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, Rubric, layer_title
from sanso.domain.scale import YES_NO, Labels, Scale
from sanso.domain.works import Work, as_text
from sanso.judging.plan import skip_reason
from sanso.views.scores.markup import chip, score_chip
from sanso.views.scores.reading import fields, in_conversation, placed_inputs, reasons
from sanso.views.shared.elements import badge, muted, tag

_MOST_BUTTONS = 11


def to_rate(work: Work, shown: Mapping[str, str]) -> Markup:
    """The text with these inputs alone. A question stands above its reply, however long the evidence is."""
    given = {name: value for name, value in work.inputs.items() if shown.get(name) == as_text(value)}
    work = replace(work, inputs=given)
    others = {name: value for name, value in shown.items() if name not in placed_inputs(work)}
    return _inputs(others) + in_conversation(work)


def _inputs(values: Mapping[str, str]) -> Markup:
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
        if own:
            rows.append(tag("h5", layer_title(layer)))
        rows += [_score_row(rubric, name, earlier.get(name)) for name in own]
    about = (_about(rubric, name, earlier.get(name)) for name in names)
    keys = _(
        "Type each score, or Y or N. Backspace clears, / adds a note, ↑ ↓ move, Enter saves. "
        "You may leave criteria out."
    )
    return tag("form", tag("div", *rows, css="questions"), *about, _footer(_("Save"), keys), css="sheet")


def read_scores(
    sent: Mapping[str, str], rubric: Rubric, earlier: Mapping[str, Rating]
) -> tuple[dict[str, tuple[object, str]], list[str]]:
    """The score and note of each criterion that was answered in `score_form`, and those that were cleared."""
    answers: dict[str, tuple[object, str]] = {}
    cleared = []
    for name in rubric.criteria:
        score, note, old = sent.get(f"score {name}"), sent.get(f"note {name}", "").strip(), earlier.get(name)
        if score:
            answers[name] = score, note
        elif note and not (old and note == old.note):
            raise SansoError(_("Give {name} a score, or remove its note.", name=rubric.label(name)))
        # An imported rating between two points was never shown, so it was not cleared.
        elif score == "" and old and old.value in rubric.scales[name].values:
            cleared.append(name)
    if not answers and not cleared:
        raise SansoError(_("Score at least one criterion first."))
    return answers, cleared


def audit_form(
    results: Results, work: Work, answers: Mapping[str, Rating], found: Mapping[str, str]
) -> Markup:
    """The judge beside the person. It sends each criterion's finding under the criterion's name."""
    rubric, cells, cards = results.rubric, results.cells([work.key]), []
    for name, rating in answers.items():
        verdicts, label = cells[work.key, name], rubric.label(name)
        scores = [
            muted(_("You")),
            _rating_chip(rating, rubric),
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
            tag(
                "article",
                heading,
                reasons(verdicts, work.text, inputs=work.inputs),
                audit if rationale_of(verdicts) else None,
            )
        )
    footer = _footer(_("Next work"), _("Audits are optional. Enter saves them and goes on."))
    return tag("form", tag("div", *cards, css="questions"), footer, css="sheet")


def _rating_chip(rating: Rating, rubric: Rubric) -> Markup:
    layer, scale = rubric.layers[rating.criterion], rubric.scales[rating.criterion]
    return score_chip(layer, scale, scale.score(rating.value))


def _choices(scale: Scale) -> list[tuple[str, Markup, str]]:
    """Each value, how it is shown, and the ways to type it."""
    if scale == YES_NO:
        return [("yes", escape(_("Yes")), "y"), ("no", escape(_("No")), "n")]
    texts = list(map(str, scale.values))
    if isinstance(scale, Labels) and not all(map(str.isdigit, texts)):
        return [
            (text, tag("small", number) + " " + text, str(number)) for number, text in enumerate(texts, 1)
        ]
    return [(text, escape(text), f"{text} {text[1:]}" if text.startswith("0.") else text) for text in texts]


def _score_field(scale: Scale, name: str, label: str, earlier: Rating | None) -> Markup:
    choices, given = _choices(scale), str(earlier.value) if earlier else None
    if len(choices) > _MOST_BUTTONS:
        options = (
            tag("option", shown.striptags(), value=value, data_keys=keys, selected=value == given or None)
            for value, shown, keys in choices
        )
        return tag("select", tag("option"), *options, css="points", name=name, aria_label=label)
    buttons = (
        tag(
            "label",
            _input(type="radio", name=name, value=value, data_keys=keys, checked=value == given or None),
            tag("span", shown),
        )
        for value, shown, keys in choices
    )
    return tag("span", *buttons, css="points", role="radiogroup", aria_label=label)


def _score_row(rubric: Rubric, name: str, earlier: Rating | None) -> Markup:
    reworded = earlier and earlier.wording not in ("", wording_of(rubric, name))
    title = tag(
        "span", rubric.label(name), badge(_("reworded since you rated"), "warn") if reworded else None
    )
    field = _score_field(rubric.scales[name], f"score {name}", rubric.label(name), earlier)
    return tag("div", title, field, data_row=name)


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
