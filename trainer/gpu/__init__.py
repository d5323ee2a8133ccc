"""The sampler in torch and the steps in Triton. `trainer.cpu` mirrors this package."""
