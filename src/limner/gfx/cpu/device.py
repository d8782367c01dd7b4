"""The commands, on memory that NumPy owns."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from limner.cores import thread_count
from limner.gfx.commands import (
    Blit,
    Clear,
    CopyBuffer,
    Create,
    Destroy,
    DrawList,
    MakeMipmaps,
    Read,
    RenderPass,
    UpdateBuffer,
    UpdateTexture,
    draw_table,
)
from limner.gfx.cpu import resampling
from limner.gfx.cpu.buffers import Buffer
from limner.gfx.cpu.images import Image, color_words, from_words, to_words
from limner.gfx.cpu.kernels.blocks import DEPTH_SLOT, STENCIL_SLOT
from limner.gfx.cpu.kernels.merge import color_slot
from limner.gfx.cpu.kernels.pixels import is_packed, plane_count
from limner.gfx.cpu.kernels.records import PLANE
from limner.gfx.cpu.rasteriser import Packed, Rasteriser, Target
from limner.gfx.cpu.stages import Framebuffer, Observing, Stages
from limner.gfx.cpu.states import State
from limner.gfx.derived import Derived, handles_of, state_keys
from limner.gfx.descriptors import (
    BufferInfo,
    ColorTarget,
    Filter,
    Handle,
    PassInfo,
    PipelineInfo,
    Surface,
    TextureInfo,
)
from limner.gfx.device import Device
from limner.jit.target import host_target

_PADDING = np.zeros(4, np.uint32)  # Shaders load uniforms in rows of up to four.
_MEMORIES: dict[type, Callable[[Any], object]] = {BufferInfo: lambda info: Buffer(info.size), TextureInfo: Image}


def _depth_word(depth: float) -> int:
    return int(np.float32(min(max(depth, 0.0), 1.0)).view(np.uint32))


class Variant(NamedTuple):
    """Another way to run a pass's draws, for an observer."""

    change: Callable[[PipelineInfo], PipelineInfo]
    observing: Observing | None = None


class CPUDevice(Device):
    name = "cpu"
    is_invariant = True

    def __init__(self) -> None:
        super().__init__()
        self._threads = thread_count()
        self._resources: dict[Handle, Any] = {}
        self._states: Derived[State] = Derived()
        self._stages: Derived[Stages] = Derived()
        self._targets: Derived[tuple[Framebuffer, Target]] = Derived()
        self._kinds: dict[tuple[Framebuffer, Variant | None], int] = {}
        self._changed: set[Handle] = set()  # Since the last pass began.
        self._stale: set[Hashable] = set()  # The keys of the states that have yet to hear of such a change.

    def describe(self) -> str:
        return f"Limner's JIT rasteriser, {host_target().isa}, {self._threads} threads"

    def close(self) -> None:
        self.__dict__.pop("_rasteriser", None)
        self._resources.clear()
        self._states, self._stages, self._targets = Derived(), Derived(), Derived()

    def _create(self, command: Create) -> None:
        handle, info = command
        make = _MEMORIES.get(type(info))
        self._resources[handle] = make(info) if make else info

    def _destroy(self, command: Destroy) -> None:
        del self._resources[command.handle]
        self._changed.discard(command.handle)
        self._stale -= self._states.keys_from(command.handle)
        self._states.drop(command.handle)
        self._stages.drop(command.handle)
        self._targets.drop(command.handle)

    def _update_buffer(self, command: UpdateBuffer) -> None:
        self._resources[command.buffer].write(command.offset, command.data)
        self._changed.add(command.buffer)

    def _copy_buffer(self, command: CopyBuffer) -> None:
        data = self._resources[command.source].data[command.source_offset :][: command.size]
        self._resources[command.target].write(command.target_offset, data)
        self._changed.add(command.target)

    def _image(self, surface: Surface) -> Image:
        image: Image = self._resources[surface.texture]
        return image

    def _written(self, surface: Surface) -> Image:
        image = self._image(surface)
        image.changed()
        self._changed.add(surface.texture)
        return image

    def _update_texture(self, command: UpdateTexture) -> None:
        surface, image = command.surface, self._written(command.surface)
        format = image.info.format
        words = to_words(command.pixels.clip(0, 1) if format.is_depth else command.pixels, format)
        target = image.texels(surface.level)[:, surface.layer :, command.y :, command.x :]
        target[tuple(map(slice, words.shape))] = words

    def _read(self, command: Read) -> NDArray[Any]:
        image = self._image(command.surface)
        words = image.area(command.surface, command.rect)[: plane_count(image.info.format)]
        return from_words(words[:, ::-1] if command.flip else words, image.info.format, self._threads)

    def planes(self, texture: Handle, level: int) -> NDArray[np.uint32]:
        """A level's words in place, shaped (planes, samples, layers, rows, columns). Stencil comes after depth."""
        image = self._written(Surface(texture))
        texels = image.texels(level)
        return texels.reshape(-1, image.info.samples, *texels.shape[1:])

    def _clear(self, command: Clear) -> None:
        image = self._written(command.surface)
        format, planes = image.info.format, []
        if format.is_depth:
            planes.append((_depth_word(command.depth or 0), 0 if command.depth is None else 0xFFFFFFFF))
            planes += [(command.stencil or 0, 0 if command.stencil is None else command.stencil_mask & 0xFF)]
        elif command.color is not None:
            masks = [0xFFFFFFFF * written for written in command.color_mask]
            packed = [sum(mask & 0xFF << 8 * channel for channel, mask in enumerate(masks))]
            planes += zip(color_words(command.color, format), packed if is_packed(format) else masks)
        area = image.area(command.surface, command.rect)
        for start, (word, mask) in zip(range(0, len(area), image.info.samples), planes):
            samples = area[start : start + image.info.samples]
            samples &= ~mask & 0xFFFFFFFF
            samples |= word & mask

    def _blit(self, command: Blit) -> None:
        source, target = self._image(command.source), self._written(command.target)
        words, rect, info = source.area(command.source), command.target_rect, source.info
        if info.samples > 1 and not info.format.is_depth:
            mean = Surface(next(self._handles))
            self._create(Create(mean.texture, replace(info, samples=1)))
            self._render_pass(DrawList().finish(PassInfo((ColorTarget(command.source, resolve=mean),))))
            words = self._image(mean).area(mean)
            self._destroy(Destroy(mean.texture))
        elif info.samples > 1:
            words = words[:: info.samples]
        x, y, width, height = command.source_rect
        scales = (width, height) != (abs(rect.width), abs(rect.height))
        if info.format is target.info.format and not scales:
            flipped = target.area(command.target, rect.upright())[:, :: np.sign(rect.height), :: np.sign(rect.width)]
            planes = slice(int(not command.depth), None if command.stencil else 1)
            flipped[planes] = words[planes, y : y + height, x : x + width]
            return
        rest = command.target, rect, command.filter if scales else Filter.NEAREST, self._threads
        resampling.blit(words, info.format, command.source_rect, target, *rest)

    def _make_mipmaps(self, command: MakeMipmaps) -> None:
        resampling.make_mipmaps(self._written(Surface(command.texture)), self._threads)

    def _render_pass(self, command: RenderPass) -> None:
        target, packed = self._pack(command)
        self._rasteriser.run(target, packed)

    @functools.cached_property
    def _rasteriser(self) -> Rasteriser:
        return Rasteriser(self._threads)

    def _pack(self, command: RenderPass, variant: Variant | None = None) -> tuple[Target, Packed]:
        self._targets.limit()
        framebuffer, target = self._targets.get(command.info) or self._target(command.info)
        table = draw_table(command)
        for surface in command.info.written:
            self._written(surface)
        if self._states.limit():
            self._stale.clear()
        keys = state_keys(table, self._kinds.setdefault((framebuffer, variant), len(self._kinds)))
        states: list[Any] = list(map(self._states.get, keys))
        if not all(states):
            states = [self._states.get(key) or self._state(key, framebuffer, variant) for key in keys]
        self._stale.update(*map(self._states.keys_from, self._changed))
        self._changed.clear()
        for key in self._stale.intersection(keys):
            self._states.get(key).refresh()  # type: ignore[union-attr]
            self._stale.remove(key)
        return target, self._rasteriser.pack(target, states, table, np.concatenate([command.uniforms, _PADDING]))

    def _state(self, key: bytes, framebuffer: Framebuffer, variant: Variant | None) -> State:
        pipeline, geometry, bindings = handles = handles_of(key)
        resources, bound = self._resources, self._resources[bindings].textures if bindings else ()
        textures = [(resources[texture], sampler) for texture, sampler in bound]
        info = variant.change(resources[pipeline]) if variant else resources[pipeline]

        def stages_for(*inputs: Any) -> Stages:
            shape = pipeline, framebuffer, variant, *inputs
            if known := self._stages.get(shape):
                return known
            stages = Stages(info, framebuffer, variant.observing if variant else None, *inputs)
            return self._stages.add(shape, stages, [pipeline])

        state = State(info, resources[geometry], resources, textures, stages_for)
        self._stale.add(key)
        sources = *handles, *resources[geometry].buffers, *(texture for texture, _ in bound)
        return self._states.add(key, state, sources)

    def _target(self, info: PassInfo) -> tuple[Framebuffer, Target]:
        planes: list[tuple[int, ...]] = []

        def attach(
            surface: Surface, number: int, slot: int, clear: int | None, store: bool, mean: bool = False
        ) -> None:
            image = self._image(surface)
            for sample in range(image.info.samples):
                address, pitch = image.plane_address(surface, number * image.info.samples + sample)
                planes.append((address, pitch, slot + sample, clear is not None, store, clear or 0, mean))

        formats = tuple(self._image(color.surface).info.format for color in info.colors)
        for index, (color, format) in enumerate(zip(info.colors, formats)):
            for number in range(plane_count(format)):
                clear = None if color.clear is None else color_words(color.clear, format)[number]
                attach(color.surface, number, color_slot(index, number, 0), clear, color.store)
                if color.resolve is not None:
                    attach(color.resolve, number, color_slot(index, number, 4), None, store=True, mean=True)
        depth, depth_format = info.depth, None
        if depth is not None:
            depth_format = self._image(depth.surface).info.format
            attach(depth.surface, 0, DEPTH_SLOT, None if depth.clear is None else _depth_word(depth.clear), depth.store)
            if depth_format.stencil:
                clear = None if depth.clear_stencil is None else depth.clear_stencil & 0xFF
                attach(depth.surface, 1, STENCIL_SLOT, clear, depth.store)
        first = depth.surface if depth is not None else info.colors[0].surface
        (width, height, _), samples = self._image(first).info.extent(first.level), self._image(first).info.samples
        resolves = tuple(None if color.resolve is None else format for color, format in zip(info.colors, formats))
        target = Target(width, height, samples, np.array(planes, PLANE), resolves)
        made = Framebuffer(formats, depth_format, samples), target
        return self._targets.add(info, made, (surface.texture for surface in info.written))
