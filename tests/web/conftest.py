import csv
import os
import random
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from connote.store import Store
from connote_trainer.pipeline import learn
from connote_trainer.reading import ReadOptions
from connote_trainer.recipe import Recipe
from connote_trainer.settings import CorpusSettings, FitSettings

MARKUP = "<img src=x onerror=alert(1)>"
FORMULA = "=Media"
_QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
_OFFLINE = ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_QUIET + _OFFLINE)


def _write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text", "rating", "category"], *rows])
    return [path]


@pytest.fixture(scope="package")
def store(sample_file, tmp_path_factory):
    """The sample with awkward names as `default`, and small models that each lack something."""
    folder, chance = tmp_path_factory.mktemp("explorer"), random.Random(0)
    _, *rows = (row[:3] for row in csv.reader(sample_file.read_text().splitlines()))
    awkward = [
        [text, rating, path.replace(" > ", "|").replace("Cameras", MARKUP).replace("Media", FORMULA)]
        for text, rating, path in rows
    ]
    spread = [
        [text, rating, f"Aisle {place % 40} > Shelf {place % 1000}"]
        for place, (text, rating, _) in enumerate(chance.sample(rows, 3000))
    ]
    small = FitSettings(dim=8, epochs=1)
    models = {
        "default": (
            _write(folder / "awkward.csv", awkward),
            Recipe(ReadOptions(separator="|"), examples=True),
        ),
        "unrated": ([sample_file], Recipe(ReadOptions(labels=False), fit=small)),
        "single": ([sample_file], Recipe(corpus=CorpusSettings(max_depth=0), fit=small)),
        "dse": ([sample_file], Recipe(fit=FitSettings("dse", dim=8, epochs=1))),
        "hierarchical": ([sample_file], Recipe(fit=FitSettings("hierarchical", dim=8, epochs=1))),
        "wide": (
            _write(folder / "wide.csv", spread),
            Recipe(corpus=CorpusSettings(min_reviews=1), fit=small),
        ),
    }
    for name, (files, recipe) in models.items():
        Store(folder / "store.db").publish(name, learn(files, recipe).tables)
    return folder / "store.db"


@contextmanager
def serving(store, **variables):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "connote", "serve", "--store", str(store), "--port", str(port)]
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen(command, env=os.environ | {"CONNOTE_PINNED_MODELS": "8"} | variables) as process:
        try:
            deadline = time.monotonic() + 120
            while not _is_up(url, wants_model=store.exists()):
                assert process.poll() is None and time.monotonic() < deadline, "the server did not start"
                time.sleep(0.1)
            yield url
        finally:
            process.terminate()


def _is_up(url, wants_model):
    try:
        return httpx.get(f"{url}/{'readyz' if wants_model else 'livez'}", trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.fixture(scope="package")
def server(store):
    with serving(store) as url:
        yield url


@pytest.fixture(scope="package")
def api(server):
    with httpx.Client(base_url=server, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def page(browser, server):
    """A tab that fails its test on a script error, a dialog, injected markup or a request elsewhere."""
    context = browser.new_context(base_url=server, viewport={"width": 1280, "height": 900})
    page, faults = context.new_page(), []

    def watch_console(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def watch_request(request):
        if "//127.0.0.1:" not in request.url or request.url.endswith("/x"):
            faults.append(request.url)

    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
    page.on("console", watch_console)
    page.on("request", watch_request)
    yield page
    images = page.locator("main img, aside img").count()
    context.close()
    assert (faults, images) == ([], 0)


def settle(page):
    expect(page.locator("main h1, main .notice").first).to_be_visible()
    expect(page.locator(".loading")).to_have_count(0)
