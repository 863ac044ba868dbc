"""The version that everything Sanso stores carries."""

from sanso.base.errors import SansoError
from sanso.base.i18n import _

FORMAT = 2


def require_readable(version: str | int | None, what: str) -> None:
    """Refuse what a newer Sanso stored, which this one could misread."""
    if version is not None and (not str(version).isdecimal() or int(version) > FORMAT):
        raise SansoError(
            _(
                "{what} was stored by a newer Sanso (format {version}). Upgrade Sanso to open it.",
                what=what,
                version=version,
            )
        )
