"""Publishing a frozen judge to MLflow's monitoring."""

import streamlit as st

from pages.widgets.shared import actions, controls, data, frozen, jobs, paying, state, view
from pages.widgets.shared.notices import errors_shown, md, toast
from sanso.base.i18n import _, ngettext
from sanso.views.shared.elements import badge, muted, table
from sanso.workflows.publishing import Match, MatchCheck, Publication

DIALOG = "publish"


def dialog() -> None:
    controls.dialog(DIALOG, _("Publish to MLflow's monitoring"), _body)


def _body() -> None:
    experiments, names = data.experiments(), frozen.names()
    newest = max(names, key=lambda name: frozen.load(name).saved, default=None)
    if newest is None:
        st.info(_("No judge has been frozen yet."))
        return
    left, right = st.columns(2)
    name = left.selectbox(_("Frozen judge"), names, names.index(newest))
    current = list(experiments).index(data.require_run().experiment_id)
    experiment = right.selectbox(_("Experiment"), list(experiments), current, experiments.__getitem__)
    publication, slot = (
        Publication(state.store(), frozen.load(name)),
        (DIALOG, state.store().address, name, experiment),
    )
    criteria, matches = st.container(), {}
    st.caption(
        _("MLflow wraps each criterion in its own prompt, and shows its judge a trace's whole request.")
    )
    with st.container(horizontal=True, vertical_alignment="center"), errors_shown():
        check = _check(publication, experiment, slot, data.epoch())
        matches = check.matches()
        if jobs.is_running(slot):
            st.caption(_("Checking…"))
        else:
            _offer_check(check, slot)
    with criteria:
        _criteria(publication, matches)
        if replaced := publication.replaces(experiment):
            warning = _(
                "These get a new version, which any monitoring runs at once: {names}.",
                names=", ".join(replaced),
            )
            st.warning(md(warning))

    def publish() -> None:
        done = publication.publish(experiment)
        toast(
            ngettext(
                "{n} judge is registered. To monitor, start it under Judges in MLflow.",
                "{n} judges are registered. To monitor, start them under Judges in MLflow.",
                len(done.scorers),
            )
        )
        controls.close_dialog()

    actions.button(_("Publish"), publish, on=slot, key="publish-now", type="primary")


def _criteria(publication: Publication, matches: dict[str, Match]) -> None:
    rubric = publication.frozen.judge.rubric
    checked = {name: str(match) for name, match in matches.items() if match.compared or match.errors}
    rows = [
        [rubric.label(name), badge(_("carried over")), checked.get(name) or muted(_("not checked"))]
        for name in publication.scorers
    ]
    rows += [
        [rubric.label(name), badge(_("left out"), "warn"), why] for name, why in publication.left_out.items()
    ]
    view.html(table([_("Criterion"), "", ""], rows), "published-criteria")


def _offer_check(check: MatchCheck, slot: tuple[str, ...]) -> None:
    title = _("Check that they score as Sanso does")

    if (estimate := check.batch.estimate()).calls:
        actions.button(title, lambda: paying.start(title, check.batch, slot), on=slot)
        st.caption(md(estimate.text(check.batch.price)))


@st.cache_resource(ttl=300, max_entries=2, show_spinner=False)
def _check(_publication: Publication, experiment_id: str, slot: tuple[str, ...], epoch: float) -> MatchCheck:
    return MatchCheck(_publication, experiment_id)
