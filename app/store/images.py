"""Opening an uploaded image. Slow, so call it off the event loop."""

from typing import IO

from PIL import Image, ImageOps, UnidentifiedImageError

from app.rules.refusal import Refusal

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
Image.MAX_IMAGE_PIXELS = None  # Each caller states its own limit.


def open_upright(file: IO[bytes], most_pixels: int) -> Image.Image:
    """The pixels alone, turned as the camera meant them. The format is told by content."""
    try:
        image = Image.open(file, formats=FORMATS)
        if image.width * image.height > most_pixels:
            raise Refusal(
                f"That image is {image.width} × {image.height}. The limit is {most_pixels // 10**6} megapixels."
            )
        ImageOps.exif_transpose(image, in_place=True)
        mode = "RGBA" if image.has_transparency_data else "RGB"
        pixels = image if image.mode == mode else image.convert(mode)
        pixels.load()
    except UnidentifiedImageError:
        raise Refusal("That file is not a PNG, JPEG, WebP or GIF image.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal(f"That image is damaged ({error}).") from None
    pixels.info = {}
    return pixels
