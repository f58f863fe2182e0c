"""Baselines that turn each document into a vector and run k-means."""
