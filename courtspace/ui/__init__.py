"""The parts that pages are made of, with a folder for each larger page."""
