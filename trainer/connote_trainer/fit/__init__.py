"""Fitting a prepared corpus. It needs NumPy and numba, or torch and Triton, and so runs on a bare GPU box."""
