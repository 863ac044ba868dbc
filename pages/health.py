"""Health: the ways an evaluation's judge fails."""

from pages.widgets.health import findings, probes
from pages.widgets.shared import controls, evaluations, reader
from sanso.base.i18n import _

evaluation = evaluations.pick(_("Health"))

name, tab = controls.tabs({"findings": _("Findings"), "probes": _("Probes")}, "health-tab")
with tab:
    (findings if name == "findings" else probes).draw(evaluation)
reader.verdict_dialog(evaluation.results, evaluation.provenance)
