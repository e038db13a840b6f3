"""Who plays, and for how long."""
