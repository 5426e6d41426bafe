"""The Python that the engine's web worker calls. It takes buffers, and returns plain values."""
