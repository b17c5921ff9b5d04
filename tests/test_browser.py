"""The built site in Chromium, served under a sub-path."""

import json
import re
import shlex
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlencode, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import EMBER, ROOT, lacking
from playwright.sync_api import expect, sync_playwright

from dicemath._publishing import sources

pytestmark = pytest.mark.site
PAGES = ["index", *sources.page_numbers(), "search"]
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 900}
PAPER = {"width": 690, "height": 980}  # A4 within its margins, in CSS pixels
expect.set_options(timeout=120_000)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def browser():
    if not (
        path := next(
            filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
        )
    ):
        lacking("the browser tests need chromium on the PATH; on Debian, apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def base(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parents[1])) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/dice/book/"
        server.shutdown()


@pytest.fixture
def page(browser, base, site):
    """A page that fails its test on any console error, failed request or request to elsewhere."""
    context, faults = browser.new_context(viewport=PHONE), []
    inside = (base, site.as_uri(), "data:", "blob:")
    context.on("request", lambda r: r.url.startswith(inside) or faults.append(f"outside: {r.url}"))
    context.on("response", lambda r: r.status < 400 or faults.append(f"{r.status}: {r.url}"))
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    context.close()
    assert not faults


def serious(page):
    options = {"resultTypes": ["violations"], "preload": False}  # Preloading misplaces @import.
    found = Axe().run(page, options=options).response["violations"]
    return [
        (v["id"], v["nodes"][0]["html"][:200])
        for v in found
        if v["impact"] in ("serious", "critical")
    ]


def too_wide(page, selector):
    script = (
        "all => all.filter(e => e.getBoundingClientRect().right > innerWidth + 1).map(e => "
        "e.closest('[id]').id)"
    )
    return page.eval_on_selector_all(selector, script)


@pytest.mark.parametrize("name", PAGES)
def test_every_page(page, base, site, name):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(f"{base}{name}.html")
    page.evaluate("window.MathJax?.startup?.promise")
    assert (
        page.locator(".math").count()
        == page.locator(".math mjx-container:not(:has(mjx-merror))").count()
    )
    assert not re.search(
        r"\$|\*\*|&#|\{\{|\.ipynb\)",
        " ".join(page.locator("article p, article li").all_inner_texts()),
    )
    assert name == "calculator" or not any("runtime/" in url for url in requests)

    for address in page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"):
        if address.startswith(base.removesuffix("dice/book/")):
            target, anchor = (
                site / urlsplit(address).path.removeprefix("/dice/book/"),
                urlsplit(address).fragment,
            )
            assert target.is_file(), address
            assert (
                not anchor or "form=" in anchor or f'id="{unquote(anchor)}"' in target.read_text()
            ), address

    for scheme, viewport in (("light", PHONE), ("dark", DESKTOP)):
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=scheme)
        page.reload()
        page.evaluate("window.MathJax?.startup?.promise")
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        page.eval_on_selector_all(
            "article details:not(.exhibit details)", "all => all.forEach(d => d.open = true)"
        )
        page.wait_for_timeout(400)  # for the theme's own labels, and its fades
        assert not serious(page)

    page.eval_on_selector_all("article details", "all => all.forEach(d => d.open = true)")
    page.set_viewport_size(PHONE)
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth", timeout=5000)
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    page.wait_for_timeout(300)
    assert not too_wide(page, "article table, article img")


@pytest.mark.parametrize("served", [True, False])
def test_search_and_mathematics(page, base, site, served):
    root = base if served else site.as_uri() + "/"
    page.goto(f"{root}search.html?q=Empower")
    expect(page.locator("#search-results a[href*='oathsworn-in-play']").first).to_be_visible()
    page.goto(f"{root}formulas.html")
    expect(page.locator("mjx-container").first).to_be_visible()


def test_the_themes_buttons_work_on_a_phone(page, base):
    page.goto(f"{base}redraws.html")
    for button, opens in ((".primary-toggle", "Calculator"), (".secondary-toggle", "The model")):
        page.locator(f"{button}:visible").click()
        expect(page.locator("dialog[open]").get_by_role("link", name=opens)).to_be_visible(
            timeout=5000
        )
        page.keyboard.press("Escape")
    page.locator(".search-button__button:visible").first.click()
    expect(page.locator("dialog[open] input[type=search]")).to_be_visible(timeout=5000)
    page.keyboard.press("Escape")
    page.locator(".theme-switch-button:visible").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark", timeout=5000)


def test_a_link_opens_a_folded_table_and_the_chart_prints_on_one_page(page, base):
    page.goto(f"{base}lookup.html#lookup-1-red")
    expect(page.locator("#lookup-1-red table")).to_be_visible()
    page.goto(f"{base}how-many-dice.html")
    page.evaluate("() => { window.print = () => {}; }")
    page.locator("#box-chart").get_by_role("button", name="Print").click()
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 1


def test_without_a_server_the_first_answer_stands(page, site):
    page.goto(f"{site.as_uri()}/calculator.html")
    expect(page.locator(".fraction").first).to_have_text("exactly 365/729")
    expect(page.locator("#status")).to_contain_text("cannot work out new answers")


@pytest.fixture
def calculator(page, base, site):
    if not (site / "runtime").exists():
        lacking("the calculator's tests need its runtime; install npm, and let the build fetch it")
    page.goto(f"{base}calculator.html")
    expect(page.locator(".fraction").first).to_have_text("exactly 365/729")
    return page


def settled(page):
    expect(page.locator("#status")).to_contain_text("Ready")
    expect(page.locator("#answers")).to_have_attribute("aria-busy", "false")


def check_cards(page, cli, count):
    """Each card's command gives the same fraction, or the same error."""
    settled(page)
    cards = page.locator("#answers .card").all()
    assert len(cards) == count and page.locator("#answers td.bar, #answers .error").count()
    for card in cards:
        run = cli(*shlex.split(card.locator(".command").text_content())[1:])
        if run.status:
            assert card.locator(".error").text_content() == run.err.rstrip("\n")
        else:
            shown = (
                card.locator(".fraction, .note").all_text_contents()
                or card.locator("td").all_text_contents()
            )
            assert shown and all(
                text + "\n" * text.startswith("exactly") in run.out for text in shown
            )


def test_the_calculator_agrees_with_the_package(calculator, cli, monkeypatch):
    page = calculator
    monkeypatch.chdir(ROOT / "notebooks")
    for label in ("White: one less", "Red: one more", "Redraw tokens: one more"):
        page.get_by_label(label).click()
    page.fill("#amount", "8")
    check_cards(page, cli, 4)
    expect(page.locator(".fraction").first).to_have_text("exactly 369467/629856")

    page.get_by_text("Just rolled").click()
    page.get_by_text("Discarded cards").click()
    for tap in (
        "rolled-white: add 0",
        "rolled-white: add 1",
        "rolled-white: add 1",
        "rolled-red: add 2",
        "discards-white: add 0",
    ):
        page.get_by_label(tap, exact=True).click()
    check_cards(page, cli, 2)
    expect(page.locator(".note").first).to_contain_text("spend a token")
    assert not serious(page)

    page.goto(
        page.url.split("#")[0] + "#form=oathsworn&aim=defence&amount=3&empower=1&bonus=-1&redraws=0"
    )
    check_cards(page, cli, 4)

    page.get_by_role("button", name="Spiral").click()
    page.get_by_label("Dice: one more").click()
    check_cards(page, cli, 4)

    page.get_by_role("button", name="Any roll").click()
    page.fill("#roll", "3 ember")
    page.fill("#at-least", "boons=1")
    check_cards(page, cli, 1)
    page.get_by_text("Your own dice", exact=True).last.click()
    page.set_input_files("#file", EMBER)
    page.fill("#cancels", "boons:banes")
    expect(page.locator(".fraction")).to_have_text("exactly 463/2916")
    check_cards(page, cli, 1)
    page.reload()
    expect(page.locator(".fraction")).to_have_text("exactly 463/2916")


def test_text_stays_text_and_a_long_job_can_be_cancelled(calculator, base):
    page, name = calculator, "<img src=x onerror=alert(1)>"
    form = {
        "form": "any",
        "roll": f'2 "{name}"',
        "at-least": "",
        "cells": f"die\t{name}\n{name}\t1\n{name}\t0",
    }
    page.goto(f"{base}calculator.html#{urlencode(form)}")
    expect(page.locator("#answers th").first).to_have_text(name)
    assert not page.locator("#answers img").count()

    slow = {"form": "oathsworn", "amount": 25, "redraws": 3} | dict.fromkeys(
        ["white", "yellow", "red", "black"], 2
    )
    page.goto(f"{base}calculator.html#{urlencode(slow)}")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".error")).to_have_text("Cancelled.")
    page.fill("#redraws", "0")
    settled(page)
    assert "exactly" in json.dumps(page.locator(".fraction").all_text_contents())
