"""A few works with the judge's evidence, picked by a rule so that nobody can pick the flattering ones."""

from collections import defaultdict

from markupsafe import Markup

from sanso.base.errors import redact
from sanso.base.i18n import _, ngettext
from sanso.domain.layers import mean_text
from sanso.domain.verdicts import Verdict, score_of
from sanso.domain.works import Work, as_text
from sanso.views.comparison.text import signed
from sanso.views.report import parts
from sanso.views.report.contents import Contents
from sanso.views.scores.markup import chip, out_of
from sanso.views.scores.reading import prose, reasons
from sanso.views.shared.elements import muted, tag

MOST_REFERENCES = 3


def picks(contents: Contents) -> dict[str, list[str]]:
    """The chosen works' keys, with why each was chosen. A tie goes to the earlier work."""
    results, comparison = contents.evaluation.results, contents.comparison
    chosen: dict[str, list[str]] = defaultdict(list)
    means = results.quality.loc[results.counted, "mean"].dropna().round(9).sort_values(kind="stable")
    if len(means):
        chosen[str(means.idxmin())].append(_("Lowest mean"))
    failures = (results.grids["requirement"].loc[results.counted] < 1).sum(axis=1)
    if failures.any():
        chosen[str(failures.idxmax())].append(_("Most requirements failed"))
    if comparison and comparison.can_name_winner:
        falls = ((pair, new - old) for pair, old, new in comparison.ranked_pairs if new - old < -1e-9)
        if fall := next(falls, None):
            scored = [work.key for work in fall[0].after if work.key in means.index]
            reason = _("Largest fall ({change})", change=signed(fall[1]))
            chosen[str(means[scored].idxmin()) if scored else fall[0].after[0].key].append(reason)
    if len(means) > 2:
        chosen[means.index[len(means) // 2]].append(_("Middle mean"))
    if len(means) > 1:
        chosen[str(means.idxmax())].append(_("Highest mean"))
    counted = set(results.counted)
    references = [key for key in results.by_key if key not in counted]
    for key in references[: MOST_REFERENCES if contents.disclosure.reference_texts else 1]:
        chosen[key].append("◆ " + _("reference"))
    return chosen


def section(contents: Contents) -> Markup | None:
    chosen, by_key = picks(contents), contents.evaluation.results.by_key
    if not chosen.keys() & set(contents.evaluation.results.counted):
        return None
    rule = [_("The rule: the lowest, middle and highest quality mean, and the most failed requirements.")]
    if contents.evaluation.results.coverage().undecided:
        rule.append(_("It goes by the verdicts that were given, and some are missing."))
    if contents.comparison and contents.comparison.can_name_winner:
        rule.append(
            _("The largest fall since {name} is added, if any work fell.", name=contents.comparison.names[0])
        )
    if references := len(chosen.keys() - set(contents.evaluation.results.counted)):
        rule.append(ngettext("The first reference follows.", "The first {n} references follow.", references))
    return parts.section(
        _("In the works themselves"),
        _(
            "These works from {name} were picked by a rule that always includes the worst.",
            name=contents.name,
        ),
        parts.aside(" ".join(rule)),
        *(_card(contents, by_key[key], why) for key, why in chosen.items()),
        name="examples",
    )


def _card(contents: Contents, work: Work, why: list[str]) -> Markup:
    results, disclosure = contents.evaluation.results, contents.disclosure
    cells, row = results.cells([work.key]), results.quality.loc[work.key]
    # The quotes have lost their credentials, so what they are sought in must too. Neither is printed.
    searched, inputs = redact(work.text), {name: redact(as_text(v)) for name, v in work.inputs.items()}
    findings: list[Markup] = []
    quotes: list[str] = []
    for caption, name in _telling(contents, work):
        verdicts = cells[work.key, name]
        said = disclosure.verdict(_typical(verdicts), work)
        quotes += said.evidence if said else ()
        heading = tag("h4", chip(verdicts), tag("span", tag("small", caption), results.rubric.label(name)))
        findings.append(
            tag(
                "div",
                heading,
                reasons([said], searched, inputs=inputs) if said else None,
                css="finding",
            )
        )
    text = disclosure.text(work)
    mean = (
        tag("div", tag("strong", mean_text(row)), muted(out_of(results.quality_scale)), css="figure")
        if row["scored"]
        else None
    )
    return tag(
        "article",
        tag("header", tag("div", tag("p", " · ".join(why), css="eyebrow"), tag("h3", work.label)), mean),
        tag("div", *findings, css="findings"),
        None if text is None else parts.folded(_("Read the text"), prose(text, quotes)),
    )


def _telling(contents: Contents, work: Work) -> list[tuple[str, str]]:
    """The first two of: a requirement that the work failed, its weakest criterion and its strongest."""
    results = contents.evaluation.results
    grids = results.grids["requirement"], results.quality_grid
    answers, scores = (grid.loc[[work.key]].iloc[0].dropna() for grid in grids)
    found = [(_("Requirement"), str(name)) for name in answers.index[answers < 1][:1]]
    if scores.nunique() > 1:
        return [*found, (_("Weakest"), str(scores.idxmin())), (_("Strongest"), str(scores.idxmax()))][:2]
    return found + [(_("Quality"), str(name)) for name in scores.index[:1]]


def _typical(verdicts: list[Verdict]) -> Verdict:
    """The repeat that explains the score shown: a No, or else the one nearest the mean."""
    scored = [(score, verdict) for verdict in verdicts if (score := score_of(verdict)) is not None]
    target = 0 if verdicts[0].layer == "requirement" else sum(score for score, _v in scored) / len(scored)
    return min(scored, key=lambda item: abs(item[0] - target))[1]
