"""The sections of the Team Map page."""
