"""The sampler in torch and the steps in Triton. `connote_trainer.cpu` mirrors this package."""
