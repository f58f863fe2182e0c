"""The estimators, one to a file, and the layers, batching and engine that they share."""
