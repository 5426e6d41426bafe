"""The manual's links must work, and it must list every page, command, name and message."""

import re
from itertools import chain

import pytest

from bundle.app import catalogue
from paragraph_py import __all__ as public_names
from paragraph_py.cli.main import main
from paragraph_py.recognition import reasons
from support.manual import PAGES, ROOT, examples, prose, read


def anchors(page):
    """Return the anchors that GitHub makes for a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Yield the file and the anchor of each link that stays within the project."""
    for target in re.findall(r'(?:\]\(|<img src=")([^)"]+)', prose(page)):
        if not target.startswith("https://"):
            name, _, anchor = target.partition("#")
            yield ((ROOT / page).parent / name).resolve() if name else ROOT / page, anchor


@pytest.mark.parametrize("page", PAGES)
def test_no_link_is_broken(page):
    broken = [
        (path.name, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert {ROOT / page for page in PAGES[1:]} <= {path for path, _ in links("README.md")}


def test_every_picture_is_shown():
    linked = {path for path, _ in chain.from_iterable(map(links, PAGES))}
    assert set(ROOT.glob("docs/images/*")) <= linked


def test_the_synopses_have_every_command_and_option(capsys):
    def help_text(*command):
        with pytest.raises(SystemExit):
            main([*command, "--help"])
        return capsys.readouterr().out

    def options(usage):
        return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", usage)) - {"-h"}

    synopses = "".join(examples("docs/cli.md", "sh")).split("paragraph ")[1:]
    commands = re.findall(r"^    (\w+) ", help_text(), re.MULTILINE)
    assert {synopsis.split()[0]: options(synopsis) for synopsis in synopses} == {
        command: options(help_text(command).split("\n\n")[0]) for command in commands
    }


def test_every_public_name_is_described():
    manual = read("docs/python.md")
    assert [name for name in public_names if f"`{name}" not in manual] == []


def test_troubleshooting_lists_the_apps_messages():
    titles = [row["en"] for key, row in catalogue().items() if re.match(r"problem.*title", key)]
    hints = [reasons.TOO_DARK, reasons.TOO_BLURRED, reasons.TOO_LITTLE, reasons.UNKNOWN]
    hints += [reasons.MIRRORED, reasons.another_version("12")]
    messages = [*titles, *(hint.split(".")[0] for hint in hints)]
    manual = read("docs/troubleshooting.md")
    assert titles and [message for message in messages if message not in manual] == []
