"""Image files to RGBA arrays and back, top row first."""

from __future__ import annotations

import io
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from limner.errors import AssetError, UsageError
from limner.gfx.descriptors import MAX_TEXTURE_SIZE
from limner.resources.alpha import is_opaque, scaled
from limner.resources.files import PathLike, read_bytes, write_file
from limner.resources.picture import Picture

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow knows many more, but some of those run other programs to open a file.
FORMATS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".bmp": "BMP",
    ".gif": "GIF",
    ".tga": "TGA",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".ppm": "PPM",
    ".pgm": "PPM",
}
CONTAINERS = (".ktx", ".ktx2", ".dds", ".pvr", ".pkm", ".astc")
SUFFIXES = (*FORMATS, ".hdr", ".psd", *CONTAINERS)  # Those that are read. Only `FORMATS` are written.
_WITHOUT_ALPHA = {"JPEG", "BMP", "PPM"}
_SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 1},  # Under half the time of the default, for a fifth more bytes.
    "JPEG": {"quality": 95, "subsampling": 0},
    "WEBP": {"lossless": True, "exact": True},
}
# Pillow scales these PNG samples to 8 bits, but not the colour that tRNS names.
_KEY_SCALES = {"1": 255.0, "L;2": 85.0, "L;4": 17.0, "RGB;16B": 1 / 256}


def read_picture(path: PathLike) -> Picture:
    if Path(path).suffix.lower() == ".hdr":
        from limner.resources.hdr import read_hdr

        return Picture((read_hdr(path),))
    data = read_bytes(path)
    return _picture(data, os.fspath(path))


def read_image(path: PathLike) -> NDArray[Any]:
    """The picture as a viewer shows it, shaped (rows, columns, channels) or, if it is grey, (rows, columns)."""
    return _one_image(read_picture(path), os.fspath(path))


def image_from_bytes(data: bytes, name: str) -> NDArray[Any]:
    """As `read_image`, for a file that is held in another. Errors start with `name`."""
    return _one_image(_picture(bytes(data), name), name)


def _one_image(picture: Picture, name: str) -> NDArray[Any]:
    if picture.is_cube:
        raise AssetError(f"{name}: it holds the six faces of a cube, and one image is needed here")
    return picture.levels[0]


def _picture(data: bytes, path: str) -> Picture:
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):  # Of size, which has its own limit here, and of odd metadata.
            image = Image.open(io.BytesIO(data), formats=[*dict.fromkeys(FORMATS.values()), "PSD"])
            if max(image.size) > MAX_TEXTURE_SIZE:
                raise ValueError(f"it is {image.width}x{image.height}, and the longest side may be {MAX_TEXTURE_SIZE}")
            return Picture((decode_image(image),))
    except UnidentifiedImageError:
        from limner.resources.compressed import read_container

        if picture := read_container(data, path):
            return picture
        raise AssetError(f"{path}: this is not an image", fix=f"use one of {', '.join(SUFFIXES)}") from None
    except Image.DecompressionBombError:
        most = 2 * (Image.MAX_IMAGE_PIXELS or 0)
        raise AssetError(f"{path}: the image has more than {most:,} pixels", fix="scale it down") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise AssetError(f"{path}: the image cannot be decoded: {error}") from None


def decode_image(image: Image) -> NDArray[Any]:
    from PIL import ImageOps

    key = image.info.get("transparency")
    tiles = getattr(image, "tile", None)
    scale = _KEY_SCALES.get(str(tiles[0][3])) if tiles else None
    image = ImageOps.exif_transpose(image)
    if image.mode == "F":
        return np.asarray(image)
    if image.mode.startswith("I"):
        grey = np.asarray(image).clip(0, 65535).astype(np.uint16)
        return grey if key is None else np.dstack([grey, (grey != key) * np.uint16(65535)])
    if key is not None and scale is not None:
        samples = [min(int(value * scale), 255) for value in np.ravel(key)]
        image.info["transparency"] = tuple(samples) if len(samples) > 1 else samples[0]
    return np.asarray(image.convert("RGBA"))


def image_format(path: PathLike) -> str:
    """The format that a file of this name is written in."""
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise UsageError(f"{path}: cannot tell an image format from this name", fix=f"end it in {', '.join(FORMATS)}")
    return FORMATS[suffix]


def over_black(rgba: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """RGB."""
    return rgba[..., :3] if is_opaque(rgba) else scaled(rgba[..., :3], rgba[..., 3:])


def encode_image(rgba: NDArray[np.uint8], format: str = "PNG") -> bytes:
    """A format without alpha gets the picture over black."""
    from PIL import Image

    image = Image.fromarray(over_black(rgba) if format in _WITHOUT_ALPHA else rgba)
    buffer = io.BytesIO()
    buffer.name = f"picture.{format}"  # Told by a name, Pillow imports one plug-in and not five.
    try:
        image.save(buffer, **_SAVE_OPTIONS.get(format, {}))
    except (OSError, ValueError) as error:
        raise AssetError(f"this picture cannot be saved as {format}: {error}", fix="use PNG") from None
    return buffer.getvalue()


def write_image(path: PathLike, rgba: NDArray[np.uint8]) -> None:
    write_file(path, encode_image(rgba, image_format(path)))
