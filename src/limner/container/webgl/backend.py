"""Turns the commands that JavaScript has queued into a `gfx` command list, with no work for any one draw."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from limner.container.webgl import programs, words
from limner.container.webgl.programs import Text
from limner.container.webgl.resources import Resources
from limner.container.webgl.transfers import DrawingBuffer, Transfers
from limner.gfx.commands import DRAW, RenderPass
from limner.gfx.descriptors import BufferInfo, ColorTarget, DepthTarget, Handle, PassInfo, TextureInfo
from limner.gfx.formats import Format
from limner.shader.program import Program
from limner.shader.types import Dimension

if TYPE_CHECKING:
    from limner.container.host import Host

_ROW = DRAW.itemsize // 4
_OWN = [
    "buffer",
    "write",
    "texture",
    "pipeline",
    "geometry",
    "bindings",
    "destroy",
    "compile",
    "link",
    "painter",
    "render",
    "picture",
]
_MOVES = ("upload", "upload_picture", "upload_compressed", "blank", "clear", "mipmaps", "blit", "copy", "read")


class Backend:
    """For one global scope, the page's or a worker's."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._memory = host.engine.shared["webgl"]
        self._commands = host.device.commands()
        self.resources = Resources(self._commands, host.reserve)
        self._programs: dict[int, Program] = {}
        self._pictures: dict[int, int] = {}
        moves = Transfers(host, self._commands, self.resources)
        self._handlers: dict[str, Callable[..., Any]] = {
            **{name: getattr(self, f"_{name}") for name in _OWN},
            **{name: getattr(moves, name) for name in _MOVES},
        }

    def run(self, queued: list[list[Any]]) -> Any:
        """Gives what the last command gave. A first argument of `{at, size}` stands for bytes in shared memory."""
        result = None
        for name, first, *rest in queued:
            if isinstance(first, dict):
                first = self._memory[first["at"] : first["at"] + first["size"]]
            result = self._handlers[name](first, *rest)
        self._host.device.submit(self._commands)
        return result

    def close(self) -> None:
        for number in list(self.resources):
            self._destroy(number)
        self._host.device.submit(self._commands)

    def _buffer(self, number: int, size: int) -> None:
        self.resources.add(number, BufferInfo(size))

    def _write(self, data: memoryview, number: int, offset: int) -> None:
        self._commands.update_buffer(self.resources.handle(number), np.frombuffer(data, np.uint8), offset)

    def _texture(self, number: int, dimension: str, format: str, sizes: dict[str, int]) -> None:
        self.resources.add(number, TextureInfo(dimension=Dimension(dimension), format=Format[format], **sizes))

    def _pipeline(self, number: int, row: list[int]) -> None:
        self.resources.add(number, words.pipeline(programs.with_outputs(self._programs[row[0]], row[1]), row[2:]))

    def _geometry(self, number: int, row: list[int]) -> None:
        def keep(value: Sequence[int]) -> Handle:
            buffer = self.resources.add(number, BufferInfo(16))
            self._commands.update_buffer(buffer, np.array(value, np.int32))
            return buffer

        self.resources.add(number, words.geometry(self._programs[row[0]], row[1:], self.resources.handle, keep))

    def _bindings(self, number: int, row: list[int]) -> None:
        self.resources.add(number, words.bindings(row, self.resources.handle))

    def _destroy(self, number: int) -> None:
        self.resources.remove(number)
        self._programs.pop(number, None)
        if number in self._pictures:
            self._host.pictures.remove(self._pictures.pop(number))

    def _compile(self, text: list[Any]) -> str:
        return programs.compile_log(Text(*text))

    def _link(self, number: int, vertex: list[Any], fragment: list[Any]) -> str | dict[str, Any]:
        result = programs.linked(Text(*vertex), Text(*fragment))
        if isinstance(result, str):
            return result
        self._programs[number], reflection = result
        return reflection

    def _painter(self, number: int) -> None:
        self._programs[number] = programs.painter()

    def _render(self, data: memoryview, counts: list[int], colors: list[list[Any]], depth: list[Any] | None) -> None:
        """`data` is room for rows of DRAW, then the uniform words. `counts` starts with the size of that room."""
        room, rows, calls, triangles = counts
        shared, surface = np.frombuffer(data, np.int32), self.resources.surface
        table, uniforms = shared[: rows * _ROW].reshape(rows, _ROW).copy(), shared[room:].view(np.uint32).copy()
        table[:, :3] = self.resources.handles[table[:, :3]]
        targets = tuple(
            ColorTarget(surface(place), clear and tuple(clear), store, resolve and surface(resolve))
            for place, clear, store, resolve in colors
        )
        info = PassInfo(targets, DepthTarget(surface(depth[0]), *depth[1:]) if depth else None)
        self._commands.add(RenderPass(info, table.reshape(-1).view(DRAW), uniforms))
        self._host.count(draw_calls=calls, triangles=triangles)

    def _picture(self, number: int, premultiplied: bool, p3: bool) -> int:
        if number not in self._pictures:
            surface, format = self.resources.surface([number]), self.resources.texture(number).format
            picture = DrawingBuffer(self._host, surface, format, premultiplied, p3)
            self._pictures[number] = self._host.pictures.add(picture)
        return self._pictures[number]
