"""The views of the Model Comparison page."""
