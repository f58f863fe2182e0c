"""Models with no network: LDA, supervised LDA, NMF and keyword enrichment."""
