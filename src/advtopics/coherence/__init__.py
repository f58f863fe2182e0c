"""Topic coherence on a positional index of a reference corpus."""
