"""Health: the ways an evaluation's judge fails."""

from pages.widgets.health import findings, model_checks, probes
from pages.widgets.shared import controls, evaluations, reader
from sanso.base.i18n import _

evaluation = evaluations.pick(_("Health"))

labels = {"findings": _("Findings"), "probes": _("Probes"), "model_checks": _("Model checks")}
name, tab = controls.tabs(labels, "health-tab")
with tab:
    {"findings": findings, "probes": probes, "model_checks": model_checks}[name].draw(evaluation)
reader.verdict_dialog(evaluation.results, evaluation.provenance)
