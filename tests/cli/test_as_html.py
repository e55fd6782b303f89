"""The page, in a real browser."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from selenium import webdriver

from citelsp.prose.paragraph import lone_sentence
from citelsp.prose.sentence import Span
from citelsp.review.diagnostic import Diagnostic
from citelsp.review.rules import RULES
from tests.project.layouts import document
from tests.review.shouting_rule import RULE as SHOUTING

pytestmark = pytest.mark.usefixtures("keyword_model", "fitting_references")

LONG_TITLE = "Measuring the Age of Moss on the Rocks, Walls and Roofs of Three Alpine Villages over Forty Years"
WALLS = r"Is \texorpdfstring{$\para \NC$}{paraNC} in $P$?"
IN_VIEW = """element => {
    const {left, top, right, bottom} = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every(y => element.contains(document.elementFromPoint((left + right) / 2, y)));
}"""


@pytest.fixture
def thesis(write):
    """Three chapters of several screens, whose headings are in the main file. Each has findings of 30, 60 and 90%."""
    filler = f"We then wrote down {'all that we had seen on the way, and ' * 8}went home. " * 4
    for name, heading in {"rocks": r"On $\alpha$-decay in $\mathcal{H}$", "walls": WALLS, "roofs": ""}.items():
        sentences = (f"By day the {name} are covered with {plant}. {filler}" for plant in ("fern", "lichen", "moss"))
        end = "We see that this holds by \\autoref{thm:growth} for " + "a" * 60
        write(f"{name}.tex", "\n\n".join([heading and f"\\section{{{heading}}}", *sentences, end]))
    chapters = "".join(f"\\chapter{{{name.title()}}}\\input{{{name}}}\n" for name in ("rocks", "walls", "roofs"))
    write("main.tex", document(f"{chapters}\\section{{Notes}}\n{filler}\\bibliography{{refs}}"))
    write(
        "refs.bib", f"@book{{moss, title={{{LONG_TITLE}}}, author={{Green, Bo}}, year=1999, doi={{10.1000/moss(1)}}}}"
    )


@pytest.fixture
def webkit(tool):
    """WebKitGTK, on a display of its own."""
    with subprocess.Popen([tool("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as display:
        try:
            variables = {"DISPLAY": f":{display.stdout.readline().strip()}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            service = webdriver.WebKitGTKService(tool("WebKitWebDriver"), env=os.environ | variables)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            display.terminate()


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


def press(page, name):
    page.get_by_role("button", name=name).click()
    return page.locator("#position").inner_text()


def in_view(page, selector):
    """All of it, and not under the controls."""
    return page.locator(selector).first.evaluate(IN_VIEW)


def test_the_slider_and_the_presets_change_what_is_marked(open_report, paper):
    page = open_report()
    count, slider = page.locator("#count"), page.get_by_label("Sensitivity", exact=True)
    assert marked(page) == ["lichen", "moss", "way"]
    assert count.inner_text() == "2 findings, 1 unfinished citation in 2 files (3 sentences checked)."
    assert page.get_by_role("button", pressed=True).inner_text() == "medium"
    assert "Ivy climbs by means of small roots [ivy]." in page.locator("main").inner_text()
    assert "Green 1999, Measuring the Age of Moss" in page.locator(".card").first.inner_text()

    slider.fill("100")
    assert marked(page) == ["lichen", "moss", "fern", "way"]
    assert page.locator("nav b").all_inner_texts() == ["1", "3"]
    press(page, "low: fewest")
    assert marked(page) == ["moss", "way"]
    slider.press("Home")
    assert marked(page) == ["way"]
    assert count.inner_text() == "Showing none of 2 findings, 1 unfinished citation."


def test_one_label_has_one_count_which_is_that_of_check(open_report, paper, keyword_model):
    keyword_model.thresholds = (("low", 0.8), ("medium", 0.5), ("high", 0.404))
    keyword_model.confidences = (("moss", 0.4045), ("lichen", 0.403), ("fern", 0.396))
    page = open_report()
    press(page, "high")
    assert (page.locator("#level").inner_text(), marked(page)) == ("from 40% likely", ["moss", "way"])
    page.locator("#sensitivity").press("ArrowRight")
    assert page.locator(".citation-needed b:visible").all_inner_texts() == ["39% likely", "40% likely", "39% likely"]
    page.locator("#sensitivity").press("ArrowLeft")
    assert (page.locator("#level").inner_text(), marked(page)) == ("from 40% likely", ["moss", "way"])


def test_it_says_what_it_holds_back(open_report, paper, citelsp):
    page = open_report("--top", "1")
    assert "Showing the surest 1 of 2." in page.locator("#count").inner_text()
    press(page, "high")
    press(page, "as sent")
    assert marked(page) == ["moss", "way"]
    citelsp("check", "--accept")
    page = open_report()
    assert re.fullmatch(r"No open findings .* Not shown: 3 accepted\.", page.locator("#count").inner_text())
    press(page, "high")
    assert page.locator("#count").inner_text() == "1 finding. Not shown: 3 accepted."


@pytest.mark.parametrize("width", [320, 900, 1400])
def test_next_shows_the_finding_and_its_card_and_stays_in_reach(open_report, thesis, width):
    page = open_report(viewport={"width": width, "height": 640})
    for number in range(1, 7):
        assert press(page, "Next") == f"{number} of 6"
        assert all(in_view(page, selector) for selector in ("mark.current", ".card.current", "#next"))
    assert (press(page, "Next"), press(page, "Previous")) == ("1 of 6", "6 of 6")
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize("width", [390, 1400])
def test_a_chapter_is_chosen_by_its_title_and_next_goes_on_from_there(open_report, thesis, width):
    page = open_report(viewport={"width": width, "height": 640})
    press(page, "Next")
    if width == 390:
        page.get_by_text("Chapters").click()
    page.locator("nav").get_by_text("Walls").click()
    assert in_view(page, "h2:text('Walls')")
    assert press(page, "Next") == "3 of 6"
    page.locator("h2:text('Roofs')").evaluate("heading => heading.scrollIntoView()")
    assert press(page, "Next") == "5 of 6"


def test_headings_are_as_in_the_paper(open_report, thesis):
    page = open_report()
    headings = page.locator("h2, h3, h4").evaluate_all("all => all.map(one => `${one.tagName} ${one.innerText}`)")
    assert headings == ["H2 Rocks", "H3 On α-decay in H", "H2 Walls", "H3 Is paraNC in P?", "H2 Roofs", "H3 Notes"]
    assert "by Theorem ‹growth›" in page.locator("main").inner_text()


def test_the_keyboard_reaches_everything_and_moves_nothing(open_report, thesis):
    page = open_report()
    page.locator("#next").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    assert re.match(r"2 of 6\. .*covered with moss.*90% likely", page.locator("#announcement").text_content(), re.S)
    before = page.evaluate("scrollY")
    page.keyboard.press("Shift+Tab")
    assert page.evaluate("scrollY") == before > 0
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    link = page.locator(".card.current a:focus")
    assert link.inner_text() == f"Green 1999, {LONG_TITLE}"
    assert link.get_attribute("href") == "https://doi.org/10.1000/moss%281%29"
    page.keyboard.press("Tab")
    assert page.locator("mark.current:focus").count() == 1 and page.locator("#position").inner_text() == "3 of 6"


@pytest.mark.parametrize("width", [390, 1400])
def test_the_finding_stays_in_view_as_the_controls_change_and_after_a_reload(open_report, thesis, width):
    page = open_report(viewport={"width": width, "height": 640})
    for _ in range(4):
        press(page, "Next")
    card = "#" + page.locator(".card.current").get_attribute("id")
    for control in ("#brief", "#presets :text('high')", "#brief", "#sorted", "#sorted", "#presets :text('low')"):
        page.locator(control).dispatch_event("click")
        assert in_view(page, card), control
    page.locator("#brief").dispatch_event("click")
    page.reload()
    assert page.locator("#brief").is_checked() and page.locator("#position").inner_text() == "2 of 3"
    assert page.locator("[aria-pressed=true]").text_content() == "low: fewest"


def test_sorting_by_confidence_and_a_link_to_what_is_hidden(open_report, thesis):
    page = open_report()
    page.get_by_label("Findings only").check()
    assert page.locator("h3:visible").count() == 2
    page.get_by_label("Surest first").check()
    assert marked(page) == ["moss"] * 3 + ["lichen"] * 3
    assert press(page, "Next") == "1 of 6"
    page.get_by_role("link", name="Notes").click()
    assert in_view(page, "h3:text('Notes')") and marked(page) == ["lichen", "moss"] * 3


def test_each_place_in_a_sentence_has_its_own_mark_and_reference(open_report, paper, write):
    write("methods.tex", "We scraped off both the lichen and the moss by hand.")
    page = open_report("methods.tex")
    assert marked(page) == ["lichen", "moss"]
    assert page.locator(".card .place q").all_inner_texts() == ["lichen", "moss"]
    assert page.locator(".card li").count() == 2


def test_a_card_without_candidates_says_why(open_report, write, monkeypatch):
    write("a.md", "The wall is covered with moss.\n\nWe then wrote down what we saw.")
    assert "no bibliography" in open_report().locator(".reason").first.inner_text()
    write("refs.bib", "@article{ice, title={On Ice}}")
    monkeypatch.setattr("citelsp.review.suggestions.Suggestion.fits", property(lambda _: False, lambda *_: None))
    fits_not, unranked = open_report().locator(".reason").all_text_contents()
    assert "Nothing in the bibliography fits" in fits_not and "No references were ranked" in unranked


def test_rules_that_the_page_has_not_heard_of_show_in_the_prose_and_in_a_bibliography(open_report, write, monkeypatch):
    def check_entries(draft):
        yield Diagnostic(faulty, draft.path.with_name("b.bib"), Span(10, 13), "It has no year.", lone_sentence("ice"))

    faulty = replace(SHOUTING, code="faulty", title="Faulty entry", check=check_entries, fixes=lambda *_: ())
    monkeypatch.setattr("citelsp.review.check.RULES", [*RULES, SHOUTING, faulty])
    write("a.tex", "The wall is VERY old and grey.\\bibliography{b}")
    write("b.bib", "\n@article{ice, title={On Ice}}")
    page = open_report()
    assert marked(page) == ["VERY", "ice"]
    shouted, entry = page.locator(".card:visible").all_inner_texts()
    assert shouted.splitlines() == ["Shouting", "VERY is shouted.", "Fix: Lower the voice", "a.tex, line 1"]
    assert "It has no year." in entry and "b.bib, line 2" in entry
    assert page.locator("nav a").inner_text().split() == ["In", "b.bib", "1"]


def test_it_reads_without_scripts_on_a_phone(open_report, paper):
    page = open_report(java_script_enabled=False, viewport={"width": 360, "height": 700})
    assert page.locator("mark:visible").count() == 3
    assert page.locator("nav a:visible").count() == 2 and not page.locator("button:visible").count()
    card = page.locator(".card").first.bounding_box()
    assert card["width"] > 250 and card["x"] + card["width"] <= 360


def test_the_same_walk_in_webkit_at_the_width_of_a_phone(citelsp, thesis, write, webkit):
    citelsp("check", "--format", "html", "--output", "report.html")
    # Its window cannot be made so narrow.
    webkit.get(write("phone.html", '<iframe src="report.html" width="390" height="560"></iframe>').as_uri())
    webkit.switch_to.frame(0)

    def find(selector):
        return webkit.find_element("css selector", selector)

    def tap(*selectors):
        for selector in selectors:
            find(selector).click()
        return find("#position").text

    def sees(*selectors):
        return all(webkit.execute_script(f"return ({IN_VIEW})(arguments[0])", find(one)) for one in selectors)

    for number in range(1, 7):
        assert tap("#next") == f"{number} of 6" and sees("mark.current", ".card.current", "#next")
    assert tap("#chapters summary", "nav a:nth-child(3)", "#next") == "3 of 6"
    for control in ("#brief", "#presets :last-child", "#sorted"):
        tap("#options summary", control, "#options summary")
        assert sees(".card.current"), control
    assert find("#position").text == "5 of 9"
    assert webkit.execute_script("return document.documentElement.scrollWidth") <= 390


def test_a_reader_sees_what_was_typed_and_no_comment(open_report, write):
    write(
        "a.tex",
        "\\citet{vine} found $\\sum_i x_i$ in 1 of the moss of Figure~\\ref{map}, "
        "where $\\int a % secret\n b$ holds.\n\n"
        "\\begin{tabular}{l} Soil \\cite{TODO} \\end{tabular}\n",
    )
    page = open_report()
    assert " ".join(page.locator(".sentence").first.inner_text().split()) == (
        "[vine] found $\\sum_i x_i$ in 1 of the moss of Figure ‹map›, where […] holds."
    )
    assert "secret" not in page.content()
    assert page.locator("#count").inner_text().startswith("1 unfinished citation in")


def test_markup_in_a_manuscript_stays_text(open_report, write, tmp_path):
    markup = "</script><script>document.title=1</script><img src=x onerror=alert(1)> é"
    write(
        "a'&amp;.tex",
        f"\\section{{{markup}}}\nWe saw that the moss is {markup} on all of the walls.\\bibliography{{b}}",
    )
    write("b.bib", "@article{k, title={<img src=y>}}")
    page = open_report()
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert markup in page.locator("h2").inner_text() and markup in page.locator(".sentence").inner_text()
    assert "a'&amp;.tex" in page.title()
    assert str(tmp_path) not in page.content()
