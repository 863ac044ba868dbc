"""The stakeholder report: one HTML document for the Present page, its download and `sanso report`."""
