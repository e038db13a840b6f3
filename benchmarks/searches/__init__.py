"""The searches behind choose_settings.py. Each scores validation games only."""
