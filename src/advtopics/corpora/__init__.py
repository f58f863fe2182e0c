"""The papers' corpora: their manifest, downloads, readers and preparation."""
