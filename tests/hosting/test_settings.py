"""A publisher's title, description and colour, and what a rebuild keeps."""

import json
import re
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

from paragraph_py.cli.main import main
from paragraph_py.hosting.site import assemble_site
from paragraph_py.site.colours import Palette
from paragraph_py.site.settings import validate_settings

AWKWARD = '</title><script>"A" & \\1 @APP_VERSION@ <!--/title--> pARagraph 美術館'


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.texts, self.metas = [], {}, {}
        self.feed(content.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        named = dict(attrs)
        self.metas[named.get("name") or named.get("property")] = named.get("content")

    def handle_data(self, data):
        if data.strip():
            self.texts.setdefault(self.tags[-1], data)


def contrast(*colours):
    def luminance(colour):
        shares = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares]
        return np.dot(linear, (0.2126, 0.7152, 0.0722)) + 0.05

    darker, lighter = sorted(map(luminance, colours))
    return lighter / darker


def test_any_colour_has_enough_contrast_in_light_and_dark_mode():
    random = np.random.default_rng(0)
    extremes = ["#000000", "#ffffff", "#ffff00", "#0000ff", "#777777", "#0e1615", "#f6f3ec"]
    for colour in extremes + [f"#{random.bytes(3).hex()}" for _ in range(150)]:
        palette = Palette.of(colour)
        pairs = [(colour, palette.on_brand)]
        pairs += [(palette.light_accent, ground) for ground in ("#f6f3ec", "#ffffff")]
        pairs += [(palette.dark_accent, ground) for ground in ("#0e1615", "#1f2c2a", "#06211b")]
        assert min(contrast(*pair) for pair in pairs) >= 4.5, colour
    assert Palette.of("#7a1f3d").light_accent == "#7a1f3d"
    assert Palette.of("#ffd400").dark_accent == "#ffd400"


def test_a_title_and_a_description_stay_text_wherever_they_go():
    given = {"title": AWKWARD, "description": f"On {AWKWARD}", "address": "https://example.org/a"}
    site, plain = assemble_site({}, settings=validate_settings(given)), assemble_site({})
    for name in (name for name in site.files if name.endswith(".html")):
        page = Page(site.files[name])
        assert page.texts["title"].endswith(AWKWARD), name
        assert page.tags.count("script") == Page(plain.files[name]).tags.count("script")
        assert page.metas["og:title"] == AWKWARD
        assert page.metas["og:description"] == page.metas["description"] == given["description"]
        assert page.metas["og:image"] == "https://example.org/a/icon-512.png"
    home = Page(site.files["index.html"])
    assert (home.texts["h1"], home.texts["p"]) == (AWKWARD, given["description"])
    installed = json.loads(site.files["manifest.webmanifest"])
    assert (installed["name"], installed["description"]) == (AWKWARD, given["description"])
    assert re.findall(rb"(studio|pen)\.html", plain.files["index.html"])
    assert not re.findall(rb"(studio|pen)\.html", site.files["index.html"])


def test_a_rebuild_keeps_the_settings_until_one_is_cleared(guide_pack, tmp_path, capsys):
    folder, logo = tmp_path / "site", tmp_path / "logo.png"
    Image.new("RGB", (40, 20), "navy").save(logo)

    def rebuild(*options, status=0):
        assert main(["site", str(guide_pack), "-o", str(folder), *options]) == status
        return json.loads((folder / "site.json").read_bytes())

    first = rebuild("--title", " Harbour\nMuseum ", "--colour", "F80", "--logo", str(logo))
    assert first["settings"] == {
        "title": "Harbour Museum",
        "colour": "#ff8800",
        "logo": "site-logo.png",
    }
    logo.unlink()
    assert rebuild() == first
    assert "--title, --logo, --colour" in capsys.readouterr().out

    (folder / "site-logo.png").unlink()
    assert rebuild(status=2) == first
    assert "Give --logo again" in capsys.readouterr().err
    second = rebuild("--logo=", "--title", "Quay")
    assert second["settings"] == {"title": "Quay", "colour": "#ff8800"}
    assert second["version"] != first["version"]
    assert not (folder / "icon-maskable.png").exists()


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--colour", "red;}", "is not a colour"),
        ("--title", "x" * 101, "101 characters"),
        ("--description", "a\x1b[2J", "control character"),
        ("--address", "javascript:alert(1)", "is not an address"),
        ("--logo", "absent.png", "cannot be read"),
    ],
)
def test_a_bad_setting_is_named(guide_pack, tmp_path, capsys, option, value, cause):
    assert main(["site", str(guide_pack), "-o", str(tmp_path / "site"), option, value]) == 2
    message = capsys.readouterr().err
    assert option[2:] in message
    assert cause in message
    assert not (tmp_path / "site").exists()
