"""PyTorch, which is an optional extra."""

from ...stimuli.errors import UserError

try:
    import torch
except ImportError:
    raise UserError('This model needs PyTorch. In the cubelab checkout, run: pip install ".[lstm]"') from None

__all__ = ["torch"]
