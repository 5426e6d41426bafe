"""Make a site from packs on disk, and from the app and runtimes that this wheel bundles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from paragraph_py.browser.layout import Original
from paragraph_py.errors import ParagraphError
from paragraph_py.hosting.assets import read_folder, read_json
from paragraph_py.hosting.licences import licences_page
from paragraph_py.hosting.originals import Originals, copy_originals
from paragraph_py.hosting.runtime import runtime_entries
from paragraph_py.hosting.search_address import allow_search_origin
from paragraph_py.hosting.wheels import Wheel, check_method, read_wheels, runtime_wheels
from paragraph_py.pack import container
from paragraph_py.pack.store import Store
from paragraph_py.site.assembly import LICENCES, add_app, add_manifest, add_packs
from paragraph_py.site.files import Json, Site, file_entries
from paragraph_py.site.settings import Settings
from paragraph_py.site.template import zip_app


@dataclass(frozen=True)
class Sample:
    """What the demo's site has besides its pack."""

    files: Mapping[str, bytes]
    manifest: Json
    licences: Mapping[str, str]


def build_site(
    pack_paths: Sequence[Path],
    wheel_paths: Sequence[Path] = (),
    search: str | None = None,
    *,
    settings: Settings | None = None,
    original_paths: Sequence[Path] = (),
    copy_inputs: bool = False,
) -> Site:
    """Verify the packs and wheels, and put a site together. The packs' bytes stay on disk.

    With `copy_inputs` the site reads temporary copies of the packs and originals, so that those
    files may be replaced or overwritten while it is served.
    """
    wheels, stores = read_wheels(wheel_paths), {}
    for name, path in _packs_by_name(pack_paths).items():
        stores[name] = Store(container.snapshot(path) if copy_inputs else container.read(path))
        check_method(path, stores[name].method, wheels)
    sources = Originals(original_paths, stores.values())
    originals = copy_originals(sources.prepare()) if copy_inputs else sources.prepare()
    site = assemble_site(stores, wheels, search=search, settings=settings, originals=originals)
    site.notices = sources.notices(originals) if original_paths else []
    return site


def assemble_site(
    stores: Mapping[str, Store],
    wheels: Sequence[Wheel] = (),
    sample: Sample | None = None,
    search: str | None = None,
    settings: Settings | None = None,
    originals: Mapping[str, Original] | None = None,
) -> Site:
    """Put a site together from open packs, by name, and from inputs that are already validated."""
    site, template = Site(), _app_files(wheels, {})
    runtimes = runtime_entries(site.add_hashed, zip_app(template), for_wheels=bool(wheels))
    runtimes["wheels"] = [_add_wheel(site, wheel) for wheel in wheels]
    app = _app_files(wheels, sample.licences) if sample else template
    manifest = add_app(site, runtimes, allow_search_origin(search, app), settings or {})
    manifest |= add_packs(site, stores, originals=originals)
    manifest |= {"search": search} if search else {}
    if sample:
        manifest["sample"] = {**sample.manifest, "files": file_entries(sample.files)}
        site.files |= sample.files
    add_manifest(site, manifest)
    return site


def _app_files(wheels: Sequence[Wheel], more_licences: Mapping[str, str]) -> dict[str, bytes]:
    """Return the app's files before any setting is applied, and its page of licences."""
    licences = read_json("notices.json")
    licences |= {wheel.title: wheel.licence for wheel in (*runtime_wheels(), *wheels)}
    return read_folder("app") | {LICENCES: licences_page({**licences, **more_licences}).encode()}


def _packs_by_name(pack_paths: Sequence[Path]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for path in pack_paths:
        if named.setdefault(path.stem, path) != path:
            raise ParagraphError(
                f"{path}: has the same name as {named[path.stem]}, and a site tells its packs "
                "apart by name. Rename one of them."
            )
    return named


def _add_wheel(site: Site, wheel: Wheel) -> Json:
    # micropip reads a wheel's name, so the hash goes into a folder.
    return site.add_hashed(f"wheels/{{}}/{wheel.file_name}", wheel.content)
