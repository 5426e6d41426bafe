"""Strip a model of all that is not rendered: names, authors, cameras, lights and thumbnails."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from paragraph_py.content.media import FORMATS, check_length, detect_format
from paragraph_py.content.models.container import Json, Model, as_index, item_at
from paragraph_py.content.validation import ContentError, format_value

ImageStripper = Callable[[memoryview, str], bytes]  # takes an image and its suffix

_MATERIAL_EXTENSIONS = (
    "anisotropy clearcoat emissive_strength ior iridescence sheen specular transmission"
)
# The extensions that three.js reads without an extra decoder.
SUPPORTED_EXTENSIONS = frozenset(
    [f"KHR_materials_{name}" for name in (*_MATERIAL_EXTENSIONS.split(), "unlit", "volume")]
    + ["KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_avif", "EXT_texture_webp"]
)
# What exporters call the most common unsupported extensions.
_FRIENDLY_NAMES = {
    "KHR_draco_mesh_compression": "Draco compression",
    "EXT_meshopt_compression": "Meshopt compression",
    "KHR_meshopt_compression": "Meshopt compression",
    "KHR_texture_basisu": "KTX2 textures",
}
_KEPT_LISTS = (
    "accessors animations bufferViews images materials meshes nodes samplers skins textures"
)
_DROPPED_KEYS = ("extras", "camera", "name", "uri")
# The only keys whose strings are kept.
_ENUMERATIONS = ("alphaMode", "interpolation", "path", "type")


def check_extensions(tree: Json) -> None:
    """Refuse a model that cannot be shown without an unsupported extension."""
    for name in tree.get("extensionsRequired", []):
        if name not in SUPPORTED_EXTENSIONS:
            what = (
                f"{_FRIENDLY_NAMES[name]} ({name})"
                if name in _FRIENDLY_NAMES
                else format_value(name)
            )
            raise ContentError(f"it needs {what}, which is not supported; export it without that")


def _strip_json(value: Any, key: str = "") -> Any:
    """Return a copy of some JSON without free text or unsupported extensions."""
    if isinstance(value, list):
        return [_strip_json(each) for each in value if not isinstance(each, str)]
    if not isinstance(value, dict):
        return value
    return {
        name: _strip_json(each, name)
        for name, each in value.items()
        if (name in SUPPORTED_EXTENSIONS if key == "extensions" else name not in _DROPPED_KEYS)
        and (name in _ENUMERATIONS or not isinstance(each, str))
    }


def _walk_objects(value: Any) -> Iterator[Json]:
    """Yield every object in some JSON, at any depth."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _walk_objects(each)


def _renumber(holders: Any, key: str) -> list[int]:
    """Renumber the indices under `key` without gaps, in place. Return the old ones in use."""
    users = [each for each in _walk_objects(holders) if key in each]
    used = sorted({as_index(each[key]) for each in users})
    new_indices = {old: new for new, old in enumerate(used)}
    for each in users:
        each[key] = new_indices[each[key]]
    return used


def strip_model(model: Model, strip_image: ImageStripper) -> Model:
    """Return a model's default scene, without its own metadata or its textures'."""
    if not model.tree.get("scenes"):
        raise ContentError("it has no scene; export it again, with its objects selected")
    tree = {name: _strip_json(list(model.tree.get(name, []))) for name in _KEPT_LISTS.split()}
    tree["scenes"] = [_strip_json(item_at(model.tree["scenes"], model.tree.get("scene", 0)))]
    tree["images"] = [tree["images"][old] for old in _renumber(tree["textures"], "source")]
    used = _renumber([tree["accessors"], tree["images"]], "bufferView")
    tree["bufferViews"] = [tree["bufferViews"][old] for old in used]
    views = [model.views[old] for old in used]
    # Views may overlap, and each becomes a copy.
    check_length(sum(map(len, views)), "model")
    types = {}
    for view_index in sorted({image["bufferView"] for image in tree["images"]}):
        try:
            suffix = detect_format(views[view_index], "image")
            views[view_index] = memoryview(strip_image(views[view_index], suffix))
            types[view_index] = suffix
        except ContentError as error:
            raise ContentError(f"a texture: {error}") from error
    for image in tree["images"]:
        image["mimeType"] = FORMATS[types[image["bufferView"]]][0]
    for name in ("extensionsUsed", "extensionsRequired"):
        tree[name] = sorted(SUPPORTED_EXTENSIONS.intersection(model.tree.get(name, [])))
    tree = {name: value for name, value in tree.items() if value}  # glTF allows no empty list
    return Model({"asset": {"version": "2.0"}, "scene": 0, "bufferViews": [], **tree}, views)
