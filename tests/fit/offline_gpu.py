"""Triton's real compiler and its check of resources, with a driver that only describes a card.

Run it without TRITON_INTERPRET: `python -m tests.fit.offline_gpu CAPABILITY SETTINGS_JSON...` prints the
shared memory that each kernel asks for. Nothing is executed.
"""

import json
import sys

import triton
from triton.backends.compiler import GPUTarget

from connote_trainer.gpu.trial import trial_step
from connote_trainer.methods import choose_plan
from connote_trainer.settings import FitSettings


class OfflineDriver:
    def __init__(self, capability):
        self.capability, self.utils = capability, self

    def get_current_target(self):
        return GPUTarget("cuda", self.capability, 32)

    def get_current_device(self):
        return 0

    def get_current_stream(self, device):
        return 0

    def get_device_properties(self, device):
        return {"max_shared_mem": sys.maxsize}

    def launcher_cls(self, source, metadata):
        return lambda *arguments: print(metadata.shared, flush=True)

    def load_binary(self, name, binary, shared, device):
        return None, None, 0, 0, 1024


if __name__ == "__main__":
    triton.runtime.driver.set_active(OfflineDriver(int(sys.argv[1])))
    for settings in sys.argv[2:]:
        trial_step(choose_plan(FitSettings(**json.loads(settings)), 1), "cpu")
