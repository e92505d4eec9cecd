"""The embedding methods. Each module defines ``EMBEDDERS``, a dict from name to `Embedder`.

The registry imports all of them, so they import torch and numba only when they train.
"""
