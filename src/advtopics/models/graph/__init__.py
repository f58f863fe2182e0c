"""Our own models, which cluster a graph of neighbouring documents, and the control for their choice of words."""
