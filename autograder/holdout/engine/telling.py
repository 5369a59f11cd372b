"""What a test puts on the feedback page on purpose. Only the checker's word counts for it."""

import base64
import io
from typing import Any

from holdout.model import Output

MAX_PICTURE_MB = 2


def outputs_for(text: str, figure: Any = None, alt: str = "") -> list[Output]:
    """The arguments are those of `show_student`: Markdown, and a matplotlib figure."""
    bundles = [{"text/markdown": str(text)}]
    if figure is not None:
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        if picture.tell() > MAX_PICTURE_MB << 20:
            raise ValueError(f"show_student takes a picture of up to {MAX_PICTURE_MB} MB")
        bundles.append(
            {"image/png": base64.b64encode(picture.getvalue()).decode(), "text/plain": alt}
        )
    return [{"output_type": "display_data", "data": data, "metadata": {}} for data in bundles]
