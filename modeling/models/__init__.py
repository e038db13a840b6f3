"""Every model, each with its settings and its spec."""
