"""Hunts for kernels on which Lanewise is much slower than a compiler or than scalar code."""
