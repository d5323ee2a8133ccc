"""The sampler and the steps in numba. `connote_trainer.gpu` mirrors this package."""
