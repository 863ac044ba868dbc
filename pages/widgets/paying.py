"""The last check before a button spends what the page said it would."""

from core.errors import SansoError
from core.i18n import _
from core.judge.providers import Provider, open_provider

from . import data, state


def require_same_model(priced: Provider) -> None:
    """A gateway endpoint may have been repointed since the cost was shown."""
    if open_provider(priced.model, state.store()).answerer != priced.answerer:
        data.refresh()
        raise SansoError(_("The judge model has changed. Check the cost, and try again."))
