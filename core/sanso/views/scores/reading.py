"""A work's text with the judge's quotes marked, and the judge's reasons."""

from collections.abc import Iterable, Mapping, Sequence

from markupsafe import Markup

from sanso.base.i18n import _
from sanso.domain.quotes import locate
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, layer_title
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work, as_text, is_japanese
from sanso.views.scores.markup import chip
from sanso.views.shared.elements import badge, join, muted, pick, tag


def prose(text: str, quotes: Iterable[str] = ()) -> Markup:
    if not text.strip():
        return muted(_("The text is blank."))
    parts: list[object] = []
    position = 0
    for start, end in sorted(span for quote in quotes for span in locate(quote, text)):
        if end > position:
            parts += [text[position:start], tag("mark", text[max(start, position) : end])]
            position = end
    # The language picks Japanese rather than Chinese forms of the characters.
    return tag("div", *parts, text[position:], css="prose", lang="ja" if is_japanese(text) else None)


def fields(values: Mapping[str, object]) -> Markup:
    return tag("dl", *(tag("dt", name) + tag("dd", as_text(value)) for name, value in values.items()))


def reasons(verdicts: Sequence[Verdict], text: str, *, quotes: bool = True) -> Markup:
    """The rationale and quotes of each repeat."""
    blocks = []
    for verdict in verdicts:
        quoted = (
            tag(
                "blockquote",
                quote,
                None if locate(quote, text) else badge("⚠ " + _("not in the text"), "warn"),
            )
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
                tag("div", line, reasons(verdicts, work.text), css="opened") if name == opened else line
            )
    return join(parts)
