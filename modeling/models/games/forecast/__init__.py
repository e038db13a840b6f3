"""Game forecasts from player ratings and expected minutes."""
