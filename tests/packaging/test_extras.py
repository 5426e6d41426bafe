"""The error for a missing extra gives a command that installs it from where pARagraph came from."""

import json
import os
import shlex
import sys
import tomllib
from importlib.metadata import Distribution
from pathlib import Path

import pytest

from paragraph_py import installation
from paragraph_py.errors import ParagraphError
from paragraph_py.extras import NEEDS, requires_extra

pytestmark = pytest.mark.skipif(os.name == "nt", reason="parses the command as a POSIX shell does")
ROOT = Path(__file__).parents[2]
METADATA = """\
Name: paragraph-py
Requires-Dist: numpy>=2
Requires-Dist: pi-heif; python_version < '4'
Requires-Dist: av>=14.1; extra == 'video'
Requires-Dist: fastapi; extra == 'server'
"""
GIT = {"url": "https://example.org/a b", "vcs_info": {"vcs": "git", "commit_id": "abc123"}}


@pytest.fixture
def command_for(tmp_path, monkeypatch):
    """Returns the words of the suggested command, for an installation of the given origin."""

    def command(origin, installer="pip"):
        (tmp_path / "METADATA").write_text(METADATA)
        (tmp_path / "INSTALLER").write_text(f"{installer}\n")
        if origin:
            (tmp_path / "direct_url.json").write_text(json.dumps(origin))
        monkeypatch.setattr(installation, "distributions", lambda name: [Distribution.at(tmp_path)])
        with pytest.raises(ParagraphError) as error, requires_extra("video"):
            raise ModuleNotFoundError
        return shlex.split(str(error.value).split("`")[1])

    return command


def test_a_folder_is_named_by_its_path_and_stays_editable(command_for, tmp_path):
    folder = tmp_path / "my clone"
    folder.mkdir()
    pip = [sys.executable, "-m", "pip", "install"]
    assert command_for({"url": folder.as_uri(), "dir_info": {}}) == [*pip, f"{folder}[video]"]
    editable = {"url": folder.as_uri(), "dir_info": {"editable": True}}
    assert command_for(editable) == [*pip, "--editable", f"{folder}[video]"]


def test_a_git_url_is_pinned_to_the_installed_commit(command_for):
    assert command_for(GIT)[4:] == ["paragraph-py[video] @ git+https://example.org/a%20b@abc123"]


@pytest.mark.parametrize("origin", [None, {"url": "file:///deleted/a.whl", "archive_info": {}}])
def test_if_the_origin_is_unknown_or_gone_the_extras_own_packages_are_named(command_for, origin):
    assert command_for(origin)[4:] == ["av>=14.1"]


def test_a_local_git_url_gets_the_host_that_older_pips_need(command_for):
    [requirement] = command_for(GIT | {"url": "file:///clone"})[4:]
    assert requirement.endswith("@ git+file://localhost/clone@abc123")


def test_an_installation_by_uv_gets_a_command_for_uv(command_for):
    assert command_for(GIT, "uv")[:5] == ["uv", "pip", "install", "--python", sys.executable]


def test_every_extra_that_the_product_uses_has_a_message():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["optional-dependencies"].keys() == {*NEEDS, "bench"}
