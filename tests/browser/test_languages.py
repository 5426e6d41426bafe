"""The app in the reader's language: which one, what is downloaded, and whether it fits."""

import io
import json
from contextlib import suppress

import pytest
from PIL import Image
from playwright.sync_api import Error, expect

from browser.host import Host
from browser.page_actions import PHONE, next_match, scanner_status, wait_until
from browser.photos import photograph, write_clip
from browser.reader_actions import card
from bundle.app import catalogue
from paragraph_py import index
from paragraph_py.cli.main import main
from paragraph_py.hosting.assets import asset
from paragraph_py.recognition.reasons import TOO_DARK

STRINGS = catalogue()
NARROW = PHONE | {"viewport": {"width": 320, "height": 568}}
EMBEDDING_PAGE = """<!doctype html><html lang="he" dir="rtl">
<script type="module" src="{site}paragraph.js"></script>
<paragraph-scanner manual {lang} style="height: 400px"></paragraph-scanner>"""
FAKE_SPEECH = """
window.spoken = [];
speechSynthesis.getVoices = () => [];
speechSynthesis.speak = (utterance) => spoken.push(utterance.lang);"""
# Text that spills out of its control, or is cut off by it, and anything that leaves the screen.
LIST_OVERFLOWS = """() => {
  const roots = [document, document.querySelector("paragraph-scanner")?.shadowRoot];
  const controls = "a, button, h1, h2, input, label, select";
  // The row of hotspots scrolls, and a document's words may be cut short.
  const exempt = ".chips, .unseen, :is(h1, h2)[dir=auto]";
  const overflows = roots
    .flatMap((root) => [...(root?.querySelectorAll(controls) ?? [])])
    .filter((each) => each.checkVisibility() && !each.closest(exempt))
    .filter((each) => {
      const { left, right } = each.getBoundingClientRect();
      // A label of one pixel is for screen readers.
      const isCut = (part) => part.clientWidth > 1 && part.scrollWidth > part.clientWidth + 1;
      const labels = each.matches("input, select") ? [] : [each, ...each.querySelectorAll("span")];
      return left < -1 || right > 321 || labels.some(isCut);
    });
  const isWide = document.documentElement.scrollWidth > 320;
  return [...overflows.map((each) => each.outerHTML), ...(isWide ? [location.href] : [])];
}"""


def translation(key, tag):
    return STRINGS[key][tag]


def translated_button(scope, key, tag):
    return scope.get_by_role("button", name=translation(key, tag), exact=True)


def languages_downloaded(host):
    return {name.rpartition("/")[2] for name, _ in host.sent if "/strings/" in name}


def assert_fits(element):
    expect(element).to_be_visible()
    # A style sheet may still be on its way. If the wait fails, the assertion names what is wrong.
    with suppress(Error):
        wait_until(element.page, f"!({LIST_OVERFLOWS})().length")
    assert element.page.evaluate(LIST_OVERFLOWS) == []


@pytest.mark.parametrize("tag", ["de", "ar"])
def test_every_screen_fits_a_narrow_phone(open_page, host, clip, sample_page, tag):
    write_clip(clip, [photograph(sample_page(2))])
    page = open_page(**NARROW, locale=tag)
    page.add_init_script(FAKE_SPEECH)

    def button_for(key, scope=page):
        return translated_button(scope, key, tag)

    page.goto(host.url)
    assert_fits(page.get_by_text(translation("home.ready", tag), exact=True))
    button_for("common.scan").click()
    assert_fits(button_for("originals.open"))
    is_mirrored = page.locator("#viewer .leave").bounding_box()["x"] > 160
    assert is_mirrored == (tag == "ar")
    button_for("scanner.settings").click()
    assert_fits(page.get_by_label(translation("scanner.debugView", tag)))
    button_for("scanner.settings").click()
    for key in ("reader.readText", "reader.draw", "scans.open", "reader.yourMarks"):
        button_for(key).click()
        assert_fits(card(page))
        button_for("common.done", card(page)).click()
    button_for("reader.readText").click()
    button_for("playing.handsFree", card(page)).click()
    assert_fits(button_for("playing.stop"))
    button_for("playing.stop").click()
    button_for("reader.findWord").click()
    page.keyboard.type("single hand")
    expect(button_for("reader.select")).to_be_enabled()
    assert_fits(card(page))
    button_for("reader.select").click()
    assert_fits(button_for("reader.highlight"))
    button_for("reader.note", card(page)).click()
    page.get_by_label(translation("marks.yourNote", tag), exact=True).fill("Worth a look")
    assert_fits(card(page))
    button_for("common.done", card(page)).click()
    expect(page.get_by_role("button", name="Worth a look")).to_be_visible()
    button_for("originals.open").click()
    assert_fits(page.locator('canvas.original[aria-busy="false"]'))

    page.goto(f"{host.url}notes.html")
    assert_fits(page.get_by_text("Worth a look"))
    expect(page).to_have_title(f"{translation('marks.title', tag)} · pARagraph")
    button_for("marks.savePdfOrSvg").click()
    assert_fits(button_for("export.svg"))
    page.goto(f"{host.url}library.html")
    assert_fits(button_for("library.addFile"))
    page.goto(f"{host.url}#desk")
    assert_fits(button_for("reader.findWord"))
    page.goto(f"{host.url}pen.html")
    assert_fits(page.locator("#write"))
    button_for("pen.calibrate").click()
    assert_fits(page.locator("#calibration"))
    page.add_init_script("window.cameraError = 'NotAllowedError'")
    page.goto(f"{host.url}#camera")
    assert_fits(page.get_by_role("heading", name=translation("problem.camera-denied.title", tag)))
    assert languages_downloaded(host) == {f"{tag}.js"}


def test_a_publishers_languages_can_be_chosen_and_work_offline(open_page, tmp_path):
    pack, folder, file = tmp_path / "guide.pack", tmp_path / "site", tmp_path / "strings.json"
    index(asset("sample/booklet.pdf"), language="pt-BR").save(pack)
    own = {"common.scan": "<b>Sganio</b>", "offline.noConnection": "<i>Dim</i>"}
    file.write_text(json.dumps({"cy": own}))
    options = ["--language", "cy", "--strings", str(file)]
    assert main(["site", str(pack), "-o", str(folder), *options]) == 0
    version = json.loads((folder / "site.json").read_bytes())["version"]
    page = open_page(**PHONE, locale="sv-SE")
    page.add_init_script(FAKE_SPEECH)
    picker, scan = page.locator(".language-picker"), page.locator("#scan")

    with Host(folder) as host:
        page.goto(host.url)
        expect(scan).to_have_text("<b>Sganio</b>")
        expect(page.get_by_text("Ready", exact=True)).to_be_visible()

        # Before it is saved, a site shows its offline page in place of one that does not come.
        wait_until(
            page, "navigator.serviceWorker.controller && (await caches.match('apology'))?.ok"
        )
        page.context.route("**/notes.html", lambda route: route.abort())
        page.goto(f"{host.url}notes.html")
        expect(page.get_by_role("heading")).to_have_text("<i>Dim</i>")

        # No other language shows while the reader's own is on its way.
        page.goto(host.url)
        host.held.add(f"code/{version}/strings/ja.js")
        picker.select_option(label="日本語")
        expect(page.locator("html")).to_have_attribute("lang", "ja")
        expect(scan).to_be_visible()
        expect(scan.locator("span")).to_be_hidden()
        host.released.set()
        expect(scan).to_have_text(translation("common.scan", "ja"))
        assert languages_downloaded(host) == {"cy.js", "ja.js"}
        translated_button(page, "offline.save", "ja").click()
        expect(page.locator("#offline strong")).to_have_text(translation("offline.available", "ja"))

    picker.select_option(label="Français")
    expect(page.locator("#offline strong")).to_have_text(translation("offline.available", "fr"))
    expect(picker).to_have_value("fr")
    scan.click()
    translated_button(page, "reader.readText", "fr").click()
    translated_button(page, "reader.speak", "fr").click()
    assert wait_until(page, "spoken[0]") == "pt-BR"
    translated_button(card(page), "common.done", "fr").click()
    translated_button(page, "reader.findWord", "fr").click()
    page.keyboard.type("the")
    translated_button(page, "reader.select", "fr").click()
    translated_button(page, "reader.lookUp", "fr").click()
    expect(card(page).locator(".host")).to_have_text(
        ["fr.wiktionary.org", "pt.wikipedia.org", "duckduckgo.com"]
    )


def test_an_embedded_scanner_loads_its_own_language_and_retries_on_failure(
    open_page, host, manifest, tmp_path
):
    page, script = open_page(locale="es-MX"), f"code/{manifest['version']}/strings/es.js"
    dark = io.BytesIO()
    Image.new("L", (320, 240)).save(dark, "PNG")
    with Host(tmp_path) as other:
        for name, lang in {"own.html": "", "asked.html": 'lang="zh-CN"'}.items():
            other.overrides[name] = EMBEDDING_PAGE.format(site=host.url, lang=lang).encode()
        page.goto(f"{other.url}asked.html")
        expect(translated_button(page, "common.choosePhoto", "zh")).to_be_visible()
        expect(page.locator(".scanner")).to_have_css("direction", "ltr")

        host.overrides[script] = None
        page.goto(f"{other.url}own.html")
        page.evaluate("document.querySelector('paragraph-scanner').start()")
        expect(page.get_by_role("heading")).to_have_text("The download failed")
        del host.overrides[script]
        translated_button(page, "common.retry", "en").click()
        assert next_match(page)["page"] == 4
        expect(scanner_status(page).locator(".label")).to_have_text("Página 3")

        photo = {"name": "dark.png", "mimeType": "image/png", "buffer": dark.getvalue()}
        page.locator("input[accept='image/*']").set_input_files(photo)
        expect(scanner_status(page)).to_have_text(translation("hint.tooDark", "es"))
        last = page.evaluate("results.at(-1)")
        assert (last["reason"], last["hint"]) == (TOO_DARK, translation("hint.tooDark", "es"))
