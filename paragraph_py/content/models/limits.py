"""Whether a model holds together, and a phone can draw it beside the camera's picture."""

from __future__ import annotations

from collections.abc import Iterator

from paragraph_py.content.media import detect_format, image_pixels
from paragraph_py.content.models.container import Json, Model, item, whole
from paragraph_py.content.validation import ContentError

MAX_NODES = 2000
MAX_PARTS = 500  # primitives in the scene, each of which is a call to the GPU in every frame
MAX_TRIANGLES = 500_000
MAX_NUMBERS = 20_000_000  # of geometry and animation; in memory, each takes 4 bytes
MAX_TEXTURE_PIXELS = 40_000_000  # two of 4096 x 4096, or nine of 2048 x 2048; 200 MB on the GPU

_COMPONENTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_COMPONENT_BYTES = {5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4}
_TRIANGLES = 4  # the mode in which a triangle takes three vertices; in the others, it takes one


def _at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise ContentError(f"it has {count:,} {things}; simplify it to {limit:,}")


def _numbers(model: Model, accessor: Json) -> int:
    """How many numbers an accessor holds. One with no buffer view holds that many zeros."""
    count, components = whole(accessor["count"]), _COMPONENTS[accessor["type"]]
    size = components * _COMPONENT_BYTES[accessor["componentType"]]
    if "bufferView" in accessor:
        place = accessor["bufferView"]
        stride = whole(model.tree["bufferViews"][place].get("byteStride", size))
        end = whole(accessor.get("byteOffset", 0)) + stride * (count - 1) + size
        if end > len(model.views[place]):
            raise ValueError("an accessor runs past its view")
    return count * components


def _check_hierarchy(tree: Json) -> None:
    """The nodes must form trees. A loop would never finish loading."""
    nodes = tree.get("nodes", [])
    _at_most(len(nodes), MAX_NODES, "nodes")
    children = [whole(child) for node in nodes for child in node.get("children", [])]
    placed = [*children, *map(whole, tree["scenes"][0].get("nodes", []))]
    if len(set(placed)) < len(placed) or max(placed, default=0) >= len(nodes):
        raise ValueError("a node is in two places, or is missing")
    reached = list(set(range(len(nodes))) - set(children))
    for node in reached:
        reached += nodes[node].get("children", [])
    if len(reached) < len(nodes):
        raise ValueError("a node is its own ancestor")


def _parts(tree: Json) -> list[Json]:
    """Each primitive, once for each node that shows it."""
    meshes = [item(tree["meshes"], n["mesh"]) for n in tree.get("nodes", []) if "mesh" in n]
    if not any(mesh["primitives"] for mesh in meshes):
        raise ContentError("it has nothing to show; export it again, with its objects selected")
    _at_most(sum(len(mesh["primitives"]) for mesh in meshes), MAX_PARTS, "separate parts")
    return [part for mesh in meshes for part in mesh["primitives"]]


def _triangles(tree: Json, part: Json) -> int:
    vertices = item(tree["accessors"], part.get("indices", part["attributes"]["POSITION"]))
    return whole(vertices["count"]) // (3 if part.get("mode", _TRIANGLES) == _TRIANGLES else 1)


def _copied(tree: Json, parts: list[Json]) -> Iterator[object]:
    """The accessors that are copied for each use: those of morph targets and of animations."""
    for part in {id(part): part for part in parts}.values():
        # A target takes room for every vertex, whichever attributes it moves.
        yield from (part["attributes"]["POSITION"] for _ in part.get("targets", []))
    for animation in tree.get("animations", []):
        for channel in animation["channels"]:
            sampler = item(animation["samplers"], channel["sampler"])
            yield from (sampler["input"], sampler["output"])


def _texture_pixels(model: Model) -> int:
    """An image goes to the GPU once for each sampler that it is used with."""
    uses = {
        (holder["source"], texture.get("sampler"))
        for texture in model.tree.get("textures", [])
        for holder in (texture, *texture.get("extensions", {}).values())
        if "source" in holder
    }
    images = (model.views[model.tree["images"][source]["bufferView"]] for source, _ in uses)
    return sum(image_pixels(image, detect_format(image, "image")) for image in images)


def check(model: Model) -> None:
    """Raise `ContentError` for a model that is past a limit, or another error if it is damaged."""
    tree = model.tree
    parts = _parts(tree)
    _check_hierarchy(tree)
    _at_most(sum(_triangles(tree, part) for part in parts), MAX_TRIANGLES, "triangles")
    numbers = [_numbers(model, accessor) for accessor in tree["accessors"]]
    for part in parts:
        for accessor in part["attributes"].values():
            item(numbers, accessor)
        if "material" in part:
            item(tree["materials"], part["material"])
    total = sum(numbers) + sum(item(numbers, accessor) for accessor in _copied(tree, parts))
    _at_most(total, MAX_NUMBERS, "numbers of geometry and animation")
    _at_most(_texture_pixels(model), MAX_TEXTURE_PIXELS, "pixels of texture")
