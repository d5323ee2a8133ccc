"""The sampler and the steps in numba. `trainer.gpu` mirrors this package."""
