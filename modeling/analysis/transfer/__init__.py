"""How much last season helps, and for how long."""
