"""Documents and a recipe to token ids and a vocabulary."""
