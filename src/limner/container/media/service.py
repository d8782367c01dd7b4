"""What js/media calls. A source is an absolute URL, or a file's bytes."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import itertools
import weakref
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from limner.container.bridge import Thrown, exposed
from limner.container.loading import path_of, type_of
from limner.container.media import bitmaps, decoding, drawings
from limner.container.media.bitmaps import Held
from limner.container.media.movies import Video
from limner.container.media.voices import Voices
from limner.container.pictures import Pixels
from limner.errors import LimnerError
from limner.resources.sound import RATE, WAVES, Sound

if TYPE_CHECKING:
    from limner.container.host import Host
    from limner.container.media.clips import Clip

_Source = str | memoryview
_MOST_FILES_SEEN = 5000


class Service:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._images: weakref.WeakValueDictionary[str, Held] = weakref.WeakValueDictionary()
        self._clips: dict[str, Clip] = {}
        self._voices = Voices(host)

    def close(self) -> None:
        self._voices.close()

    @exposed
    def open_image(self, source: _Source) -> dict[str, Any]:
        """Images of one file share their pixels."""
        with self._opening(source, "an image"):
            if not isinstance(source, str):
                return self._add(Held(decoding.decode(bytes(source)), self._host.reserve))
            held = self._images.get(source) or Held(self._host.images.get(source), self._host.reserve)
        if path_of(source) is not None:
            self._images[source] = held
        return self._add(held)

    @exposed
    def redraw(self, id: int, width: int, height: int) -> dict[str, Any]:
        """An SVG image at another size."""
        text = cast(drawings.Drawing, self._host.pictures[id].pixels()).text
        with self._opening(memoryview(b""), "an image"):
            return self._add(Held(drawings.draw(text, width, height), self._host.reserve))

    @exposed
    def store(self, id: int | None, width: int, height: int, data: memoryview) -> int:
        """A 2D canvas's pixels, in place of those that it stored before."""
        pixels = bitmaps.from_bytes(width, height, data, True)
        if id is None:
            return self._host.pictures.add(Held(pixels, self._host.reserve))
        cast(Held, self._host.pictures[id]).replace(pixels)
        return id

    @exposed
    def pixels(self, id: int) -> tuple[int, int, Any, bool]:
        rgba = self._host.pictures[id].pixels().multiplied()
        return rgba.shape[1], len(rgba), rgba, bool(rgba[..., 3].min(initial=255) == 255)

    @exposed
    def encode(self, id: int, kind: str | None, quality: object) -> tuple[str, bytes]:
        return decoding.encode(self._host.pictures[id].pixels(), str(kind), quality)

    @exposed
    def bitmap(self, picture: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
        if "data" in picture:
            pixels = bitmaps.from_bytes(picture["width"], picture["height"], picture["data"], False)
        else:
            pixels = self._host.pictures[picture["id"]].pixels()
        if options["crop"]:
            pixels = bitmaps.cropped(pixels, options["crop"])
        if tuple(options["size"]) != pixels.rgba.shape[1::-1]:
            pixels = bitmaps.resized(pixels, options["size"][0], options["size"][1], options["quality"])
        rgba = pixels.multiplied() if options["premultiply"] else pixels.straight()
        rgba = np.array(rgba[::-1] if options["flip"] else rgba, order="C")
        return self._add(Held(Pixels(rgba, options["premultiply"]), self._host.reserve))

    @exposed
    def open_video(self, source: _Source) -> dict[str, Any]:
        with self._opening(source, "video"):
            video = Video(data := self._read(source))
        weakref.finalize(video, self._host.reserve, -len(data))
        self._host.reserve(len(data))
        sound = None
        with contextlib.suppress(ValueError):  # It may have none.
            sound = self._clip(source, data)
        picture = {"id": self._host.pictures.add(video), "width": video.width, "height": video.height}
        return {"picture": picture, "duration": video.duration, "sound": sound}

    @exposed
    def seek(self, id: int, time: float) -> None:
        cast(Video, self._host.pictures[id]).time = time

    @exposed
    def open_sound(self, source: _Source) -> dict[str, Any]:
        with self._opening(source, "sound"):
            return self._clip(source, None)

    @exposed
    def samples(self, key: str, rate: float) -> list[Any]:
        clip = self._clips[key]
        return list(clip.sound.stereo(round(rate)).T[: clip.channels])

    @exposed
    def wave(self, name: str, cycles: memoryview) -> Any:
        """Its height after each of those numbers of cycles."""
        return WAVES[name](np.frombuffer(cycles, np.float64)).astype(np.float32)

    @exposed
    def audible(self) -> bool:
        return self._host.sounds is not None

    @exposed
    def cue(self, id: int, what: Mapping[str, Any], cue: Mapping[str, Any]) -> None:
        """`what` is a clip, a tone, or an AudioBuffer's samples."""
        clip = self._clips.get(what.get("clip", ""))

        def sound() -> Sound:
            if "samples" in what:
                samples = np.column_stack([np.frombuffer(each, np.float32) for each in what["samples"]])
                return Sound(np.nan_to_num(samples), what["rate"])
            if clip:
                return clip.sound
            pitches = np.clip(np.abs(what["pitches"]), 0, RATE / 2)
            return Sound.tone(pitches, what["seconds"], what["wave"], volume=1, fade=False)

        self._voices.cue(id, clip.name if clip else "oscillator" if "wave" in what else "buffer", sound, cue)

    @exposed
    def level(self, id: int, volume: float, pan: float) -> None:
        self._voices.level(id, volume, pan)

    @exposed
    def stop(self, id: int, time: float, finished: bool) -> None:
        self._voices.stop(id, time, finished)

    def _add(self, held: Held) -> dict[str, Any]:
        height, width = held.pixels().rgba.shape[:2]
        scalable = isinstance(held.pixels(), drawings.Drawing)
        return {
            "id": self._host.pictures.add(held),
            "width": width,
            "height": height,
            "still": True,
            "scalable": scalable,
        }

    def _read(self, source: _Source) -> bytes:
        return self._host.read(source) if isinstance(source, str) else bytes(source)

    def _clip(self, source: _Source, data: bytes | None) -> dict[str, Any]:
        from limner.container.media.clips import Clip

        key = source if isinstance(source, str) else hashlib.sha256(source).hexdigest()
        if key not in self._clips:
            data = data or self._read(source)
            name = _name(source) if isinstance(source, str) else self._file_holding(data) or "buffer"
            self._clips[key] = Clip(data, name, self._host.reserve)
        return {"clip": key, "duration": self._clips[key].duration, "channels": self._clips[key].channels}

    def _file_holding(self, data: bytes) -> str | None:
        """Web Audio is given bytes, not a name, and a test wants the name."""
        files = self._host.files
        return next((path for path, size in self._sound_files if size == len(data) and files.read(path) == data), None)

    @functools.cached_property
    def _sound_files(self) -> list[tuple[str, int]]:
        files, found = self._host.files, []
        with contextlib.suppress(OSError):
            for path in itertools.islice(files.walk(), _MOST_FILES_SEEN):
                if type_of(path).startswith(("audio/", "video/")):
                    found.append((path, files.size(path)))
        return found

    @contextlib.contextmanager
    def _opening(self, source: _Source, kind: str) -> Iterator[None]:
        """The game gets an error event, and the user a line in the report. That may tell of a missing extra."""
        try:
            yield
        except (ValueError, LimnerError) as error:
            message = f"{_name(source)}: cannot be read as {kind}: {error}"
            # Engines try small inline files to see which formats are supported.
            if isinstance(error, LimnerError) or (isinstance(source, str) and not source.startswith("data:")):
                self._host.warn(message)
            raise Thrown("EncodingError", message) from None


def _name(source: _Source) -> str:
    return (path_of(source) or source[:200]) if isinstance(source, str) else "the data"
