"""Pure functions from results to HTML, for pages and reports alike. Users' text is always escaped."""
