"""Possession predictions that were made outside Courtspace."""
