"""Judging: prompts, replies, providers, the cache and the runner."""
