"""Real torchrun processes: on one host, and on two that are network namespaces joined by a cable."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from benchmarks.serving.harness import free_port
from connote.store import NoModel, Store

pytestmark = pytest.mark.drill

TORCHRUN = [sys.executable, "-m", "torch.distributed.run"]
ADDRESSES = "192.0.2.1", "192.0.2.2"


def test_three_processes_share_every_stage_and_agree_with_one(sample_file):
    place = ["--nproc-per-node=3", "--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    command = [*TORCHRUN, *place, "-m", "tests.team.member", sample_file]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr


@dataclass
class Host:
    """It has a network, a folder and a copy of the reviews of its own."""

    rank: int
    namespace: str
    folder: Path
    cleanup: ExitStack

    def train(self, port, *options):
        place = [
            "--nnodes=2",
            f"--node-rank={self.rank}",
            f"--master-addr={ADDRESSES[0]}",
            f"--master-port={port}",
        ]
        places = ["reviews.csv", "--store=store.db", "--checkpoint=checkpoint", "--work-dir=."]
        train = ["-m", "connote", "train", *places, "--epochs=40", "--threads=1", "--device=cpu", "--json"]
        launcher = psutil.Popen(
            ["ip", "netns", "exec", self.namespace, *TORCHRUN, *place, *train, *options],
            cwd=self.folder,
            env=os.environ | {"GLOO_SOCKET_IFNAME": "cable"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.cleanup.callback(kill_tree, launcher)
        return launcher


def kill_tree(launcher):
    with suppress(psutil.NoSuchProcess):
        for process in [*launcher.children(recursive=True), launcher]:
            process.kill()


def ip(command):
    subprocess.run(["ip", *command.split()], check=True, capture_output=True)


@pytest.fixture
def hosts(sample_file, tmp_path):
    with ExitStack() as cleanup:
        hosts = [
            Host(rank, f"connote-{os.getpid()}-{rank}", tmp_path / str(rank), cleanup) for rank in (0, 1)
        ]
        for host in hosts:
            try:
                ip(f"netns add {host.namespace}")
            except (OSError, subprocess.CalledProcessError):
                pytest.skip("network namespaces need iproute2 and root")
            cleanup.callback(ip, f"netns delete {host.namespace}")
        ip(f"-n {hosts[0].namespace} link add cable type veth peer name cable netns {hosts[1].namespace}")
        for host, address in zip(hosts, ADDRESSES, strict=True):
            for command in f"address add {address}/24 dev cable", "link set cable up", "link set lo up":
                ip(f"-n {host.namespace} {command}")
            host.folder.mkdir()
            shutil.copy(sample_file, host.folder / "reviews.csv")
        yield hosts


def test_two_hosts_publish_nothing_when_a_rank_is_killed_and_then_resume(hosts, sample_tables):
    leader, helper = (host.train(29500, "--checkpoint-seconds=0") for host in hosts)
    while not (hosts[0].folder / "checkpoint").exists():
        assert leader.poll() is None, leader.stderr.read()
        assert helper.poll() is None, helper.stderr.read()
        time.sleep(0.005)
    (rank,) = helper.children()
    rank.kill()
    assert "Lost touch with another process" in leader.communicate(timeout=120)[1]
    helper.communicate(timeout=120)
    assert leader.returncode != 0 != helper.returncode
    with pytest.raises(NoModel):
        Store(hosts[0].folder / "store.db").versions()

    leader, helper = (host.train(29501, "--resume") for host in hosts)
    output, log = leader.communicate(timeout=600)
    assert (helper.communicate(timeout=120)[0], leader.returncode, helper.returncode) == ("", 0, 0), log
    assert "Resuming" in log
    assert len(Store(hosts[0].folder / "store.db").versions()) == 1
    assert [path.name for path in hosts[1].folder.iterdir()] == ["reviews.csv"]
    together, alone = json.loads(output)["metrics"], sample_tables.metrics
    assert together["log_likelihood"] > 1.01 * alone["log_likelihood"]
    assert together["sentiment"]["accuracy"] > alone["sentiment"]["accuracy"] - 0.02
