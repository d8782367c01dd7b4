"""The kernel of scaled blits and mipmaps. It filters and packs as a draw does."""

from __future__ import annotations

from limner.gfx.cpu.kernels.pixels import is_packed, pack
from limner.gfx.cpu.kernels.records import LANES, TEXTURE
from limner.gfx.cpu.kernels.sampling import SamplerSpec, Texture
from limner.gfx.formats import Format
from limner.jit.compiler import kernel
from limner.jit.control import steps
from limner.jit.dtypes import F32, I32, U32
from limner.jit.lanes import lane_numbers
from limner.jit.memory import Record, layout, pointer_to
from limner.jit.values import Value, clamp
from limner.jit.workers import part

# The centre of pixel (x, y) of layer z reads the source at (x + 0.5, y + 0.5, z) × scale + start.
STRETCH = layout(
    source=pointer_to(TEXTURE),
    target=pointer_to(U32),  # Pixel (0, 0) of the first layer.
    plane="i8",
    pitch="i4",
    slab="i4",
    left="i4",
    right="i4",
    bottom="i4",
    rows="i4",
    bands="i4",
    layers="i4",
    level="f4",
    scale=("f4", 3),
    start=("f4", 3),
)


@kernel(STRETCH, I32)
def stretch(task: Record, band: Value, source: SamplerSpec, format: Format) -> None:
    task = task.fixed()
    texture = Texture(source, task.source)
    bottom, top = part(task.rows, band, task.bands, task.bottom)
    for layer in steps(0, task.layers):
        for y in steps(bottom, top):
            # Whole vectors from a multiple of their size stay within a padded row, which no other thread writes.
            for first in steps(task.left & -LANES, task.right, LANES):
                x = lane_numbers(LANES) + first
                centre = x.to(F32) + 0.5, y.to(F32) + 0.5, layer.to(F32)
                place = [at * task.scale[n] + task.start[n] for n, at in enumerate(centre)]
                color = [each.spread(LANES) for each in texture.sample(place, None, task.level, None)]
                words = pack([clamp(each, 0.0, 1.0) for each in color] if is_packed(format) else color, format)
                row = task.target + layer * task.slab + y * task.pitch + first
                for number, word in enumerate(words):
                    (row + task.plane * number).store(word, (x >= task.left) & (x < task.right))
