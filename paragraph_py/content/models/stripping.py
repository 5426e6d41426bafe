"""Keeping of a model only what shows: no names, authors, tools, cameras, lights or thumbnails."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from paragraph_py.content.media import FORMATS, check_length, detect_format
from paragraph_py.content.models.container import Json, Model, item, whole
from paragraph_py.content.validation import ContentError, format_value

ImageStripper = Callable[[memoryview, str], bytes]  # takes an image and its suffix

_FINISHES = "anisotropy clearcoat emissive_strength ior iridescence sheen specular transmission"
# Those that three.js reads with no further decoder.
EXTENSIONS = frozenset(
    [f"KHR_materials_{finish}" for finish in (*_FINISHES.split(), "unlit", "volume")]
    + ["KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_avif", "EXT_texture_webp"]
)
# What exporters call the usual ones of the others.
_KNOWN_AS = {
    "KHR_draco_mesh_compression": "Draco compression",
    "EXT_meshopt_compression": "Meshopt compression",
    "KHR_meshopt_compression": "Meshopt compression",
    "KHR_texture_basisu": "KTX2 textures",
}
_LISTS = "accessors animations bufferViews images materials meshes nodes samplers skins textures"
_DROPPED = ("extras", "camera", "name", "uri")
_ENUMERATIONS = ("alphaMode", "interpolation", "path", "type")  # the only text that is needed


def check_extensions(tree: Json) -> None:
    """Refuse a model that cannot be shown without an unsupported extension."""
    for name in tree.get("extensionsRequired", []):
        if name not in EXTENSIONS:
            what = f"{_KNOWN_AS[name]} ({name})" if name in _KNOWN_AS else format_value(name)
            raise ContentError(f"it needs {what}, which is not supported; export it without that")


def _plain(value: Any, key: str = "") -> Any:
    """A copy of some JSON without free text, and without the extensions that are not supported."""
    if isinstance(value, list):
        return [_plain(each) for each in value if not isinstance(each, str)]
    if not isinstance(value, dict):
        return value
    return {
        name: _plain(each, name)
        for name, each in value.items()
        if (name in EXTENSIONS if key == "extensions" else name not in _DROPPED)
        and (name in _ENUMERATIONS or not isinstance(each, str))
    }


def _objects(value: Any) -> Iterator[Json]:
    """Every object in some JSON, at any depth."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _objects(each)


def _renumber(holders: Any, key: str) -> list[int]:
    """Number afresh, without gaps, the indices under `key`. Return those that were in use."""
    users = [each for each in _objects(holders) if key in each]
    used = sorted({whole(each[key]) for each in users})
    places = {old: new for new, old in enumerate(used)}
    for each in users:
        each[key] = places[each[key]]
    return used


def stripped(model: Model, strip_image: ImageStripper) -> Model:
    """A model's default scene, without its metadata or that of its textures."""
    if not model.tree.get("scenes"):
        raise ContentError("it has no scene; export it again, with its objects selected")
    tree = {name: _plain(list(model.tree.get(name, []))) for name in _LISTS.split()}
    tree["scenes"] = [_plain(item(model.tree["scenes"], model.tree.get("scene", 0)))]
    tree["images"] = [tree["images"][old] for old in _renumber(tree["textures"], "source")]
    used = _renumber([tree["accessors"], tree["images"]], "bufferView")
    tree["bufferViews"] = [tree["bufferViews"][old] for old in used]
    views = [model.views[old] for old in used]
    # Views may overlap, and each becomes a copy.
    check_length(sum(map(len, views)), "model")
    types = {}
    for place in sorted({image["bufferView"] for image in tree["images"]}):
        try:
            suffix = detect_format(views[place], "image")
            views[place], types[place] = memoryview(strip_image(views[place], suffix)), suffix
        except ContentError as error:
            raise ContentError(f"a texture: {error}") from error
    for image in tree["images"]:
        image["mimeType"] = FORMATS[types[image["bufferView"]]][0]
    for name in ("extensionsUsed", "extensionsRequired"):
        tree[name] = sorted(EXTENSIONS.intersection(model.tree.get(name, [])))
    tree = {name: value for name, value in tree.items() if value}  # glTF allows no empty list
    return Model({"asset": {"version": "2.0"}, "scene": 0, "bufferViews": [], **tree}, views)
