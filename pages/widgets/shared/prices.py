"""Editing the judge model's price and the spending cap."""

from collections.abc import Callable

import streamlit as st

from pages.widgets.shared import controls
from pages.widgets.shared.notices import errors_shown, md
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.llm import prices
from sanso.workflows.models import Provider
from sanso.workflows.spending import Budget


def button(provider: Callable[[], Provider]) -> None:
    title = _("Price and spending cap")
    with errors_shown():
        cap = prices.saved_cap()
        label = md(_("Price · cap {cap} a job", cap=prices.dollars(cap))) if cap else title
        st.button(label, key="prices", type="tertiary", on_click=controls.open_dialog, args=["prices"])
    controls.dialog("prices", title, lambda: _form(provider()))


def _form(provider: Provider) -> None:
    listed, own = prices.list_price(provider), prices.own_price(provider)
    price = own or listed
    if own:
        origin = _("These are your own prices. Clear them to go back to MLflow's list.")
    elif listed:
        origin = _("These are list prices, and may be out of date. Check them against your bill.")
    else:
        origin = _("The price is unknown. Enter it to see costs and to use a cap.")
    st.markdown(md(_("US dollars per million tokens of {model}", model=provider.identity)))
    with st.form("prices-form", border=False):
        left, middle, right = st.columns(3)
        with left:
            read = _amount(_("Input"), price.input if price else None, _("unknown"))
        with middle:
            cached = _amount(_("Cached input"), price.cached if price else None, _("same as input"))
        with right:
            written = _amount(_("Output and reasoning"), price.output if price else None, _("unknown"))
        st.caption(origin)
        typed_cap = _amount(
            _("Pause any job after it has spent (US dollars)"), prices.saved_cap(), _("no cap")
        )
        if not st.form_submit_button(_("Save"), type="primary"):
            return
    price, cap = prices.price_from(*map(_number, (read, written, cached))), _number(typed_cap)
    Budget(cap).require_enforceable(price or listed, provider.model)
    prices.set_price(provider, None if price == listed else price)
    prices.save_cap(cap)
    controls.close_dialog()


def _amount(label: str, value: float | None, empty: str) -> str:
    # Text, because a number box that starts with a value cannot be emptied.
    return st.text_input(label, "" if value is None else f"{value:.10g}", placeholder=empty).strip()


def _number(text: str) -> float | None:
    try:
        return float(text.removeprefix("$")) if text else None
    except ValueError:
        raise SansoError(_("{text} is not a number.", text=text)) from None
