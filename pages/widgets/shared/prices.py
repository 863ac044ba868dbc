"""Editing the judge model's price and the spending cap."""

from collections.abc import Callable

import streamlit as st

from pages.widgets.shared import actions, controls
from pages.widgets.shared.notices import errors_shown, md
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.workflows.models import Provider
from sanso.workflows.spending import dollars, price_from, pricing, save_price_and_cap, saved_cap


def button(provider: Callable[[], Provider]) -> None:
    title = _("Price and spending cap")
    with errors_shown():
        cap = saved_cap()
        label = md(_("Price · cap {cap} a job", cap=dollars(cap))) if cap else title
        controls.opener(label, "prices", key="prices", type="tertiary")
    controls.dialog("prices", title, lambda: _form(provider()))


def _form(provider: Provider) -> None:
    price, source = pricing(provider)
    if source == "yours":
        origin = _("These are your own prices. Clear them to go back to MLflow's list.")
    elif source == "list":
        origin = _("These are list prices, and may be out of date. Check them against your bill.")
    else:
        origin = _("The price is unknown. Enter it to see costs and to use a cap.")
    st.markdown(md(_("US dollars per million tokens of {model}", model=provider.identity)))
    left, middle, right = st.columns(3)
    with left:
        read = _amount(_("Input"), price.input if price else None, _("unknown"))
    with middle:
        cached = _amount(_("Cached input"), price.cached if price else None, _("same as input"))
    with right:
        written = _amount(_("Output and reasoning"), price.output if price else None, _("unknown"))
    st.caption(origin)
    cap = _amount(_("Pause any job after it has spent (US dollars)"), saved_cap(), _("no cap"))

    def save() -> None:
        save_price_and_cap(provider, price_from(*map(_number, (read, written, cached))), _number(cap))
        controls.close_dialog()

    actions.submit(_("Save"), save, on=str(provider.identity))


def _amount(label: str, value: float | None, empty: str) -> str:
    # Text, because a number box that starts with a value cannot be emptied.
    return st.text_input(label, "" if value is None else f"{value:.10g}", placeholder=empty).strip()


def _number(text: str) -> float | None:
    try:
        return float(text.removeprefix("$")) if text else None
    except ValueError:
        raise SansoError(_("{text} is not a number.", text=text)) from None
