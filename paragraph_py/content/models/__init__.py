"""glTF 2.0 models. A pack holds each as one .glb file that names no other file or address."""

from __future__ import annotations

import struct

from paragraph_py.content.models import container, limits, stripping
from paragraph_py.content.validation import ContentError


def plain_model(data: memoryview, strip_image: stripping.ImageStripper) -> bytes:
    """Check a .glb or .gltf file, and return a .glb with only what showing it needs.

    A second pass changes nothing. Raises `ContentError`.
    """
    try:
        tree, binary = container.read(data)
        stripping.check_extensions(tree)
        model = stripping.stripped(container.unpacked(tree, binary), strip_image)
        limits.check(model)
        return container.to_glb(model)
    except ContentError:
        raise
    except (
        *(AttributeError, LookupError, TypeError, ValueError),
        *(OverflowError, RecursionError, struct.error),
    ) as error:  # each is a value of a type or a size that glTF does not allow there
        raise ContentError("the model is damaged; export it again") from error
