"""The demo league and its known truth."""
