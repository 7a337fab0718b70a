"""Kernels for side bets and par sheets."""
