"""Small glTF models, as exporters write them."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image, PngImagePlugin

AUTHOR = "Ann Author"


def texture(colour, size=(4, 4)):
    file, info = io.BytesIO(), PngImagePlugin.PngInfo()
    info.add_text("Author", AUTHOR)
    Image.new("RGB", size, colour).save(file, "PNG", pnginfo=info)
    return file.getvalue()


def data_uri(data):
    return f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"


def pyramid(colour="#ff00ff"):
    """The JSON and the buffer of a textured, unlit pyramid, 2 wide and 1 high, whose tip sinks to
    half that height and rises again every two seconds."""
    arrays = [
        np.array([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1], [0, 1, 0]], "<f4"),
        np.full((5, 2), 0.5, "<f4"),
        np.array([1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3, 4], "<u4"),
        np.array([0, 1, 2], "<f4"),
        np.array([[1, 1, 1], [1, 0.5, 1], [1, 1, 1]], "<f4"),
    ]
    buffer, views = b"", []
    for part in (*(array.tobytes() for array in arrays), texture(colour)):
        views.append({"buffer": 0, "byteOffset": len(buffer), "byteLength": len(part)})
        buffer += part + bytes(-len(part) % 4)
    accessors = [
        {
            "bufferView": place,
            "componentType": 5126 if array.dtype.kind == "f" else 5125,
            "count": len(array),
            "type": f"VEC{array.shape[1]}" if array.ndim > 1 else "SCALAR",
            "min": np.ravel(array.min(axis=0)).tolist(),
            "max": np.ravel(array.max(axis=0)).tolist(),
        }
        for place, array in enumerate(arrays)
    ]
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}
    tree = {
        "asset": {"version": "2.0", "copyright": AUTHOR, "generator": AUTHOR},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [0], "extras": {"author": AUTHOR}}],
        "nodes": [{"mesh": 0, "name": AUTHOR}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [
            {
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                "extensions": {"KHR_materials_unlit": {}},
            }
        ],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 5, "mimeType": "image/png"}],
        "animations": [
            {
                "samplers": [{"input": 3, "output": 4}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}],
            }
        ],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(buffer)}],
    }
    return tree, buffer


def glb(tree, buffer):
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    buffer += bytes(-len(buffer) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(buffer), b"BIN\0") + buffer
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def gltf(tree, buffer):
    buffers = [{"byteLength": len(buffer), "uri": data_uri(buffer)}]
    return json.dumps(tree | {"buffers": buffers}, indent=1).encode()
