"""The last check before a button spends what the page said it would."""

from pages.widgets.shared import data, state
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.workflows.models import Provider, open_provider


def require_same_model(priced: Provider) -> None:
    """A gateway endpoint may have been repointed since the cost was shown."""
    if open_provider(priced.model, state.store()).identity != priced.identity:
        data.refresh()
        raise SansoError(_("The judge model has changed. Check the cost, and try again."))
