"""The report, in a real browser."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from armcycles.analysis.writing import write_all
from tests.support.made_up import elf_row, results_of, row

MARKUP = "<img src=x onerror=\"document.title='changed'\">&amp;"
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    browser, driver = shutil.which("chromium") or shutil.which("google-chrome"), shutil.which("chromedriver")
    if not (browser and driver):
        pytest.skip("chromium and chromedriver are not both on PATH")
    folder = tmp_path_factory.mktemp("report")
    rows = [
        row("rsa-1024", cycles=900, pages=None, elf_sha256="ab" * 32, compiler="gcc 12.2"),
        row("rsa-15360", cycles=10_000, pages=None),
        row("rsa-2048", cycles=2_000, pages=None),
        elf_row(MARKUP, cycles=1_000, pages=3),
    ]
    write_all(results_of(rows, {"description": f"</title>{MARKUP}"}), folder)
    alone = tmp_path_factory.mktemp("alone") / "report.html"
    shutil.copy(folder / "report.html", alone)

    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    for argument in ["--headless", "--disable-component-update", "--disable-dev-shm-usage", *QUIET, *as_root]:
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        session.get(alone.as_uri())
        yield session


def click(page, heading):
    """Select a heading of the summary, and return the kernels in their new order."""
    page.find_element(By.XPATH, f"//section[@id='table-summary']//button[.='{heading}']").click()
    return [cell.text for cell in page.find_elements(By.CSS_SELECTOR, "#table-summary td:first-child")]


def test_a_heading_sorts_by_number_up_then_down_then_back(page):
    assert click(page, "Cycles") == ["rsa-1024", MARKUP, "rsa-2048", "rsa-15360"]
    assert click(page, "Cycles") == ["rsa-15360", "rsa-2048", MARKUP, "rsa-1024"]
    assert click(page, "Cycles") == ["rsa-1024", "rsa-15360", "rsa-2048", MARKUP]


def test_names_sort_in_natural_order_and_empty_cells_come_last(page):
    assert click(page, "Kernel")[1:] == ["rsa-1024", "rsa-2048", "rsa-15360"]
    assert click(page, "Pages")[0] == MARKUP
    assert click(page, "Pages")[0] == MARKUP


def test_the_file_alone_shows_its_figures_and_provenance_and_loads_nothing(page):
    assert page.execute_script("return [...document.images].map(image => image.naturalWidth > 1000)") == [True]
    provenance = page.find_element(By.ID, "provenance").text
    assert "ab" * 32 in provenance
    assert "gcc 12.2" in provenance
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert page.get_log("browser") == []


def test_a_users_text_stays_text(page):
    assert page.find_element(By.TAG_NAME, "h1").text == f"</title>{MARKUP}"


def test_a_narrow_window_scrolls_the_tables_and_not_the_page(page):
    page.set_window_size(500, 800)
    assert page.execute_script("return document.documentElement.scrollWidth <= window.innerWidth")
