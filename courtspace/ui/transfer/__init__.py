"""The sections of the Transfer Learning page."""
