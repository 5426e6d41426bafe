"""Points to neighbours, invariants and keys."""
