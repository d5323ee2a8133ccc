"""The speed and scale of training, on the CPU, on a GPU and across processes."""
