"""When depth, ids and normals can be drawn along with the colour, which spares a second pass over the scene.

They can if one device pass holds every draw that writes them, and none is blended: targets share one blend state.
"""

from __future__ import annotations

from collections.abc import Iterable

from limner.effects.binding import Binding
from limner.rendering.casting import shows_in
from limner.rendering.looks import Family
from limner.rendering.passes import Pass
from limner.rendering.pipeline import Pipeline
from limner.rendering.stages import is_plain
from limner.shader.types import VEC4

_FORWARD = [(type(each), vars(each)) for each in Pipeline()]


def is_forward(passes: Iterable[Pass]) -> bool:
    """Whether they are the default pipeline, unchanged."""
    return [(type(each), vars(each)) for each in passes] == _FORWARD


def are_solid(families: Iterable[Family]) -> bool:
    return all(is_plain(each) and _is_solid(each.binding) for each in families if shows_in(each.binding, None))


def _is_solid(binding: Binding) -> bool:
    if binding.is_blended or binding.needs_premultiplying or binding.source.fills_screen:
        return False
    return all(binding.state.color_mask) and binding.variant.program.targets() == {0: VEC4}
