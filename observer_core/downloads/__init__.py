"""Model files from the hub, and where they are kept. It knows nothing of what a model is for."""
