"""Read the wheels given to `site`, and refuse those that would fail in a reader's browser."""

import email
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.tags import compatible_tags, cpython_tags
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from paragraph_py.errors import ParagraphError
from paragraph_py.hosting.assets import asset, read_json
from paragraph_py.options import DEFAULT_METHOD, Method

METADATA = re.compile(r"[^/]+\.dist-info/METADATA")
LICENCE_FILE = re.compile(
    r"\.dist-info/licenses/.*[^/]$|(^|/)(LICEN[CS]E|COPYING|NOTICE)(?!.*\.py[ci]?$)[^/]*$"
)
# The scanning engine lacks it, so a site may still add it with --wheel.
STUDIO_ONLY = "pypdfium2"
# scikit-image 0.26 and what it requires, beside the runtime's numpy.
SCIKIT_IMAGE = [
    *("scikit-image", "scipy", "imageio", "lazy-loader"),
    *("networkx", "packaging", "pillow", "tifffile"),
]


@dataclass(frozen=True)
class Wheel:
    path: Path
    name: str
    version: Version
    file_name: str  # made afresh from the parsed name, so it is safe in a URL
    requires: list[Requirement]
    licence: str
    content: bytes

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}"


def runtime_wheels() -> list[Wheel]:
    """Return the packages that the runtime and the studio have, with their metadata alone."""
    return [_read_wheel(path) for path in sorted(asset("distributions").glob("*.whl"))]


def read_wheels(paths: Sequence[Path]) -> list[Wheel]:
    """Read wheels that, with the runtime's own, must meet all of each other's requirements."""
    wheels = [_read_wheel(path) for path in dict.fromkeys(paths)]
    installed = {wheel.name: wheel for wheel in runtime_wheels() if wheel.name != STUDIO_ONLY}
    for wheel in wheels:
        if (first := installed.setdefault(wheel.name, wheel)) is not wheel:
            raise ParagraphError(f"{wheel.path}: the site already has {first.title}. Leave it out.")
    for wheel in wheels:
        _check_requirements(wheel, installed)
    return wheels


def _check_requirements(wheel: Wheel, installed: dict[str, Wheel]) -> None:
    missing = []
    for requirement in wheel.requires:
        found = installed.get(canonicalize_name(requirement.name))
        if found is None:
            missing.append(f"{requirement.name}{requirement.specifier}")
        elif not requirement.specifier.contains(found.version, prereleases=True):
            raise ParagraphError(
                f"{wheel.path}: needs {requirement.name}{requirement.specifier}, but the site has "
                f"{found.title}. Use versions that go together."
            )
    if missing:
        raise ParagraphError(
            f"{wheel.path}: needs {', '.join(missing)}, and a site fetches nothing from "
            "elsewhere. Add each with --wheel."
        )


def check_method(pack: Path, method: Method, wheels: Sequence[Wheel]) -> None:
    """Refuse a pack whose method needs wheels that the site does not have."""
    names = {wheel.name for wheel in wheels}
    # Once scikit-image is given, its own metadata has said what else it needs.
    if method == DEFAULT_METHOD or "scikit-image" in names:
        return
    missing = ", ".join(name for name in SCIKIT_IMAGE if name not in names)
    raise ParagraphError(
        f"{pack}: its method, {method}, needs these wheels in the browser: {missing}. Add each "
        "with --wheel, from Pyodide's full distribution (https://github.com/pyodide/pyodide/"
        "releases) or, if pure Python, from PyPI; or index again without --method."
    )


def _read_wheel(path: Path) -> Wheel:
    try:
        return _parse_wheel(path, path.read_bytes())
    except OSError as error:
        raise ParagraphError(f"{path}: {error.strerror}. Check the wheel's path.") from error
    except (ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise ParagraphError(
            f"{path}: not a wheel, or a damaged one. Download it again, and keep its file name."
        ) from error


def _parse_wheel(path: Path, content: bytes) -> Wheel:
    """Read a wheel's metadata. Raises `ParagraphError` if the browser's Python cannot run it."""
    name, version, _, tags = parse_wheel_filename(path.name)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if archive.testzip():
            raise zipfile.BadZipFile
        [metadata_file] = filter(METADATA.fullmatch, archive.namelist())
        metadata = email.message_from_string(archive.read(metadata_file).decode())
        licence_files = filter(LICENCE_FILE.search, archive.namelist())
        texts = [
            f"{file}\n\n{archive.read(file).decode(errors='replace')}" for file in licence_files
        ]

    info = read_json("runtime/info.json")
    python, platform = Version(info["python"]), f"pyemscripten_{info['abi_version']}_wasm32"
    release = python.release[:2]
    abi = "cp{}{}".format(*release)
    supported = [
        *cpython_tags(release, [abi], [platform]),
        *compatible_tags(release, abi, [platform]),
    ]
    tag = next((tag for tag in supported if tag in tags), None)
    if tag is None or python not in SpecifierSet(metadata.get("Requires-Python", "")):
        raise ParagraphError(
            f"{path}: not built for the browser's runtime. Use a pure Python wheel for Python "
            f"{python}, or one whose name ends in {supported[0]}.whl."
        )

    requires = map(Requirement, metadata.get_all("Requires-Dist", []))
    environment = _marker_environment(python)
    declared_licence = metadata.get("License-Expression") or metadata.get("License")
    return Wheel(
        path=path,
        name=name,
        version=version,
        file_name=f"{name.replace('-', '_')}-{version}-{tag}.whl",
        requires=[r for r in requires if not r.marker or r.marker.evaluate(environment)],
        licence="\n\n".join(texts) or declared_licence or "The wheel states no licence.",
        content=content,
    )


def _marker_environment(python: Version) -> dict[str, str]:
    """Return the values of a requirement's environment markers in Pyodide."""
    return {
        "extra": "",
        "implementation_name": "cpython",
        "os_name": "posix",
        "platform_machine": "wasm32",
        "platform_python_implementation": "CPython",
        "platform_system": "Emscripten",
        "python_full_version": str(python),
        "python_version": f"{python.major}.{python.minor}",
        "sys_platform": "emscripten",
    }
