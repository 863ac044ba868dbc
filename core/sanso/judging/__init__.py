"""From a judge and works to requests, and from replies to verdicts."""
