"""What every layer needs: errors, messages, settings, digests and progress."""
