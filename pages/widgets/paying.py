"""The last check before a button spends what the page said it would."""

from core.errors import SansoError
from core.i18n import _
from core.judge.providers import Provider

from . import model_picker


def require_same_model(priced: Provider) -> None:
    """A gateway endpoint may have been repointed since the cost was shown."""
    if model_picker.provider(fresh=True).answerer != priced.answerer:
        raise SansoError(_("The judge model has changed. Check the cost, and try again."))
