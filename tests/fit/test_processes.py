"""Real trainer processes that are stopped, killed and resumed, alone and under torchrun."""

import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from benchmarks.serving.harness import free_port
from connote.store import NoModel, Store

ALONE = [sys.executable, "-m", "connote", "train"]
TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]


@pytest.fixture
def command(sample_file, tmp_path):
    def build(processes, epochs):
        start = (
            ALONE if processes == 1 else [*TORCHRUN, f"--master-port={free_port()}", "-m", "connote", "train"]
        )
        places = [
            "--store",
            tmp_path / "store.db",
            "--checkpoint",
            tmp_path / "checkpoint",
            "--work-dir",
            tmp_path,
        ]
        return [*start, sample_file, *places, f"--epochs={epochs}", "--threads=1", "--device=cpu", "--json"]

    return build


def finish(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


def start_until_saved(command, checkpoint):
    process = psutil.Popen([*command, "--checkpoint-seconds=0"], stderr=subprocess.PIPE, text=True)
    while not checkpoint.exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)
    return process


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
@pytest.mark.drill
def test_a_stopped_run_publishes_nothing_and_resumes(command, stop, tmp_path):
    process = start_until_saved(command(1, 80), tmp_path / "checkpoint")
    process.send_signal(stop)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    with pytest.raises(NoModel):
        Store(tmp_path / "store.db").versions()

    result, log = finish([*command(1, 80), "--resume"])
    assert "Resuming" in log
    assert result["model"] == "default@1"
    assert not (tmp_path / "checkpoint").exists()
    assert not list(tmp_path.glob("connote-*"))


@pytest.mark.drill
def test_two_processes_survive_a_killed_rank_and_match_one(command, tmp_path):
    launcher = start_until_saved(command(2, 40), tmp_path / "checkpoint")
    max(launcher.children(), key=lambda rank: rank.pid).kill()
    launcher.communicate(timeout=120)
    assert launcher.returncode != 0
    with pytest.raises(NoModel):
        Store(tmp_path / "store.db").versions()

    together, log = finish([*command(2, 40), "--resume"])
    assert "Resuming" in log
    assert len(Store(tmp_path / "store.db").versions()) == 1
    alone, _ = finish(command(1, 40))
    assert together["metrics"]["log_likelihood"] > 1.01 * alone["metrics"]["log_likelihood"]


def test_a_checkpoint_never_replaces_another_file(command, tmp_path):
    (tmp_path / "checkpoint").write_text("my reviews")
    done = subprocess.run(command(1, 1), capture_output=True, text=True)
    assert done.returncode == 1
    assert "is not a checkpoint" in done.stderr
    assert (tmp_path / "checkpoint").read_text() == "my reviews"


@pytest.mark.parametrize("option", ["--checkpoint=/proc/checkpoint", "--work-dir=/proc"])
def test_a_place_that_cannot_be_written_is_a_plain_error(command, option):
    done = subprocess.run([*command(1, 1), option], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("Error:")
    assert "/proc" in done.stderr
