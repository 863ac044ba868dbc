name: blank
checks:
  non_empty: true
