"""The experiments of Shi et al. (2018) and Poddar et al. (2019): `python -m benchmarks.papers`."""
