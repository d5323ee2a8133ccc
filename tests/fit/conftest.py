import atexit
import os

import torch

if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"  # Triton reads it when a kernel is defined.


@atexit.register
def _close_stderr():
    """Triton's bindings list their objects that outlive Python, which would bury pytest's summary."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
