"""The booklet's 3D model: a lighthouse, and a boat that sails round it."""

import json
import math
import struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .theme import COLOURS

Json = dict[str, Any]
Triangles = NDArray[np.float64]  # (N, 3, 3) corners; y is up

SIDES = 14  # of the polygon that stands for a circle
LAP_SECONDS = 9
KEYFRAMES = 36  # in a lap
COURSE_RADIUS = 3.7  # the radius of the boat's circle
FLOAT = 5126  # glTF's component type


def _revolve(*profile: tuple[float, float]) -> Triangles:
    """Return the surface that a line of (radius, height) points sweeps round the y axis."""
    angles = np.linspace(0, math.tau, SIDES + 1)
    radii, heights = np.transpose(profile)[..., None]
    rings = np.stack(
        np.broadcast_arrays(radii * np.sin(angles), heights, radii * np.cos(angles)), axis=-1
    )
    a, b, c, d = rings[:-1, :-1], rings[:-1, 1:], rings[1:, 1:], rings[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)


def _lighthouse() -> list[tuple[str, Triangles]]:
    """Return the lighthouse on its island, as (colour, triangles) parts."""
    bands = [
        ("brick" if band % 2 else "white", _revolve((radius, foot), (radius - 0.08, foot + 1)))
        for band, (radius, foot) in enumerate((1 - 0.08 * n, 0.7 + n) for n in range(5))
    ]
    return [
        ("wave", _revolve((4.8, 0), (4.8, 0.1), (0, 0.1))),
        ("stone", _revolve((2.3, 0.1), (1.9, 0.55))),
        ("leaf", _revolve((1.9, 0.55), (0, 0.85))),
        *bands,
        ("ink", _revolve((0.6, 5.6), (0.95, 5.75), (0.95, 5.9), (0, 5.9))),
        ("ochre", _revolve((0.5, 5.9), (0.5, 6.6))),
        ("brick", _revolve((0, 6.6), (0.75, 6.6), (0, 7.3))),
    ]


def _boat() -> list[tuple[str, Triangles]]:
    """Return the boat, which points along x, as (colour, triangles) parts."""
    return [
        ("wood", _revolve((0.6, 0), (1, 0.45), (0, 0.4)) * (1.1, 1, 0.42)),
        ("ink", _revolve((0.04, 0.4), (0.03, 2.6))),
        ("brick", np.array([[(-0.06, 0.65, 0), (-0.06, 2.55, 0), (-1.1, 0.65, 0.25)]])),
        ("sand", np.array([[(0.08, 0.6, 0.15), (1.05, 0.5, 0), (0.05, 2.3, 0)]])),
    ]


class _Buffer:
    """A glTF binary buffer, with its buffer views and accessors."""

    def __init__(self) -> None:
        self.data = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, rows: ArrayLike) -> int:
        """Append (N, width) floats, and return the index of their accessor."""
        values = np.asarray(rows, "<f4")
        count, width = values.shape
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes})
        self.data += values.tobytes()
        self.accessors.append(
            {
                "bufferView": len(self.views) - 1,
                "componentType": FLOAT,
                "count": count,
                "type": f"VEC{width}" if width > 1 else "SCALAR",
                "min": values.min(axis=0).tolist(),
                "max": values.max(axis=0).tolist(),
            }
        )
        return len(self.accessors) - 1


def _material(colour: str) -> Json:
    linear = [round(level**2.2, 4) for level in COLOURS[colour].rgb()]
    surface = {"baseColorFactor": [*linear, 1], "metallicFactor": 0, "roughnessFactor": 0.8}
    return {"pbrMetallicRoughness": surface, "doubleSided": True}


def _animation(buffer: _Buffer, course: int, boat: int) -> Json:
    """Return one lap: the node `course` turns about y, and its child `boat` rocks about x."""
    phases = np.linspace(0, 1, KEYFRAMES + 1)[:, None]
    times = buffer.add(LAP_SECONDS * phases)
    rotations = {
        course: (math.tau * phases, (0, 1, 0)),
        boat: (0.14 * np.sin(4 * math.tau * phases), (1, 0, 0)),
    }
    quaternions = (
        np.hstack([np.sin(a / 2) * axis, np.cos(a / 2)]) for a, axis in rotations.values()
    )
    return {
        "samplers": [{"input": times, "output": buffer.add(each)} for each in quaternions],
        "channels": [
            {"sampler": index, "target": {"node": node, "path": "rotation"}}
            for index, node in enumerate(rotations)
        ],
    }


def lighthouse_model() -> bytes:
    """Return the model as a .glb file. It has no normals, so each face is shaded flat."""
    buffer, shapes = _Buffer(), [_lighthouse(), _boat()]
    colours = sorted({colour for shape in shapes for colour, _ in shape})

    def primitive(colour: str, triangles: Triangles) -> Json:
        corners = buffer.add(triangles.reshape(-1, 3))
        return {"attributes": {"POSITION": corners}, "material": colours.index(colour)}

    gltf = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [
            {"mesh": 0},
            {"children": [2]},
            {"mesh": 1, "translation": [0, 0.06, COURSE_RADIUS]},
        ],
        "meshes": [{"primitives": [primitive(*part) for part in shape]} for shape in shapes],
        "materials": [_material(colour) for colour in colours],
        "animations": [_animation(buffer, course=1, boat=2)],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    chunks = b"".join(
        struct.pack("<I4s", len(data), kind) + data
        for kind, data in ((b"JSON", text), (b"BIN\0", buffer.data))
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
