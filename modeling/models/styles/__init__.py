"""Vectors that describe how teams play, and how that changes through a season."""
