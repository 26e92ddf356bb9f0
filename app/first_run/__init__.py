"""The first run, and getting the models."""
