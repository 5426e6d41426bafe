"""`<paragraph-scanner>` in someone else's page."""

import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import assert_outlined, next_match, track_states
from browser.photos import CORNERS, FRAME

EMBEDDING_PAGE = """<!doctype html>
<style>
  video, canvas {{ width: 10px !important }}
  paragraph-scanner {{ width: 300px; height: 400px; margin: 50px }}
  paragraph-scanner::part(picture) {{ object-fit: contain }}
</style>
<script type="module" src="{site}paragraph.js"></script>
<paragraph-scanner></paragraph-scanner>"""


@pytest.mark.parametrize("origin", ["same", "other"])
def test_an_embedded_scanner_scans_until_it_is_removed(open_page, host, tmp_path, origin):
    page = open_page()
    with Host(tmp_path) as other:
        owner = host if origin == "same" else other
        owner.overrides["blog/post.html"] = EMBEDDING_PAGE.format(site=host.url).encode()
        page.goto(owner.url + "blog/post.html")
        assert next_match(page)["page"] == 4
        assert_outlined(page, (CORNERS - np.divide(FRAME, 2)) * 400 / FRAME[1] + (150, 200))

        page.evaluate("(window.scanner = document.querySelector('paragraph-scanner')).remove()")
        assert track_states(page) == ["ended"]
        page.evaluate("document.body.append(scanner)")
        assert next_match(page)["page"] == 4
        page.evaluate("scanner.stop()")
        assert track_states(page) == ["ended", "ended"]


def test_the_manuals_embedding_example_names_the_page(open_page, site):
    manual = (Path(__file__).parents[2] / "docs" / "javascript.md").read_text("utf-8")
    [example] = re.findall(r"```html\n(.*?)```", manual, re.DOTALL)
    assert len(example.splitlines()) <= 10
    page = open_page()
    with Host(site) as host, Host(site) as blog:
        blog.overrides["post.html"] = example.replace(
            "https://example.org/guide/", host.url
        ).encode()
        page.goto(blog.url + "post.html")
        expect(page.locator("body > output")).to_contain_text("page 3")
