"""Runs of frames as files: numbered images, a GIF or an MP4. Each frame is written as it comes, and none is kept."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from limner.errors import AssetError, UsageError, extra
from limner.math.arrays import number
from limner.resources.files import PathLike, replacing
from limner.resources.images import FORMATS, over_black, write_image

_FRAME_NUMBER = re.compile(r"%(0\d{1,2})?d")
_VIDEO_RATES = 0.01, 1000
_BT709, _SRGB_CURVE, _TV_RANGE = 1, 13, 1  # As H.273 and FFmpeg number them.


def is_numbered(path: str) -> bool:
    return bool(_FRAME_NUMBER.search(path))


def numbered(path: str, index: int) -> str:
    return _FRAME_NUMBER.sub(lambda match: match[0] % index, path)


def is_movie(path: str, count: int) -> bool:
    """Whether `count` frames go into one file of that name. A name that cannot take them is an error."""
    suffix, has_number = Path(path).suffix.lower(), _FRAME_NUMBER.search(path)
    if suffix == ".mp4":
        if has_number:
            raise UsageError(f"{path}: a video is one file", fix=f"take {has_number[0]} out of its name")
        return True
    if suffix not in FORMATS:
        raise UsageError(
            f"{path}: cannot tell an image format from this name", fix=f"end it in {', '.join(FORMATS)}, .mp4"
        )
    if count > 1 and not has_number and suffix != ".gif":
        fix = "number them, as in frames/%04d.png, or write a .gif or an .mp4"
        raise UsageError(f"{count} frames would all be written to {path}", fix=fix)
    return count > 1 and not has_number


def save_frames(frames: Iterable[Any], path: PathLike, fps: float = 30) -> None:
    """Write `Frame`s or RGBA arrays as a `.gif`, an `.mp4`, or images numbered from 0, as in `frames/%04d.png`.

    A file is written whole or not at all. Pass a generator, and memory does not grow with the number of frames.
    """
    name, pictures, fps = os.fspath(path), _pictures(frames), number(fps, "fps", above=0)
    ahead = list(itertools.islice(pictures, 2))
    if not ahead:
        raise UsageError(f"{name}: there are no frames to write")
    pictures = itertools.chain(ahead, pictures)
    if not is_movie(name, len(ahead)):
        for index, picture in enumerate(pictures):
            write_image(numbered(name, index), picture)
        return
    with replacing(name) as file:
        if name.lower().endswith(".gif"):
            from limner.tools.gif import write_gif

            write_gif(file, pictures, fps)
        else:
            _write_video(file, name, pictures, ahead[0].shape, fps)


def _pictures(frames: Iterable[Any]) -> Iterator[NDArray[np.uint8]]:
    shape = None
    for index, frame in enumerate(frames):
        picture = np.asarray(getattr(frame, "color", frame))
        if picture.dtype != np.uint8 or picture.shape[2:] != (4,) or not picture.size:
            raise UsageError(f"frame {index} is neither a Frame with colour nor a (rows, columns, 4) array of uint8")
        if picture.shape != (shape := shape or picture.shape):
            raise UsageError(f"frame {index} has the shape {picture.shape}, but those before it have {shape}")
        yield picture


def _write_video(
    file: BinaryIO, name: str, pictures: Iterable[NDArray[np.uint8]], shape: tuple[int, ...], fps: float
) -> None:
    """H.264 with halved chroma, which every player takes. That needs even sides, so an odd one repeats its edge."""
    av = extra("av", "video")
    if not _VIDEO_RATES[0] <= fps <= _VIDEO_RATES[1]:
        raise UsageError(f"a video has from {_VIDEO_RATES[0]} to {_VIDEO_RATES[1]} frames a second, not {fps:g}")
    height, width, _ = shape
    padding = (0, height % 2), (0, width % 2), (0, 0)
    try:
        with av.open(file, "w", format="mp4") as container:
            stream = container.add_stream("libx264", Fraction(fps).limit_denominator(1001), {"crf": "17"})
            codec = stream.codec_context
            codec.width, codec.height, codec.pix_fmt = width + width % 2, height + height % 2, "yuv420p"
            codec.colorspace = codec.color_primaries = _BT709  # Left unsaid, a player would guess from the size.
            codec.color_trc, codec.color_range = _SRGB_CURVE, _TV_RANGE
            for index, picture in enumerate(pictures):
                frame = av.VideoFrame.from_ndarray(np.pad(over_black(picture), padding, "edge"), "rgb24")
                frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")
                frame.pts = index
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
    except av.FFmpegError as error:
        raise AssetError(f"{name}: cannot be written as {width}x{height} video: {error.strerror}") from None
