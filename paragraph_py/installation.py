"""Work out the command that adds an extra to this installation.

pARagraph is not on PyPI, where its name alone could fetch a stranger's package. So the command
gives the folder, wheel or git commit that the installer recorded in direct_url.json (PEP 610).
"""

import json
import os
import shlex
import sys
from importlib.metadata import Distribution, distributions
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.requirements import Requirement

DISTRIBUTION = "paragraph-py"


def install_command(extra: str) -> str:
    """Return a shell command that installs an extra into the Python that is running."""
    installed = next(iter(distributions(name=DISTRIBUTION)), None)
    if installed is None:  # a checkout on PYTHONPATH
        arguments = [f"{Path(__file__).parents[1]}[{extra}]"]
    else:
        arguments = _origin_with_extra(installed, extra) or _packages_of_extra(installed, extra)
    if installed and (installed.read_text("INSTALLER") or "").strip() == "uv":  # it installs no pip
        installer = ["uv", "pip", "install", "--python", sys.executable]
    else:
        installer = [sys.executable, "-m", "pip", "install"]
    return " ".join(map(_quote, [*installer, *arguments]))


def _origin_with_extra(installed: Distribution, extra: str) -> list[str]:
    """Return pip's arguments for the same source with an extra; none if it is unknown or gone."""
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if not (url := origin.get("url")):
        return []
    parts = urlsplit(url)
    if vcs := origin.get("vcs_info"):
        # The commit and not its branch, so that adding an extra does not also upgrade.
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
        # pip records a space as it is, but refuses one here. Up to 24.0 it also wants a host.
        url = url.replace(" ", "%20").replace("+file:///", "+file://localhost/")
    elif parts.scheme == "file":
        path = url2pathname(parts.path)
        if parts.netloc or not Path(path).exists():
            return []
        editable = ["--editable"] if origin.get("dir_info", {}).get("editable") else []
        return [*editable, f"{path}[{extra}]"]
    fragment = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    # This is pip's only way to give an extra with a URL. The URL decides what is fetched.
    return [f"{DISTRIBUTION}[{extra}] @ {url}{fragment}"]


def _packages_of_extra(installed: Distribution, extra: str) -> list[str]:
    """Return the requirements that an extra adds, such as "av>=17.1"."""
    return [
        f"{requirement.name}{requirement.specifier}"
        for requirement in map(Requirement, installed.requires or [])
        if (marker := requirement.marker)
        and marker.evaluate({"extra": extra})
        and not marker.evaluate({"extra": ""})
    ]


def _quote(argument: str) -> str:
    if os.name != "nt":
        return shlex.quote(argument)
    # cmd.exe knows only double quotes. PowerShell cannot start a program whose name has needless
    # ones.
    return f'"{argument}"' if set(argument) & set(" []<>&()") else argument
