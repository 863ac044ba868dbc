"""Agreement as plain text."""

from typing import Any

from sanso.analysis.agreement import STATISTICS
from sanso.analysis.agreement_statistics import Statistic
from sanso.analysis.improvement import Improvement
from sanso.domain.drafted import Drafted
from sanso.llm.prices import dollars
from sanso.views.agreement import text
from sanso.views.agreement.offers import source_of


def agreement_sheet(found: dict[str, Any]) -> str:
    lines = []
    for name, row in found["criteria"].items():
        lines.append(f"{name} (n = {row['n']:,})")
        lines += [f"  {column:<14}{_figure(row, column)}" for column in STATISTICS]
        lines += [f"  {key:<14}{row[key]:5}" for key in ("false_passes", "false_fails") if key in row]
        if (held := found["held_out"].get(name)) and held["n"]:
            exact, kappa = (_figure(held, column).strip() for column in ("exact", "kappa"))
            lines.append(f"  held out (n = {held['n']:,}): exact {exact}, kappa {kappa}")
        if people := row["people"]:
            judge, value, interval = text.estimate_figures(row)
            lines.append(
                f"  whole run: judge {judge}, people about {value} {interval}"
                f" ({people['n']:,} of {people['works']:,} rated at random)"
            )
    return "\n".join([*lines, *text.caveats(found, str)])


def choice_sheet(found: dict[str, Any]) -> str:
    lines = []
    for judge in found["judges"]:
        cost = "unknown" if judge["cost_per_1000"] is None else dollars(judge["cost_per_1000"])
        lines.append(f"{judge['model']} ({judge['name']}) · cost of 1,000 works: {cost}")
        for name, row in judge["criteria"].items():
            facts = [f"{key} {row[key]:.2f}" for key in ("exact", "kappa") if row[key] is not None]
            facts += [f"{key} {row[key]}" for key in ("false_passes", "false_fails") if key in row]
            lines.append(f"  {name} (n = {row['n']:,}): {', '.join(facts) or 'no data'}")
            lines += [f"    {sentence}" for sentence in text.left_out(name, row["undecided"], 0)]
            if "verdict" in row:
                gain = text.gain_text(Statistic(row["difference"], row["low"], row["high"]))
                more = text.more_ratings(row["more_ratings"]) if row["more_ratings"] else ""
                lines.append(f"    {row['verdict']}: {gain} {more}".rstrip())
    if found["left_out"]:
        lines.append(text.left_out_as_tuned(found["left_out"]))
    return "\n".join([*lines, text.choice_method()])


def improvement_sheet(improvement: Improvement) -> str:
    return "\n".join(
        f"{name}: {' '.join(text.rewording_sentences(found))}" for name, found in improvement.criteria.items()
    )


def sources_sheet(drafted: Drafted) -> str:
    lines = []
    for name, passages in drafted.sources.items():
        lines.append(f"{name} ({drafted.rubric.layers[name]})")
        lines += [f"  {source_of(passage)}: “{passage.quote}”" for passage in passages]
    return "\n".join(lines)


def _figure(row: dict[str, Any], column: str) -> str:
    if row[column] is None:
        return f"undefined. {row['undefined'][column]}"
    interval = " [{:.2f}, {:.2f}]".format(*row["intervals"][column]) if column in row["intervals"] else ""
    return f"{row[column]:5.2f}{interval}"
