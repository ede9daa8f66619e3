"""A study's sessions as a BIDS dataset."""

from .dataset import export_bids

__all__ = ["export_bids"]
