"""A work's text with the judge's quotes marked, and the judge's reasons."""

from collections.abc import Iterable, Mapping, Sequence

from markupsafe import Markup

from sanso.base.i18n import _
from sanso.domain.quotes import input_quoted, locate
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, layer_title
from sanso.domain.verdicts import Verdict
from sanso.domain.works import HISTORY, RETRIEVED, TOOL_STEPS, Work, as_text, is_japanese, is_transcript
from sanso.views.scores.markup import chip
from sanso.views.shared.elements import badge, join, muted, pick, tag


def prose(text: str, quotes: Iterable[str] = ()) -> Markup:
    if not text.strip():
        return muted(_("The text is blank."))
    # The language picks Japanese rather than Chinese forms of the characters.
    return tag("div", marked(text, quotes), css="prose", lang="ja" if is_japanese(text) else None)


def marked(text: str, quotes: Iterable[str]) -> Markup:
    parts: list[object] = []
    position = 0
    for start, end in sorted(span for quote in quotes for span in locate(quote, text)):
        if end > position:
            parts += [text[position:start], tag("mark", text[max(start, position) : end])]
            position = end
    return join([*parts, text[position:]])


def fields(values: Mapping[str, object], quotes: Sequence[str] = ()) -> Markup:
    return tag(
        "dl", *(tag("dt", name) + tag("dd", marked(as_text(value), quotes)) for name, value in values.items())
    )


def in_conversation(work: Work, quotes: Sequence[str] = ()) -> Markup:
    """A reply under what it answers, and then its evidence. Any other text stands alone."""
    elsewhere = [quote for quote in quotes if not locate(quote, work.text)]
    text, before = prose(work.text, quotes), {name: work.inputs[name] for name in _conversation(work)}
    if before:
        text = fields(before, elsewhere) + tag("div", tag("h5", _("The judged reply")), text, css="reply")
    titles, blocks = _evidence_titles(), []
    for name in _evidence(work):
        body = marked(as_text(work.inputs[name]), elsewhere)
        is_open = "open" if "<mark>" in body else None
        blocks.append(
            tag("details", tag("summary", titles[name]), tag("div", body), css="evidence", open=is_open)
        )
    return text + join(blocks)


def placed_inputs(work: Work) -> set[str]:
    """Those that `in_conversation` shows."""
    return {*_conversation(work), *_evidence(work)}


def other_inputs(work: Work, quotes: Sequence[str] = ()) -> Markup:
    shown = placed_inputs(work)
    others = {name: value for name, value in work.inputs.items() if name not in shown}
    return fields(others, quotes) if others else Markup()


def feedback(work: Work) -> Markup:
    lines = (
        tag("p", tag("strong", f"{said.name}: {said.value}"), " ", said.comment, " ", muted(said.source))
        for said in work.feedback
    )
    return join([tag("h5", _("Feedback")), *lines]) if work.feedback else Markup()


def _evidence_titles() -> dict[str, str]:
    return {RETRIEVED: _("Retrieved documents"), TOOL_STEPS: _("Tool calls and results")}


def _evidence(work: Work) -> list[str]:
    return [name for name in (RETRIEVED, TOOL_STEPS) if name in work.inputs and work.is_evidence(name)]


def _conversation(work: Work) -> list[str]:
    """Earlier turns first, and the question last."""
    turns = [name for name, value in work.inputs.items() if is_transcript(value) and name != TOOL_STEPS]
    asked = [name for name, value in work.inputs.items() if value and value == work.question]
    return [*sorted(turns, key=lambda name: name != HISTORY), *asked[:1]]


def _source_of(quote: str, text: str, inputs: Mapping[str, object]) -> Markup | None:
    """Nothing for a quote from the text."""
    if locate(quote, text):
        return None
    if name := input_quoted(quote, inputs):
        return badge(_("from {input}", input=name))
    return badge("⚠ " + _("not in the text"), "warn")


def reasons(
    verdicts: Sequence[Verdict], text: str, *, quotes: bool = True, inputs: Mapping[str, object] | None = None
) -> Markup:
    """The rationale and quotes of each repeat. A quote can also be from one of the `inputs`."""
    blocks = []
    for verdict in verdicts:
        quoted = (
            tag("blockquote", quote, _source_of(quote, text, inputs or {}))
            for quote in (verdict.evidence if quotes else ())
        )
        note = tag("pre", verdict.note) if verdict.status == "error" else muted(verdict.note)
        score = chip([verdict]) if len(verdicts) > 1 else None
        blocks.append(
            tag(
                "div",
                tag("p", score, verdict.rationale),
                *quoted,
                note if verdict.note else None,
                css="reasons",
            )
        )
    return join(blocks) or muted(_("Not judged yet."))


def verdict_list(results: Results, work: Work, opened: str | None) -> Markup:
    """All of a work's scores by layer, with the reasons for one of them."""
    rubric, cells = results.rubric, results.cells([work.key])
    parts = []
    for layer in LAYERS:
        parts += [tag("h5", layer_title(layer))] if rubric.names(layer) else []
        for name in rubric.names(layer):
            verdicts = cells[work.key, name]
            line = pick(
                tag("span", rubric.label(name)), chip(verdicts), css="line", work=work.key, criterion=name
            )
            parts.append(
                tag("div", line, reasons(verdicts, work.text, inputs=work.inputs), css="opened")
                if name == opened
                else line
            )
    return join(parts)
