"""Adjusted plus-minus at both ends over several seasons."""
