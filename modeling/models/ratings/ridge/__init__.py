"""Adjusted plus-minus on one season: `mean`, `ridge` and `prior-ridge`."""
