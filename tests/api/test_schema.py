"""Schemathesis sends what the OpenAPI schema allows, and what it forbids, to a real server."""

import os
import subprocess
import sys

import pytest

EXAMPLES = os.environ.get("CONNOTE_FUZZ_EXAMPLES", "15")
# Random names are all unknown, so one run gives real ones, to reach past the 404s.
KNOWN_NAMES = """
[parameters]
model = "sample@1"
domain = "Knives"
against = "Films"
word = "sharp"
"""


@pytest.mark.parametrize(
    ("config", "phases"), [("", "examples,coverage,fuzzing"), (KNOWN_NAMES, "fuzzing")], ids=["any", "known"]
)
@pytest.mark.drill
def test_no_server_error_and_no_breach_of_the_schema(server, tmp_path, config, phases):
    (tmp_path / "schemathesis.toml").write_text(config)
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
        *("--checks=all", f"--phases={phases}", f"--max-examples={EXAMPLES}", "--seed=0"),
        # A well-formed request can still be wrong, as a vector of the wrong length is.
        "--exclude-checks=positive_data_acceptance",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert '"error"' not in server.log.read_text()
