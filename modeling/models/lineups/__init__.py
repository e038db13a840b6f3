"""Networks over the ten players of a possession."""
