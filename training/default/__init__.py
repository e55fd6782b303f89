"""Training and measuring the default model."""
