"""The stakeholder report: one HTML document for the Present page, its download and `sanso report`."""

PLOTLY_ADDRESS = "report-plotly.js"
"""Relative to the dashboard's pages."""
