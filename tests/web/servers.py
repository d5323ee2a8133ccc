"""nginx in front of a server, and the models that the explorer's tests look at."""

import csv
import lzma
import random
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import connote
from benchmarks.serving.harness import free_port, wait_for
from connote.store import Store

MARKUP = "<img src=x onerror=alert(1)>"
FORMULA = "=1+1"
PREFIX = "/tools/connote/"
SMALL = {"dim": 8, "epochs": 1, "progress": False}

_NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{port};
    location {prefix} {{ proxy_pass {upstream}/; }}
    location / {{ return 404; }}
  }}
}}"""


@contextmanager
def behind_nginx(upstream, folder):
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("nginx is not installed")
    port = free_port()
    (folder / "nginx.conf").write_text(_NGINX.format(port=port, prefix=PREFIX, upstream=upstream))

    def is_up():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for(is_up)
            yield f"http://127.0.0.1:{port}{PREFIX}"
        finally:
            process.terminate()


def fill(path, sample_file):
    """The sample with awkward names as `default`, beside small models that each lack something."""
    # A store of release 0.1.0, which keeps its own model.
    path.write_bytes(lzma.decompress((Path(__file__).parents[1] / "store/releases/0.1.0.db.xz").read_bytes()))
    chance, rows = random.Random(0), list(csv.DictReader(sample_file.read_text().splitlines()))
    few = chance.sample(rows, 1500)

    def renamed(row):
        names = row["category"].replace(" > ", "|").replace("Cameras", MARKUP).replace("Media", FORMULA)
        return row | {"category": names}

    def placed(place, row):
        aisle = {0: "Board games", 1: "Games"}.get(place % 40, f"Aisle {place % 40}")
        return row | {"category": f"{aisle} > Shelf {place % 1000}"}

    def chinese(category, things):
        good, bad = ["非常好用", "质量很好", "很满意"], ["太差了", "质量不好", "很失望"]
        for number in range(200):
            rating, opinions = chance.choice([(5, good), (1, bad)])
            text = "，".join(f"这个{thing}{chance.choice(opinions)}" for thing in chance.sample(things, 2))
            yield {"text": f"{text}，第{number}次购买。", "rating": rating, "category": category}

    small = SMALL | {"min_reviews": 100}
    models = {
        "default": (map(renamed, rows), {"separator": "|", "keep_text": True, "progress": False}),
        "unrated": ([row | {"date": ""} for row in few], small | {"labels": False}),
        "single": (few, small | {"max_depth": 0}),
        "dse": (few, small | {"method": "dse"}),
        "hierarchical": (few, small | {"method": "hierarchical"}),
        "wide": (map(placed, range(3000), chance.sample(rows, 3000)), SMALL | {"min_reviews": 1}),
        "updated": (
            [row for row in few if "Home" not in row["category"]],
            {"start_from": connote.load(store=path), "min_reviews": 100, "epochs": 1, "progress": False},
        ),
        "chinese": (
            [*chinese("电脑", ["屏幕", "键盘", "电池"]), *chinese("酒店", ["房间", "早餐", "服务"])],
            small | {"examples": True},
        ),
    }
    with Store(path) as store:
        for name, (reviews, options) in models.items():
            store.publish(name, connote.train(list(reviews), threads=1, **options).tables, promote=True)
