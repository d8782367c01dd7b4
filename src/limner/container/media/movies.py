"""Video, and the sound formats that come in its containers, through PyAV."""

from __future__ import annotations

import contextlib
import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.container.pictures import Pixels
from limner.errors import extra
from limner.gfx.descriptors import MAX_TEXTURE_SIZE

# Left to itself FFmpeg also reads playlists, which name other files and hosts. These formats hold all their data.
_FORMATS = {
    "mov": rb"....(ftyp|moov|mdat|wide|free)",
    "matroska": rb"\x1a\x45\xdf\xa3",
    "ogg": rb"OggS",
    "aac": rb"\xff[\xf0\xf1\xf8\xf9]",
}
_SEEK_GAP = 2.0  # Seconds. Nearer frames are reached by decoding those between.
_ROUNDING = 1e-3  # WebM counts milliseconds.
_WITH_ALPHA = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
# Scaling flags: bilinear, with exact rounding and full chroma, and the same on every processor.
_EXACT = 0x2 | 0x2000 | 0x40000 | 0x80000


def format_of(data: bytes) -> str | None:
    return next((name for name, start in _FORMATS.items() if re.match(start, data, re.DOTALL)), None)


def _open(data: bytes) -> Any:
    if (format := format_of(data)) is None:
        raise ValueError("it is not MP4, WebM, Ogg or AAC")
    av = extra("av", "video")
    try:
        return av.open(io.BytesIO(data), format=format, options={"max_pixels": str(MAX_TEXTURE_SIZE * 4096)})
    except av.FFmpegError as error:
        raise ValueError(error.strerror) from None


def _frames(container: Any, stream: Any) -> Iterator[Any]:
    """A file that is damaged ends where the damage starts."""
    av, decoder = extra("av", "video"), stream.codec_context
    # WebM keeps alpha beside the picture, where only libvpx looks for it.
    if decoder.name in _WITH_ALPHA and "alpha_mode" in map(str.lower, stream.metadata):
        decoder = av.CodecContext.create(_WITH_ALPHA[decoder.name], "r")
    with contextlib.suppress(av.FFmpegError):
        for packet in container.demux(stream):
            yield from decoder.decode(packet)


def _duration(container: Any, stream: Any) -> float:
    if stream.duration:
        return float(stream.duration * stream.time_base)
    if container.duration:
        return float(container.duration / 1e6)
    # A recording that was streamed to its file never went back to write its length.
    ends = [packet.pts + (packet.duration or 0) for packet in container.demux(stream) if packet.pts is not None]
    container.seek(0)
    return float(max(ends, default=0) * stream.time_base)


def sound_info(data: bytes) -> tuple[float, int, int]:
    """The duration, rate and number of channels."""
    with _open(data) as container:
        if not container.streams.audio or not container.streams.audio[0].codec_context:
            raise ValueError("it holds no sound")
        stream = container.streams.audio[0]
        return _duration(container, stream), stream.codec_context.rate, stream.codec_context.channels


def sound_samples(data: bytes, rate: int, channels: int, most: int) -> NDArray[np.float32]:
    """Up to about `most` samples, shaped (N, channels)."""
    converter = extra("av", "video").AudioResampler("fltp", "mono" if channels == 1 else "stereo", rate)
    parts, count = [np.zeros((channels, 0), np.float32)], 0
    with _open(data) as container:
        for frame in _frames(container, container.streams.audio[0]):
            parts += [each.to_ndarray() for each in converter.resample(frame)]
            if (count := count + frame.samples) >= most:
                break
    return np.hstack(parts).T


class Video:
    """A picture that shows the frame at `time`. Only the frames that are asked for are converted."""

    _shown: Any
    _next: Any

    def __init__(self, data: bytes) -> None:
        self._container = _open(data)
        if not self._container.streams.video or not self._container.streams.video[0].codec_context:
            raise ValueError("it holds no video")
        self._stream = self._container.streams.video[0]
        self._start = float((self._stream.start_time or 0) * self._stream.time_base)
        self.duration, self.time = _duration(self._container, self._stream), 0.0
        self._restart()
        if self._shown is None:
            raise ValueError("its first frame cannot be decoded")
        self._size = {"width": self._shown.width, "height": self._shown.height}
        self._turns = round(self._shown.rotation / 90)
        self.width, self.height = list(self._size.values())[:: -1 if self._turns % 2 else 1]
        if max(self.width, self.height) > MAX_TEXTURE_SIZE:
            raise ValueError(f"it is {self.width}x{self.height}, and the longest side may be {MAX_TEXTURE_SIZE}")
        self._converted: tuple[Any, Pixels] | None = None

    def pixels(self) -> Pixels:
        wanted, last = self._start + self.time + _ROUNDING, self._shown
        if not _time(last) <= wanted <= _time(last) + _SEEK_GAP:
            with contextlib.suppress(extra("av", "video").FFmpegError):  # A damaged file keeps its last frame.
                self._container.seek(int(wanted / self._stream.time_base), stream=self._stream)
            self._restart()
            self._shown = self._shown or last
        while self._next is not None and _time(self._next) <= wanted:
            self._shown, self._next = self._next, next(self._coming, None)
        if self._converted is None or self._converted[0] is not self._shown:
            rgba = self._shown.to_ndarray(format="rgba", interpolation=_EXACT, **self._size)
            self._converted = self._shown, Pixels(np.ascontiguousarray(np.rot90(rgba, self._turns)), False)
        return self._converted[1]

    def _restart(self) -> None:
        self._coming = _frames(self._container, self._stream)
        self._shown = next(self._coming, None)
        self._next = next(self._coming, None)


def _time(frame: Any) -> float:
    return float(frame.time or 0)
