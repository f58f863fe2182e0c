"""The estimators: what they share, the registry, and a folder for each family."""
