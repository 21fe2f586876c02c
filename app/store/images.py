"""Opening an uploaded image, and making a picture of it. Slow, so call these off the event loop."""

import struct
from io import BytesIO
from typing import IO

from PIL import Image, ImageOps, UnidentifiedImageError

from app.rules.refusal import Refusal

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
Image.MAX_IMAGE_PIXELS = None  # Each caller states its own limit.
LONGEST_SIDE = 65_535
"""Each row costs memory of its own, so a strip one pixel wide would get past a limit on pixels."""
PICTURE_PIXELS = 70 * 10**6
PICTURE_SIDE, PORTRAIT_SIDE = 2400, 512


def open_upright(file: IO[bytes], most_pixels: int, enough: int | None = None) -> Image.Image:
    """The pixels alone, turned as the camera meant them. The format is told by content.

    A JPEG is decoded several times faster if `enough` pixels on each side will do.
    """
    try:
        image: Image.Image = Image.open(file, formats=FORMATS)
        if image.width * image.height > most_pixels:
            raise Refusal(
                f"That image is {image.width} × {image.height}. The limit is {most_pixels // 10**6} megapixels."
            )
        if max(image.size) > LONGEST_SIDE:
            raise Refusal(f"That image is {image.width} × {image.height}. A side can be at most {LONGEST_SIDE:,}.")
        if enough:
            image.draft(None, (enough, enough))
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode == "I;16":
            image = image.point(lambda grey: grey / 257)  # Converting would clip it to white.
        mode = "RGBA" if image.has_transparency_data else "RGB"
        # A WebP is always copied, because Pillow's reader breaks once its `info` is cleared.
        pixels = image if image.mode == mode and image.format != "WEBP" else image.convert(mode)
        pixels.load()
    except UnidentifiedImageError:
        raise Refusal("That file is not a PNG, JPEG, WebP or GIF image.") from None
    except (OSError, SyntaxError, ValueError, TypeError, LookupError, EOFError, struct.error) as error:
        raise Refusal(f"That image is damaged ({error}).") from None
    pixels.info = {}
    return pixels


def picture(file: IO[bytes]) -> bytes:
    image = open_upright(file, PICTURE_PIXELS, PICTURE_SIDE)
    scale = min(1, PICTURE_SIDE / max(image.size))
    width, height = (max(1, round(side * scale)) for side in image.size)
    return webp(image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3))


def portrait(file: IO[bytes]) -> bytes:
    """A square, cut from near the top of a tall image, where the face is."""
    image = open_upright(file, PICTURE_PIXELS, PORTRAIT_SIDE)
    side = min(PORTRAIT_SIDE, *image.size)
    return webp(ImageOps.fit(image, (side, side), Image.Resampling.LANCZOS, centering=(0.5, 0.2)))


def webp(image: Image.Image) -> bytes:
    encoded = BytesIO()
    image.save(encoded, "WEBP", quality=85, method=2)
    return encoded.getvalue()
