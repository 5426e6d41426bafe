"""Scripts that learn the numbers in the engine's data files from the accuracy benchmark."""
