"""Drawing a matplotlib figure in one pass.

Jupyter lays a figure out three times to find its tight bounds. Drawing it once on a wide margin
and trimming the blank pixels gives the same picture in half the time.
"""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

_MARGIN_INCHES = 1
_PADDING_INCHES = 0.1


def trimmed_png(figure: Any) -> str | None:
    """In base64. None if the figure is blank or reaches past the margin."""
    area = figure.bbox_inches.padded(_MARGIN_INCHES).frozen()
    raw = io.BytesIO()
    figure.savefig(raw, format="rgba", bbox_inches=area, dpi=figure.dpi)
    width = int(figure.canvas.renderer.width)
    pixels = np.frombuffer(raw.getbuffer(), np.uint32).reshape(-1, width)
    is_inked = pixels != pixels[0, 0]
    spans, padding = [], round(_PADDING_INCHES * figure.dpi)
    for axis in (1, 0):
        inked = np.flatnonzero(is_inked.any(axis))
        if not inked.size or inked[0] < padding or inked[-1] + padding >= is_inked.shape[1 - axis]:
            return None
        spans.append(slice(inked[0] - padding, inked[-1] + padding + 1))
    trimmed = np.ascontiguousarray(pixels[spans[0], spans[1]])
    png = io.BytesIO()
    image = Image.frombytes("RGBA", trimmed.shape[::-1], trimmed.tobytes())
    is_opaque = image.getchannel("A").getextrema()[0] == 255
    (image.convert("RGB") if is_opaque else image).save(png, "png", compress_level=1)
    return base64.b64encode(png.getvalue()).decode()
