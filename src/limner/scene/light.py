"""Lights. Intensity 1 lights a white matte face that looks at the light to white, from one unit away if it matters."""

from __future__ import annotations

import functools
import itertools
from typing import TYPE_CHECKING, Any

from limner.errors import UsageError
from limner.math import Color, Vec3, srgb
from limner.math.arrays import number
from limner.math.color import WHITE
from limner.scene.attributes import Checked
from limner.scene.component import ComponentTable, Tabled

if TYPE_CHECKING:
    from limner.scene.node import Node

MIN_SHADOW_SIZE, MAX_SHADOW_SIZE = 16, 8192

_edits = itertools.count()


class LightTable(ComponentTable):
    pass


def radiance(color: Color, intensity: float) -> Vec3:
    """As linear light."""
    return Vec3(*(channel * intensity for channel in _linear(color)))


@functools.lru_cache(maxsize=256)
def _linear(color: Color) -> Vec3:
    return Vec3(*srgb.decode(color[:3]))


def _checked_shadow_size(value: Any) -> int:
    size = number(value, "shadow_size")
    if size % 1 or not MIN_SHADOW_SIZE <= size <= MAX_SHADOW_SIZE:
        raise UsageError(f"shadow_size is a whole number from {MIN_SHADOW_SIZE} to {MAX_SHADOW_SIZE}, not {value}")
    return int(size)


def _spot_angle(value: Any) -> float:
    if (angle := number(value, "a spot light's angle", above=0)) > 90:
        raise UsageError(f"a spot light's angle is at most 90, not {value}", fix="measure from the axis to the edge")
    return angle


def _penumbra(value: Any) -> float:
    if (share := number(value, "a spot light's penumbra", least=0)) > 1:
        raise UsageError(f"a spot light's penumbra is a share of its angle, from 0 to 1, not {value}")
    return share


class Light(Tabled[LightTable]):
    """The base of all lights."""

    _TABLE = LightTable
    baked = False  # It is left out for the objects whose lightmap already holds it.

    color = Checked(WHITE, Color.of, doc="In sRGB.")
    intensity = Checked(
        1.0, lambda value: number(value, "a light's intensity", least=0), doc="A linear factor on `color`."
    )

    def __init__(self, color: Any = "white", intensity: float = 1.0) -> None:
        self.color = color
        self.intensity = intensity

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        vars(self)["_edit"] = next(_edits)

    @property
    def state(self) -> object:
        """Compares unequal after any change to it, or to its node's place."""
        node = self._placed()
        node._store.update()
        return vars(self)["_edit"], node._store.world[..., node._row].tobytes()

    @property
    def radiance(self) -> Vec3:
        """Colour times intensity, as linear light."""
        return radiance(self.color, self.intensity)

    @property
    def direction(self) -> Vec3:
        """The way that the light travels, in world space."""
        return -Vec3(*self._placed().world_matrix[:3, 2]).normalized()

    @property
    def position(self) -> Vec3:
        """In world space."""
        return Vec3(*self._placed().world_matrix[:3, 3])

    def _attach(self, node: Node) -> None:
        super()._attach(node)
        self.baked = False  # No lightmap holds a clone's light, or that of one which has been moved here.


class HemisphereLight(Light):
    """Ambient light: `color` on what faces its node's +y, `ground` on what faces away, and a blend between."""

    ground = Checked(Color(0, 0, 0), Color.of, doc="The colour of the light from below.")

    def __init__(self, color: Any = "white", ground: Any = "black", intensity: float = 1.0) -> None:
        super().__init__(color, intensity)
        self.ground = ground

    @property
    def ground_radiance(self) -> Vec3:
        """`ground` times intensity, as linear light."""
        return radiance(self.ground, self.intensity)

    @property
    def direction(self) -> Vec3:
        """From the sky to the ground."""
        return -Vec3(*self._placed().world_matrix[:3, 1]).normalized()


class DirectLight(Light):
    """A light that reaches each point from one direction, and so can cast shadows."""

    shadows = Checked(False, bool, doc="Whether it casts them.")
    shadow_size = Checked(
        1024,
        _checked_shadow_size,
        doc="Texels along a side of its shadow maps. The lights of one kind all get the largest that any asks for.",
    )

    def __init__(
        self, color: Any = "white", intensity: float = 1.0, shadows: bool = False, *, shadow_size: int | None = None
    ) -> None:
        super().__init__(color, intensity)
        self.shadows = shadows
        if shadow_size is not None:
            self.shadow_size = shadow_size


class DirectionalLight(DirectLight):
    """Shines down its node's -z from afar."""

    _shadow_size = 2048
    # Of Cocos's planar shadows: the ground's normal and distance, and their colour. Only Cocos's chunks read these.
    cocos_ground: tuple[float, ...] = (0.0, 1.0, 0.0, 0.0)
    cocos_shadow_color: tuple[float, ...] = (0.0, 0.0, 0.0, 76 / 255)


class Lamp(DirectLight):
    """A light at a place. It falls off with the square of distance, and fades to nothing at `range` if it has one."""

    cocos_size = 0.0  # The radius of a Cocos sphere or spot light. Only Cocos's chunks read it.
    gltf_fades = False  # Its range and its cone fade by the curves of KHR_lights_punctual.

    range = Checked[float | None](
        None,
        lambda value: number(value, "a light's range", above=0),
        doc="The distance at which it has faded to nothing, or None for no limit.",
    )

    def __init__(
        self,
        color: Any = "white",
        intensity: float = 1.0,
        shadows: bool = False,
        range: float | None = None,
        *,
        shadow_size: int | None = None,
    ) -> None:
        super().__init__(color, intensity, shadows, shadow_size=shadow_size)
        self.range = range


class PointLight(Lamp):
    """Shines every way from its node."""

    _shadow_size = 512


class SpotLight(Lamp):
    """Shines down its node's -z, out to `angle` degrees from that axis. The outer `penumbra` of that angle fades."""

    angle = Checked(30.0, _spot_angle, doc="Degrees from its axis to the cone's edge, up to 90.")
    penumbra = Checked(0.2, _penumbra, doc="The outer share of `angle` that fades, from 0 to 1.")

    def __init__(
        self,
        color: Any = "white",
        intensity: float = 1.0,
        shadows: bool = False,
        range: float | None = None,
        angle: float = 30.0,
        penumbra: float = 0.2,
        *,
        shadow_size: int | None = None,
    ) -> None:
        super().__init__(color, intensity, shadows, range, shadow_size=shadow_size)
        self.angle = angle
        self.penumbra = penumbra
