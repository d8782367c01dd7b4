"""The record that draws with one pipeline, geometry, set of textures and target share."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from limner.gfx.cpu.buffers import LISTS, Buffer, IndexList, Stream, consecutive
from limner.gfx.cpu.images import Apron, Image
from limner.gfx.cpu.kernels.records import STATE, STREAM, TEXTURE
from limner.gfx.cpu.kernels.sampling import SamplerSpec
from limner.gfx.cpu.stages import Stages
from limner.gfx.descriptors import GeometryInfo, Handle, PipelineInfo, SamplerInfo
from limner.jit.memory import address_of, allocate
from limner.shader.program import Program
from limner.shader.types import Base, Numeric

_NEVER_STEPS = 2**31 - 1
_Streams = tuple[tuple[int, bool], ...]


class State:
    """It keeps alive all that its record points to."""

    def __init__(
        self,
        pipeline: PipelineInfo,
        geometry: GeometryInfo,
        buffers: dict[Handle, Buffer],
        textures: list[tuple[Image, SamplerInfo]],
        stages_for: Callable[[tuple[SamplerSpec, ...], _Streams], Stages],
    ) -> None:
        self.primitive, self.index_dtype = pipeline.primitive, geometry.index_dtype
        self.indices = None if geometry.indices is None else buffers[geometry.indices]
        self.needs_lists = pipeline.primitive not in LISTS
        self._index_address = 0
        self._streams: list[Stream] = []
        self._aprons: list[tuple[Image, Apron]] = []
        self._kept: list[object] = [textures]
        texture_rows, samplers = self._bind_textures(textures)
        stream_rows, streams = self._bind_streams(pipeline.program, geometry, buffers)
        self._kept += texture_rows, stream_rows
        self.stages = stages = stages_for(samplers, streams)
        self.may_run_long, self.private_rows = stages.may_run_long, stages.private_rows
        self._record = stages.record.view(np.uint8).copy().view(STATE)
        self._record["textures"], self._record["streams"] = address_of(texture_rows), address_of(stream_rows)
        self.address = address_of(self._record)

    def refresh(self) -> None:
        """Bring what is derived from buffers and textures up to date."""
        for stream in self._streams:
            stream.refresh()
        for image, apron in self._aprons:
            if apron.stale:
                image.refresh(apron)
        if self.indices is not None:
            _, address, restarts = self.indices.indices(self.index_dtype)
            self.needs_lists = restarts or self.primitive not in LISTS
            if address != self._index_address:
                self._record["indices"] = self._index_address = address

    def index_list(self, first: int, count: int) -> IndexList:
        """A draw's vertices as separate points, lines or triangles."""
        if self.indices is None:
            return consecutive(self.primitive, first, count)
        return self.indices.index_list(self.index_dtype, self.primitive, first, count)

    def _bind_textures(
        self, textures: list[tuple[Image, SamplerInfo]]
    ) -> tuple[NDArray[np.void], tuple[SamplerSpec, ...]]:
        records, specs = allocate(TEXTURE, len(textures)), []
        for number, (image, sampler) in enumerate(textures):
            records[number], apron = image.sampled(sampler)
            if apron is not None:
                self._aprons.append((image, apron))
            info, mip_filter = image.info, sampler.mip_filter if image.info.levels > 1 else None
            filters = sampler.min_filter, sampler.mag_filter, mip_filter
            specs.append(SamplerSpec(info.dimension, info.format, *filters, sampler.wrap, sampler.compare))
        return records, tuple(specs)

    def _bind_streams(
        self, program: Program, geometry: GeometryInfo, buffers: dict[Handle, Buffer]
    ) -> tuple[NDArray[np.void], _Streams]:
        given, constants = {(a.name, a.column): a for a in geometry.attributes}, dict(geometry.constants)
        rows = []
        for variable in program.attributes:
            assert isinstance(variable.type, Numeric)
            as_float = variable.type.base is Base.FLOAT
            for column in range(variable.type.columns):
                if attribute := given.get((variable.name, column)):
                    stream, first = buffers[attribute.buffer].stream(attribute, as_float)
                    self._streams.append(stream)
                    planes, divisor = stream.planes[:, first:], attribute.divisor
                    last = max(0, stream.count - first - 1)
                else:
                    value = constants.get(variable.name, (0, 0, 0, 1))
                    words = np.array(value, np.float32) if as_float else np.array([int(n) % 2**32 for n in value], "u4")
                    planes, divisor, last = words[:, None], _NEVER_STEPS, 0
                    self._kept.append(planes)
                pitch = planes.strides[0] // 4
                rows.append((address_of(planes), pitch, min(len(planes), variable.type.rows), divisor, last))
        return np.array(rows, STREAM), tuple((components, divisor == 0) for _, _, components, divisor, _ in rows)
