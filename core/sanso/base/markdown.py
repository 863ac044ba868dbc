"""What must be escaped for a user's text to stay text in Markdown."""

INLINE_SYNTAX = r"[\\`*\[\]<>$~|&#]|(?<![^\W_])_|_(?![^\W_])"
