"""Agreement as plain text."""

from typing import Any

_COLUMNS = ("exact", "within_one", "bias", "kappa", "kendall", "spearman", "rater_alpha")


def agreement_sheet(found: dict[str, Any]) -> str:
    lines = []
    for name, row in found["criteria"].items():
        lines.append(f"{name} (n = {row['n']:,})")
        for column in _COLUMNS:
            interval = (
                " [{:.2f}, {:.2f}]".format(*row["intervals"][column]) if column in row["intervals"] else ""
            )
            figure = (
                f"undefined. {row['undefined'][column]}" if row[column] is None else f"{row[column]:5.2f}"
            )
            lines.append(f"  {column:<14}{figure}{interval}")
        lines += [f"  {key:<14}{row[key]:5}" for key in ("false_passes", "false_fails") if key in row]
        if (held := found["held_out"].get(name)) and held["n"]:
            kappa = "undefined" if held["kappa"] is None else f"{held['kappa']:.2f}"
            lines.append(f"  held out (n = {held['n']:,}): exact {held['exact']:.2f}, kappa {kappa}")
        if row["reworded"]:
            lines.append(f"  ratings given under another wording: {row['reworded']:,}")
    return "\n".join(lines)
