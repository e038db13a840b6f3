"""A whole workspace as bytes, with every run, note and import, for its editors to download."""

from modeling.store.snapshot import copy_whole

__all__ = ["copy_whole"]
