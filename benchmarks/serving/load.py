"""Replays requests against a server with wrk, which leaves nearly all of the CPU to the server."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

_SCRIPT = """
local requests, sent = {}, 0
function init(args)
  for line in io.lines(args[1]) do
    local method, path, body = line:match("^(%S+) (%S+) (.*)$")
    local headers = {["Content-Type"] = "application/json"}
    requests[#requests + 1] = wrk.format(method, path, headers, body ~= "" and body or nil)
  end
end
function request() sent = sent + 1; return requests[sent % #requests + 1] end
function done(summary, latency)
  local e = summary.errors
  print(summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e3,
        e.connect + e.read + e.write + e.status + e.timeout)
end
"""


@dataclass(frozen=True)
class Load:
    per_second: float
    p99_ms: float


def get(path: str, **parameters: object) -> str:
    return f"GET {path}?{urlencode(parameters)} "


def post(path: str, **body: object) -> str:
    return f"POST {path} {json.dumps(body)}"


def replay(url: str, requests: Sequence[str], connections: int, seconds: int) -> Load:
    with tempfile.TemporaryDirectory() as folder:
        script, lines = Path(folder, "replay.lua"), Path(folder, "requests")
        script.write_text(_SCRIPT)
        lines.write_text("\n".join(requests))
        command = [
            "wrk",
            "-t1",
            f"-c{connections}",
            f"-d{seconds}s",
            "--timeout=10s",
            f"-s{script}",
            url,
            lines,
        ]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    per_second, p99_ms, failures = map(float, output.splitlines()[-1].split())
    if failures:
        raise RuntimeError(f"{failures:.0f} requests to {url} failed.")
    return Load(per_second, p99_ms)


def in_turns(sides: Sequence[tuple[str, Sequence[str]]], connections: int, seconds: int) -> list[Load]:
    """Each side's median second. They take turns, so that a noisy spell falls on all alike."""
    turns = [[replay(url, requests, connections, 1) for url, requests in sides] for _ in range(seconds)]
    return [
        Load(median(load.per_second for load in own), median(load.p99_ms for load in own))
        for own in zip(*turns, strict=True)
    ]
