"""The page, in a real browser."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

pytestmark = pytest.mark.usefixtures("keyword_model", "fitting_references")


# For this module alone: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser(missing):
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None) or missing("needs Chromium on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser


@pytest.fixture
def open_report(browser, citelsp):
    """Whatever a test does, the page must load nothing else and raise no error."""
    contexts, requests, errors = [], [], []

    def open_page(*flags, **options):
        citelsp("check", "--format", "html", "--output", "report.html", *flags)
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(Path("report.html").absolute().as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert (set(requests), errors) == ({"report.html"}, [])


def marked(page):
    """The word before each visible mark."""
    script = "marks => marks.map(mark => mark.previousSibling.textContent.split(' ').pop())"
    return page.locator("mark:visible").evaluate_all(script)


def test_the_slider_and_the_presets_change_what_is_marked(open_report, paper):
    page = open_report()
    assert marked(page) == ["lichen", "moss", "way"]
    assert page.locator("#count").inner_text() == "2 findings, 1 unfinished citation"
    assert page.get_by_role("button", pressed=True).inner_text() == "medium"
    assert "Ivy climbs by means of small roots [ivy]." in page.locator("main").inner_text()
    assert "Green 1999, Measuring the Age of Moss" in page.locator(".card").first.inner_text()

    page.get_by_label("Sensitivity", exact=True).fill("100")
    assert marked(page) == ["lichen", "moss", "fern", "way"]
    assert page.locator("nav b").all_inner_texts() == ["1", "3"]
    page.get_by_role("button", name="low").click()
    assert marked(page) == ["moss", "way"]
    page.get_by_label("Sensitivity", exact=True).press("Home")
    assert marked(page) == ["way"]
    assert page.locator("#count").inner_text() == "0 findings, 1 unfinished citation"


def test_stepping_through_findings_and_hiding_the_rest(open_report, paper):
    page = open_report("--sensitivity", "low")
    lines = []
    for button in ("Next", "Next", "Next", "Previous"):
        page.get_by_role("button", name=button).click()
        lines.append(page.locator(".card.current small").inner_text())
    assert lines == ["line 3", "line 6", "line 3", "line 6"]
    page.get_by_label("Findings only").check()
    assert page.locator("h3:visible").all_inner_texts() == ["Methods"]


def test_it_reads_without_scripts_and_on_a_phone(open_report, paper):
    page = open_report(java_script_enabled=False, viewport={"width": 360, "height": 700})
    assert page.locator("mark:visible").count() == 3
    assert not page.locator("#controls").is_visible()
    card = page.locator(".card").first.bounding_box()
    assert card["width"] > 250 and card["x"] + card["width"] <= 360


def test_a_reader_sees_what_was_typed_and_no_comment(open_report, write):
    write(
        "a.tex",
        "\\citet{vine} found $\\sum_i x_i$ in 1 of the moss of Figure~\\ref{map}, "
        "where $\\int a % secret\n b$ holds.\n\n"
        "\\begin{tabular}{l} Soil \\cite{TODO} \\end{tabular}\n",
    )
    page = open_report()
    assert " ".join(page.locator(".sentence").first.inner_text().split()) == (
        "[vine] found $\\sum_i x_i$ in 1 of the moss of Figure \\ref{map}, where […] holds."
    )
    assert "secret" not in page.content()
    assert page.locator("#count").inner_text() == "0 findings, 1 unfinished citation"


def test_markup_in_a_manuscript_stays_text(open_report, write, tmp_path):
    markup = "</script><script>document.title=1</script><img src=x onerror=alert(1)> é"
    write(
        "a'&amp;.tex",
        f"\\section{{{markup}}}\nWe saw that the moss is {markup} on all of the walls.\\bibliography{{b}}",
    )
    write("b.bib", "@article{k, title={<img src=y>}}")
    page = open_report()
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert markup in page.locator("h3").inner_text() and markup in page.locator(".sentence").inner_text()
    assert "a'&amp;.tex" in page.title()
    assert str(tmp_path) not in page.content()
