import os
import shutil
import sys
from types import SimpleNamespace

import pytest

import dev
from bundle import stages


@pytest.mark.parametrize(
    ("programs", "user", "apt_has_chromium", "installers"),
    [
        ({"chromium", "apt-get"}, 0, True, []),
        ({"apt-get"}, 0, True, ["apt-get"]),
        ({"apt-get"}, 0, False, ["apt-get", "playwright"]),
        ({"apt-get"}, 1000, True, ["playwright"]),
        (set(), 0, False, ["playwright"]),
    ],
)
def test_chromium_is_installed_only_if_missing_and_by_the_best_means(
    monkeypatch, programs, user, apt_has_chromium, installers
):
    used = []

    def run(*command):
        if "install" in command:
            used.append("apt-get" if "apt-get" in command else "playwright")
            if used[-1] == "apt-get" and apt_has_chromium:
                programs.add("chromium")
        return 0

    monkeypatch.delenv("PARAGRAPH_BROWSER", raising=False)
    monkeypatch.setattr(dev, "run", run)
    monkeypatch.setattr(dev, "sys", SimpleNamespace(platform="linux", stderr=sys.stderr))
    monkeypatch.setattr(shutil, "which", programs.__contains__)
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    dev.ensure_chromium()
    assert used == installers


@pytest.mark.parametrize(("user", "failures", "tries"), [(0, 0, 1), (0, 1, 2), (1000, 0, 0)])
def test_other_browsers_are_installed_by_root_and_named_to_others(
    monkeypatch, capsys, user, failures, tries
):
    installs = []

    def run(*command):
        installs.extend([command] * ("install" in command))
        return len(installs) <= failures

    monkeypatch.setattr(dev, "run", run)
    monkeypatch.setattr(dev, "sys", SimpleNamespace(platform="linux", stderr=sys.stderr))
    monkeypatch.setattr(shutil, "which", "apt-get".__eq__)
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    dev.ensure_other_browsers()
    assert len(installs) == tries
    assert ("install firefox-esr webkit2gtk-driver" in capsys.readouterr().err) == (not tries)


def test_a_stage_runs_again_only_after_a_change_or_a_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "CACHE", tmp_path / "cache")
    (tmp_path / "source").mkdir()
    runs = []

    def make(out):
        runs.append((tmp_path / "source/divisor").read_text())
        (out / "result").write_text(str(12 // int(runs[-1])))

    def result_for(divisor):
        (tmp_path / "source/divisor").write_text(divisor)
        return (stages.cached_stage("divide", [tmp_path / "source"], make) / "result").read_text()

    assert [result_for("2"), result_for("2"), result_for("3")] == ["6", "6", "4"]
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            result_for("0")
    assert runs == ["2", "3", "0", "0"]
