"""Check that a model is well formed, and small enough for a phone to render over the camera."""

from __future__ import annotations

from collections.abc import Iterator

from paragraph_py.content.media import detect_format, image_pixels
from paragraph_py.content.models.container import Json, Model, as_index, item_at
from paragraph_py.content.validation import ContentError

MAX_NODES = 2000
MAX_PRIMITIVES = 500  # in the scene; each is a draw call in every frame
MAX_TRIANGLES = 500_000
MAX_NUMBERS = 20_000_000  # of geometry and animation; in memory, each takes 4 bytes
MAX_TEXTURE_PIXELS = 40_000_000  # two of 4096 x 4096, or nine of 2048 x 2048; 200 MB on the GPU

_COMPONENTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_COMPONENT_BYTES = {5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4}
_TRIANGLES = 4  # the mode that takes three vertices a triangle; strips and fans take one


def _check_limit(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise ContentError(f"it has {count:,} {things}; simplify it to {limit:,}")


def _count_numbers(model: Model, accessor: Json) -> int:
    """Return how many numbers an accessor holds. Without a buffer view, they are all zeros."""
    count, components = as_index(accessor["count"]), _COMPONENTS[accessor["type"]]
    size = components * _COMPONENT_BYTES[accessor["componentType"]]
    if "bufferView" in accessor:
        view_index = accessor["bufferView"]
        stride = as_index(model.tree["bufferViews"][view_index].get("byteStride", size))
        end = as_index(accessor.get("byteOffset", 0)) + stride * (count - 1) + size
        if end > len(model.views[view_index]):
            raise ValueError("an accessor runs past its view")
    return count * components


def _check_hierarchy(tree: Json) -> None:
    """Raise unless the nodes form trees. A cycle would never finish loading."""
    nodes = tree.get("nodes", [])
    _check_limit(len(nodes), MAX_NODES, "nodes")
    children = [as_index(child) for node in nodes for child in node.get("children", [])]
    placed = [*children, *map(as_index, tree["scenes"][0].get("nodes", []))]
    if len(set(placed)) < len(placed) or max(placed, default=0) >= len(nodes):
        raise ValueError("a node is in two places, or is missing")
    reached = list(set(range(len(nodes))) - set(children))
    for node in reached:
        reached += nodes[node].get("children", [])
    if len(reached) < len(nodes):
        raise ValueError("a node is its own ancestor")


def _primitives(tree: Json) -> list[Json]:
    """Return each primitive, once for every node that shows it."""
    meshes = [item_at(tree["meshes"], n["mesh"]) for n in tree.get("nodes", []) if "mesh" in n]
    if not any(mesh["primitives"] for mesh in meshes):
        raise ContentError("it has nothing to show; export it again, with its objects selected")
    _check_limit(sum(len(mesh["primitives"]) for mesh in meshes), MAX_PRIMITIVES, "separate parts")
    return [primitive for mesh in meshes for primitive in mesh["primitives"]]


def _count_triangles(tree: Json, primitive: Json) -> int:
    vertices = item_at(
        tree["accessors"], primitive.get("indices", primitive["attributes"]["POSITION"])
    )
    return as_index(vertices["count"]) // (
        3 if primitive.get("mode", _TRIANGLES) == _TRIANGLES else 1
    )


def _copied_accessors(tree: Json, primitives: list[Json]) -> Iterator[object]:
    """Yield the accessors that are copied for each use: morph targets' and animations'."""
    for primitive in {id(primitive): primitive for primitive in primitives}.values():
        # A morph target takes memory for every vertex, whichever attributes it moves.
        yield from (primitive["attributes"]["POSITION"] for _ in primitive.get("targets", []))
    for animation in tree.get("animations", []):
        for channel in animation["channels"]:
            sampler = item_at(animation["samplers"], channel["sampler"])
            yield from (sampler["input"], sampler["output"])


def _count_texture_pixels(model: Model) -> int:
    """Return the total texture pixels. An image is uploaded once for each of its samplers."""
    uses = {
        (holder["source"], texture.get("sampler"))
        for texture in model.tree.get("textures", [])
        for holder in (texture, *texture.get("extensions", {}).values())
        if "source" in holder
    }
    images = (model.views[model.tree["images"][source]["bufferView"]] for source, _ in uses)
    return sum(image_pixels(image, detect_format(image, "image")) for image in images)


def check_model(model: Model) -> None:
    """Raise `ContentError` if a model exceeds a limit, or another error if it is damaged."""
    tree = model.tree
    primitives = _primitives(tree)
    _check_hierarchy(tree)
    _check_limit(
        sum(_count_triangles(tree, primitive) for primitive in primitives),
        MAX_TRIANGLES,
        "triangles",
    )
    numbers = [_count_numbers(model, accessor) for accessor in tree["accessors"]]
    for primitive in primitives:
        for accessor in primitive["attributes"].values():
            item_at(numbers, accessor)
        if "material" in primitive:
            item_at(tree["materials"], primitive["material"])
    total = sum(numbers) + sum(
        item_at(numbers, accessor) for accessor in _copied_accessors(tree, primitives)
    )
    _check_limit(total, MAX_NUMBERS, "numbers of geometry and animation")
    _check_limit(_count_texture_pixels(model), MAX_TEXTURE_PIXELS, "pixels of texture")
