import re
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.serving.harness import serving
from tests.web.servers import behind_nginx, fill

_QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
_OFFLINE = ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_QUIET + _OFFLINE)


@pytest.fixture(scope="package")
def store(browser, sample_file, tmp_path_factory):
    path = tmp_path_factory.mktemp("explorer") / "store.db"
    fill(path, sample_file)
    return path


@pytest.fixture(scope="package")
def server(store):
    with serving(store, pinned_models=12) as started:
        yield started


@pytest.fixture(scope="package")
def api(server):
    """A query's reply, to hold the page against."""
    return lambda route, **query: server.client.get(f"/v1/{route}", params=query).raise_for_status().json()


@pytest.fixture(params=["direct", pytest.param("nginx", marks=pytest.mark.drill)])
def reach(request, tmp_path_factory):
    """Gives the address at which the browser finds a server: its own, or a prefix of a proxy's."""
    with ExitStack() as proxies:
        if request.param == "direct":
            yield lambda url: f"{url}/"
        else:
            yield lambda url: proxies.enter_context(behind_nginx(url, tmp_path_factory.mktemp("nginx")))


@pytest.fixture
def page(browser, server, reach):
    """A tab that fails its test on a script error, a dialog, injected markup or a request elsewhere."""
    context = browser.new_context(base_url=reach(server.url), viewport={"width": 1280, "height": 900})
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


def visit(page, view):
    """Open a view, and wait until it has replaced the last one."""
    page.evaluate("() => document.querySelector('main')?.replaceChildren()")
    page.goto(f"#/{view}")
    settle(page)


def expect_share(element, share):
    """Its first percentage is the share, rounded."""
    assert abs(float(re.search(r"([\d.]+)%", element.text_content())[1]) - 100 * share) <= 0.501


def download(page, within=None):
    with page.expect_download() as started:
        (within or page).get_by_role("button", name="Download CSV").click()
    return started.value
