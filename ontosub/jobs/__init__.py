"""Background jobs: their registry, the supervisor, the worker, and the operations that submit them."""
