"""Tables, figures, claims and pages. Nothing here imports torch."""
