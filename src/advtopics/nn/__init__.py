"""What the neural models train with: the loop, layers, batches, critics and the optimiser. It knows no model."""
