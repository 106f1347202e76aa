"""Passages and settings to a `Fit`: one module per model."""
