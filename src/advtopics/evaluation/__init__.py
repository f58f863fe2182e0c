"""Scores that need no reference corpus."""
