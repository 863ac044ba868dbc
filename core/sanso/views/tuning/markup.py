"""Text differences, and scores before and after an edit."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

import pandas as pd
from markupsafe import Markup

from sanso.analysis.shifts import Sides
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.rubric.diff import Change
from sanso.domain.verdicts import Verdict
from sanso.views.scores.markup import chip
from sanso.views.scores.reading import reasons
from sanso.views.shared.elements import badge, join, muted, pick, tag, work_name

# Words in spaced scripts; runs of one script in Japanese.
_TOKEN = re.compile(r"[一-鿿]+|[ぁ-ゖ]+|[ァ-ヺー]+|[^\W一-鿿ぁ-ヺ]+|\s+|.", re.DOTALL)
_CONTEXT = 90


def text_diff(before: str, after: str) -> Markup:
    """Whole lines are matched first, which is quick and keeps a rewrite from dissolving into single words."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    parts = []
    for action, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        removed, added = "".join(old[i:j]), "".join(new[k:m])
        parts.append(_unchanged(added) if action == "equal" else _word_diff(removed, added))
    return tag("div", *parts, css="diff")


def change_list(changes: Iterable[Change]) -> Markup:
    return join(
        tag("div", tag("b", change.summary), text_diff(change.before, change.after), css="change")
        for change in changes
    )


def shift_cards(table: pd.DataFrame, before: Results, after: Results, fresh: Sides | None = None) -> Markup:
    """For each row of `against_noise`: the two scores, and the two rationales side by side."""
    keys = set(table["work"])
    old_cells, new_cells = before.cells(keys), after.cells(keys)
    old_fresh, new_fresh = (side.cells(keys) for side in fresh) if fresh else ({}, {})
    badges = {"real": badge(_("beyond noise"), "real"), "noise": badge(_("within noise"))}
    cards = []
    rows = table[["work", "criterion", "was", "change", "reading"]].itertuples(index=False, name=None)
    for key, name, was, change, reading in rows:
        work, old, new = after.by_key[key], old_cells[key, was], new_cells[key, name]
        arrow = "▲" if change > 0 else "▼" if change < 0 else "="
        if change and not after.rubric.scales[name].is_ordered:
            arrow = "≠"
        scores = pick(chip(old), " → ", chip(new), f" {arrow}", css="cell", work=key, criterion=name)
        title = tag("div", work_name(work), " ", muted(after.rubric.label(name)), badges.get(reading))
        sides = (
            tag("div", tag("h5", side), reasons(verdicts, work.text, quotes=False), _fresh_scores(again))
            for side, verdicts, again in (
                (_("Before"), old, old_fresh.get((key, was))),
                (_("After"), new, new_fresh.get((key, name))),
            )
        )
        css = "moved" if change and reading != "noise" else "still"
        cards.append(tag("article", tag("header", title, scores), tag("div", *sides, css="pair"), css=css))
    return join(cards)


def added_cards(cells: Sequence[tuple[str, str]], after: Results) -> Markup:
    """For each work and criterion that has no earlier score: its verdict and rationale."""
    verdicts, cards = after.cells({key for key, _name in cells}), []
    for key, name in cells:
        work, said = after.by_key[key], verdicts[key, name]
        title = tag("div", work_name(work), " ", muted(after.rubric.label(name)), badge(_("new")))
        score = pick(chip(said), css="cell", work=key, criterion=name)
        cards.append(tag("article", tag("header", title, score), reasons(said, work.text, quotes=False)))
    return join(cards)


def _fresh_scores(verdicts: list[Verdict] | None) -> Markup | None:
    judged = [verdict for verdict in verdicts or () if verdict.repeat]
    chips = (tag("span", chip([verdict]), title=verdict.rationale) for verdict in judged)
    return tag("div", muted(_("Fresh calls")), *chips, css="fresh") if judged else None


def _word_diff(before: str, after: str) -> Markup:
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > 2000)
    parts: list[object] = []
    removed = added = ""
    opcodes = matcher.get_opcodes()
    for index, (action, i, j, k, m) in enumerate(opcodes):
        # A word or two in common between two changes is chance, and reads better as part of them.
        if action == "equal" and (j - i > 5 or index in (0, len(opcodes) - 1)):
            parts += [_replaced(removed, added), _unchanged("".join(new[k:m]))]
            removed = added = ""
        else:
            removed, added = removed + "".join(old[i:j]), added + "".join(new[k:m])
    return join([*parts, _replaced(removed, added)])


def _replaced(removed: str, added: str) -> Markup:
    return join(tag(name, text) for name, text in (("del", removed), ("ins", added)) if text)


def _unchanged(text: str) -> Markup:
    return muted(f"{text[:_CONTEXT]} … {text[-_CONTEXT:]}" if len(text) > 3 * _CONTEXT else text)
