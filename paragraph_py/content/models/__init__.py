"""Validate glTF 2.0 models. A pack holds each as one .glb that refers to no other file or URL."""

from __future__ import annotations

import struct

from paragraph_py.content.models import container, limits, stripping
from paragraph_py.content.validation import ContentError


def sanitise_model(data: memoryview, strip_image: stripping.ImageStripper) -> bytes:
    """Validate a .glb or .gltf file, and return a .glb with only what rendering needs.

    A second pass changes nothing. Raises `ContentError`.
    """
    try:
        tree, binary = container.read_gltf(data)
        stripping.check_extensions(tree)
        model = stripping.strip_model(container.resolve_buffers(tree, binary), strip_image)
        limits.check_model(model)
        return container.to_glb(model)
    except ContentError:
        raise
    except (
        *(AttributeError, LookupError, TypeError, ValueError),
        *(OverflowError, RecursionError, struct.error),
    ) as error:  # each comes from a value of a type or size that glTF forbids there
        raise ContentError("the model is damaged; export it again") from error
