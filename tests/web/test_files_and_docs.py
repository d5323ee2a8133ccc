"""What the page leads to: downloaded files in a spreadsheet, and the API's documentation."""

import csv
import shutil
import subprocess

import openpyxl
import pytest
from playwright.sync_api import expect

from benchmarks.serving.harness import serving
from tests.web.conftest import download, visit
from tests.web.servers import FORMULA


def test_the_download_is_the_servers_file_and_has_more_than_the_page(page, server, api):
    query = {"domain": "Tech", "model": "hierarchical"}
    visit(page, "domain?domain=Tech&model=hierarchical")
    expect(page.locator(".extent")).to_contain_text("The top 200 terms")
    content = download(page).path().read_bytes()
    assert content == server.client.get("/v1/terms.csv", params=query).content
    assert len(content.splitlines()) - 1 == len(api("terms", **query, k=10_000, evidence=0)["results"]) > 200


@pytest.mark.drill
def test_libreoffice_shows_each_download_as_it_is_written(page, tmp_path):
    if not (office := shutil.which("soffice")):
        pytest.skip("LibreOffice is not installed")
    views = ["domain?domain=Novels", "domain?domain=Novels&kind=deviation", "word?word=lightweight"]
    files = []
    for view in [*views, "domain?domain=电脑&kind=deviation&model=chinese"]:
        visit(page, view)
        file = download(page)
        file.save_as(tmp_path / file.suggested_filename)
        files.append(tmp_path / file.suggested_filename)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    # Comma, double quote, UTF-8, from row 1: what the import dialog offers. Formulas are left on.
    convert = ["--headless", "--infilter=CSV:44,34,76,1", "--convert-to", "xlsx", "--outdir", tmp_path]
    subprocess.run([office, profile, *convert, *files], check=True, capture_output=True, timeout=300)

    texts = set()
    for file in files:
        with file.open(encoding="utf-8-sig", newline="") as lines:
            written = list(csv.reader(lines))
        assert len(written) > 2
        for row, cells in zip(written, openpyxl.load_workbook(file.with_suffix(".xlsx")).active, strict=True):
            for text, cell in zip(row, cells, strict=True):
                assert cell.data_type != "f"
                if isinstance(cell.value, int | float):
                    assert cell.value == float(text)
                else:
                    assert (cell.value or "") == text
                    texts.add(text)
    assert {f"'{FORMULA} > Novels", "电脑"} <= texts


def execute(page, operation):
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    status = operation.locator(".live-responses-table tbody .response-col_status")
    expect(status, operation.get_attribute("id")).to_have_text("200")
    operation.locator(".opblock-summary-control").click()


@pytest.mark.drill
def test_every_route_in_the_documentation_runs_as_it_is_given(page, server):
    page.goto("./")
    page.get_by_role("link", name="API").click()
    count = sum(map(len, server.client.get("/openapi.json").json()["paths"].values()))
    expect(page.locator(".opblock")).to_have_count(count)
    for operation in page.locator(".opblock").all():
        execute(page, operation)


@pytest.mark.drill
def test_the_documentation_runs_once_it_has_the_key(page, reach, store):
    with serving(store, api_key="sesame", model="chinese") as server:
        page.goto(f"{reach(server.url)}docs")
        page.get_by_role("button", name="Authorize", exact=True).click()
        page.locator(".auth-container input").fill("sesame")
        with page.expect_event("load"):
            page.keyboard.press("Enter")
        execute(page, page.locator("#operations-queries-terms"))
