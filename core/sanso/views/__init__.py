"""Each feature's HTML, charts and terminal text."""
