"""The catalogues, a site's default language, and a publisher's own strings."""

import json
import re
from html.parser import HTMLParser

import pytest

from bundle.app import STATIC, WEB, catalogue
from paragraph_py.cli.main import main
from paragraph_py.errors import ParagraphError
from paragraph_py.hosting.assets import read_folder
from paragraph_py.ink.pen import AMBIGUOUS
from paragraph_py.recognition import reasons
from paragraph_py.site.assembly import customise_app
from paragraph_py.site.languages import (
    CODE_FOLDER,
    ENGLISH_PAGES,
    SHIPPED_LANGUAGES,
    shipped_strings,
    translate_app,
)
from paragraph_py.site.settings import validate_settings

AWKWARD = '</span><script>"A" & \\1 @APP_VERSION@ <!--/tools-->'


class Words(HTMLParser):
    """Collects all that a page says: its text outside the head, and its labels."""

    def __init__(self, page):
        super().__init__()
        self.said = []
        self.feed(page.partition("</head>")[2])

    def handle_starttag(self, _, attrs):
        self.said += [
            text for name, text in attrs if name in ("alt", "aria-label", "title") and text
        ]

    def handle_data(self, data):
        self.said += filter(None, [data.strip()])


@pytest.fixture(scope="module")
def app():
    return read_folder("app")


def with_strings(app, strings, language=""):
    content = strings if isinstance(strings, bytes) else json.dumps(strings).encode()
    settings = validate_settings({"strings": content, "language": language})
    return translate_app(app, settings.get("language", "en"), settings["strings"])


def test_each_file_of_the_catalogue_has_its_own_keys_and_is_listed():
    listing = (WEB / "strings" / "catalogue.js").read_text("utf-8")
    for path in (WEB / "strings" / "catalogue").iterdir():
        keys = [key for key, _ in json.loads(path.read_bytes(), object_pairs_hook=list)]
        assert len(set(keys)) == len(keys), path.name
        assert all(key.startswith(f"{path.stem}.") for key in keys), path.name
        assert f"/{path.name}" in listing
    assert tuple(catalogue()["common.language"]) == SHIPPED_LANGUAGES


def test_a_readers_page_has_no_text_outside_the_catalogue():
    for path in (STATIC / "app").glob("*.html"):
        said = Words(path.read_text("utf-8")).said
        assert path.name in ENGLISH_PAGES or "".join(said) in ("", "pARagraph"), path.name


def test_the_engines_reasons_are_the_catalogues_english():
    constants = [value for value in vars(reasons).values() if isinstance(value, reasons.Reason)]
    for reason in (*constants, AMBIGUOUS, reasons.another_version("{xii}")):
        assert catalogue()[f"hint.{reason.code}"]["en"].format(**reason.values) == reason


def test_pages_are_written_in_the_sites_language_but_the_studio_in_english(app):
    files = customise_app(app, validate_settings({"language": "PT_br"}))
    home = files["index.html"].decode()
    assert re.search(r'<html lang="pt" [^>]*languages="pt en es fr de ja zh ar"', home)
    assert {"Escanear", "Fechar", "Biblioteca"} <= set(Words(home).said)
    assert 'content="Aponte a câmera' in home
    assert b'<html lang="en"' in files["studio.html"]


def test_a_publishers_strings_replace_and_add_and_stay_text(app):
    strings = {
        "pt": {"common.close": "Sair"},
        "pt_pt": {"common.scan": "Digitalizar"},
        "cy": {
            "common.scan": AWKWARD,
            "common.pageCount": {"2": "dwy dudalen", "other": "{count}"},
        },
    }
    files = with_strings(app, strings, "cy")

    def loaded(tag):
        return json.loads(files[f"{CODE_FOLDER}strings/{tag}.js"].removeprefix(b"export default "))

    assert loaded("cy") == shipped_strings(app, "en") | strings["cy"]
    assert loaded("pt-PT") == shipped_strings(app, "pt") | strings["pt"] | strings["pt_pt"]
    assert files[f"{CODE_FOLDER}strings/de.js"] == app[f"{CODE_FOLDER}strings/de.js"]
    assert json.loads(files[f"{CODE_FOLDER}strings/languages.json"]) == [
        "cy",
        *SHIPPED_LANGUAGES,
        "pt-PT",
    ]
    home = files["index.html"].decode()
    assert AWKWARD in Words(home).said
    assert home.count("@APP_VERSION@") == home.count(CODE_FOLDER)


@pytest.mark.parametrize(
    ("strings", "language", "message"),
    [
        (b'{"en": {,}}', "", "not JSON at line 1, column 9"),
        (b'{"en": {"a": "\xe9"}}', "", "not JSON in UTF-8"),
        (b"[" * 100_000, "", "not JSON"),
        ({"common.scan": "Go"}, "", "by language and then by key"),
        ({"../x": {}}, "", "is not a language's code"),
        ({"de": {}, "DE": {}}, "", "one language in two ways"),
        ({"en": {"common.scna": "Go"}}, "", "no such key; did you mean 'common.scan'"),
        ({"en": {"common.scan": " "}}, "", "must be text in quotes"),
        ({"en": {"common.scan": {"other": "Go"}}}, "", "must be text in quotes"),
        ({"en": {"common.scan": "\ud800"}}, "", "not valid Unicode"),
        (
            {"en": {"common.page": "Leaf {n}"}},
            "",
            "{n} is not one of its placeholders, which are: {label}",
        ),
        ({"en": {"common.pageCount": {"one": "A leaf"}}}, "", "must include 'other'"),
        ({"en": {}}, "cy", "no strings in cy. Choose one of en, es"),
        ({"en": {}}, "German", "'German' is not a language's code"),
    ],
    ids=lambda value: f"{value!a:.24}",
)
def test_bad_strings_are_refused_by_name(app, strings, language, message):
    with pytest.raises(ParagraphError, match=re.escape(message)):
        with_strings(app, strings, language)


@pytest.mark.parametrize("tag", [*SHIPPED_LANGUAGES, "cy"])
def test_the_output_of_the_strings_command_is_accepted_unchanged(app, tag, capfdbinary):
    assert main(["strings", tag]) == 0
    files = with_strings(app, capfdbinary.readouterr().out)
    assert (
        files[f"{CODE_FOLDER}strings/{tag}.js"]
        == app[f"{CODE_FOLDER}strings/{tag.replace('cy', 'en')}.js"]
    )
