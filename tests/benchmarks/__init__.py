"""Sanso beside its peers: `python -m tests.benchmarks --help`. Linux only. These are not tests."""
