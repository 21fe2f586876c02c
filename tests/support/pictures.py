"""Images to upload."""

from io import BytesIO

from PIL import ExifTags, Image

RED, BLUE = (220, 30, 30), (30, 30, 220)
PLACE = "12 Quay Street"


def encoded(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def flag(size=(60, 90)):
    """Red above blue."""
    image = Image.new("RGB", size, BLUE)
    image.paste(RED, (0, 0, size[0], size[1] // 2))
    return image


def phone_photo(kind="JPEG", size=(60, 90)):
    """The flag as a phone stores it: on its side, with a tag that says so, and with where it was taken."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.ImageDescription] = 6, PLACE
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (51.0, 30.0, 2.0)})
    return encoded(flag(size).transpose(Image.Transpose.ROTATE_90), kind, exif=exif, xmp=PLACE.encode())


def is_upright(content):
    image = Image.open(BytesIO(content)).convert("RGB")
    top, bottom = ([image.getpixel((x, y)) for x in (2, image.width - 3)] for y in (2, image.height - 3))
    return all(r > 150 > b for r, _, b in top) and all(b > 150 > r for r, _, b in bottom)


def upload(client, path, content, name="photo.jpg"):
    return client.request("POST", f"/api/campaigns/{client.campaign}/{path}", files={"file": (name, content)})


def stored_files(server):
    return sorted(path for path in (server.settings.folder / "media").rglob("*") if path.is_file())
