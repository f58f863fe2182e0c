"""Text to tokens, counts, weights and vectors; shared by the corpora and the reference index."""
