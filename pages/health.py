"""Health: the ways an evaluation's judge fails."""

from core.i18n import _
from pages.widgets import controls, evaluations, reader
from pages.widgets.health import findings, probes

evaluation = evaluations.pick(_("Health"))

name, tab = controls.tabs({"findings": _("Findings"), "probes": _("Probes")}, "health-tab")
with tab:
    (findings if name == "findings" else probes).draw(evaluation)
reader.verdict_dialog(evaluation.results, evaluation.provenance)
