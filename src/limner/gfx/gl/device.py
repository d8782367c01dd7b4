"""The commands, as OpenGL calls."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.errors import DeviceError
from limner.gfx.commands import (
    Blit,
    Clear,
    CommandList,
    CopyBuffer,
    Create,
    Destroy,
    MakeMipmaps,
    Read,
    RenderPass,
    UpdateBuffer,
    UpdateTexture,
)
from limner.gfx.descriptors import (
    BufferInfo,
    Filter,
    GeometryInfo,
    Handle,
    PipelineInfo,
    Surface,
    TextureInfo,
)
from limner.gfx.device import Device
from limner.gfx.formats import Encoding
from limner.gfx.gl.context import Context, gl, take_error
from limner.gfx.gl.drawing import Drawer
from limner.gfx.gl.srgb import Converter
from limner.gfx.gl.state import State
from limner.gfx.gl.textures import Layer, Texture, Textures
from limner.gfx.gl.watchdog import Watchdog
from limner.shader.types import Dimension

_CAUSES = {
    gl.GL_OUT_OF_MEMORY: "ran out of memory",
    gl.GL_INVALID_VALUE: "refuses a value, such as the size of a texture",
    gl.GL_INVALID_FRAMEBUFFER_OPERATION: "cannot draw to or read a texture of one of these formats",
}


def _complaint(error: int) -> DeviceError:
    return DeviceError(f"the OpenGL driver {_CAUSES.get(error, f'reports error {error:#x}')}", fix="use the cpu device")


class GLDevice(Device):
    name = "gl"

    def __init__(self, hardware_only: bool = False, context: Context | None = None) -> None:
        super().__init__()
        self._context: Context | None = context or Context(hardware_only)
        self._description = f"{self._context.renderer}, OpenGL {self._context.version}"
        self._resources: dict[Handle, Any] = {}
        self._context.make_current()
        for feature in (gl.GL_TEXTURE_CUBE_MAP_SEAMLESS, gl.GL_SCISSOR_TEST):
            gl.glEnable(feature)
        gl.glDisable(gl.GL_DITHER)
        for direction in (gl.GL_PACK_ALIGNMENT, gl.GL_UNPACK_ALIGNMENT):
            gl.glPixelStorei(direction, 1)
        self.max_samplers = min(self.max_samplers, int(gl.glGetIntegerv(gl.GL_MAX_TEXTURE_IMAGE_UNITS)))
        self._state = State()
        self._textures = Textures(self._state)
        watchdog = Watchdog(self._textures, self._context.renderer)
        self._drawer = Drawer(self._state, watchdog, self._resources)
        self._converter = Converter(self._state, self._textures, watchdog)
        self._context.release()

    def describe(self) -> str:
        return self._description

    def close(self) -> None:
        if self._context is not None:
            self._context.close()
            self._context = None
            self._resources.clear()

    def submit(self, commands: CommandList) -> list[NDArray[Any]]:
        if self._context is None:
            raise DeviceError("this device is closed")
        self._context.make_current()
        try:
            results = super().submit(commands)
            if error := take_error():
                raise _complaint(error)
            return results
        except gl.GLError as error:
            raise _complaint(error.err) from None
        finally:
            self._context.release()

    def _layer(self, surface: Surface) -> Layer:
        return Layer(self._resources[surface.texture], surface.level, surface.layer)

    def _create(self, command: Create) -> None:
        handle, info = command
        self._resources[handle] = self._textures.create(info) if isinstance(info, TextureInfo) else info
        if isinstance(info, BufferInfo):
            self._resources[handle] = int(gl.glGenBuffers(1))
            gl.glBindBuffer(gl.GL_COPY_WRITE_BUFFER, self._resources[handle])
            gl.glBufferData(gl.GL_COPY_WRITE_BUFFER, info.size, np.zeros(info.size + 1, np.uint8), gl.GL_DYNAMIC_DRAW)
        elif isinstance(info, PipelineInfo):
            self._drawer.add_pipeline(info)

    def _destroy(self, command: Destroy) -> None:
        resource = self._resources.pop(command.handle)
        if isinstance(resource, Texture):
            self._textures.delete(resource)
        elif isinstance(resource, int):
            gl.glDeleteBuffers(1, [resource])
        elif isinstance(resource, PipelineInfo):
            self._drawer.remove_pipeline(resource)
        elif isinstance(resource, GeometryInfo):
            self._drawer.remove_geometry(command.handle)

    def _update_buffer(self, command: UpdateBuffer) -> None:
        gl.glBindBuffer(gl.GL_COPY_WRITE_BUFFER, self._resources[command.buffer])
        gl.glBufferSubData(gl.GL_COPY_WRITE_BUFFER, command.offset, len(command.data), command.data)

    def _copy_buffer(self, command: CopyBuffer) -> None:
        points = gl.GL_COPY_READ_BUFFER, gl.GL_COPY_WRITE_BUFFER
        for point, handle in zip(points, (command.source, command.target)):
            gl.glBindBuffer(point, self._resources[handle])
        gl.glCopyBufferSubData(*points, command.source_offset, command.target_offset, command.size)

    def _update_texture(self, command: UpdateTexture) -> None:
        self._textures.update(self._layer(command.surface), command.x, command.y, command.pixels)

    def _blit(self, command: Blit) -> None:
        source, target = self._layer(command.source), self._layer(command.target)
        scales = command.source_rect[2:] != command.target_rect.upright()[2:]
        places = source, command.source_rect, target, command.target_rect
        filter = command.filter if scales else Filter.NEAREST
        converts = scales or source.format is not target.format
        if converts and Encoding.SRGB in (source.format.encoding, target.format.encoding):
            self._converter.blit(*places, filter)
        else:
            self._textures.blit(*places, filter, command.depth, command.stencil)

    def _clear(self, command: Clear) -> None:
        layer = self._layer(command.surface)
        self._textures.bind([layer])
        self._textures.clear(0, layer.format, *command[1:])

    def _make_mipmaps(self, command: MakeMipmaps) -> None:
        texture = self._resources[command.texture]
        if texture.info.format.encoding is Encoding.SRGB and texture.info.dimension is not Dimension.D3:
            self._converter.make_mipmaps(texture)
        elif texture.info.levels > 1:
            self._state.edit_texture(texture.target, texture.name)
            self._state.enable(gl.GL_FRAMEBUFFER_SRGB, True)
            gl.glGenerateMipmap(texture.target)

    def _read(self, command: Read) -> NDArray[Any]:
        layer = self._layer(command.surface)
        pixels = self._textures.read(layer, command.rect or layer.whole)
        return pixels[::-1].copy() if command.flip else pixels

    def _render_pass(self, command: RenderPass) -> None:
        colors, depth = command.info.colors, command.info.depth
        layers = [self._layer(target.surface) for target in (*colors, depth) if target is not None]
        whole = layers[0].whole
        self._textures.bind(layers)
        for number, (color, layer) in enumerate(zip(colors, layers)):
            self._textures.clear(number, layer.format, whole, color.clear)
        if depth is not None:
            self._textures.clear(0, layers[-1].format, whole, None, depth.clear, depth.clear_stencil)
        self._drawer.draw(command, [layer.texture.is_padded for layer in layers[: len(colors)]])
        for color, layer in zip(colors, layers):
            if color.resolve is not None:
                self._textures.blit(layer, whole, self._layer(color.resolve), whole, Filter.NEAREST)
