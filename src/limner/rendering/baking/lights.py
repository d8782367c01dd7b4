"""Direct light from a scene's lights. It is as strong as in a frame, and only its shadows are softer."""

from __future__ import annotations

import math
import warnings

import numpy as np

from limner.errors import LimnerWarning
from limner.rendering.baking.arrays import Array, dot, frames, lattice, length, polar, ratio, sphere, unit
from limner.rendering.baking.geometry import Geometry, Spots
from limner.rendering.baking.rays import MISS
from limner.rendering.baking.settings import Settings
from limner.rendering.baking.texels import PARTS
from limner.scene.light import DirectLight, Lamp, SpotLight

_FEELERS = 256
_CLEARANCE = 0.9
_NEAREST = 0.01  # A lamp is no brighter at less than this distance.


class Shiner:
    """One light, with its size."""

    def __init__(self, light: DirectLight, geometry: Geometry, settings: Settings) -> None:
        self._light, self._geometry, self._rounds = light, geometry, max(settings.samples // 64, 1)
        self._radiance, self._axis = np.array(light.radiance, np.float32), np.array(light.direction, np.float32)
        self._position = (np.array(light.position) - geometry.center).astype(np.float32)
        if isinstance(light, Lamp):
            self._radius = min(settings.lamp_radius, _CLEARANCE * self._room())
        else:
            self._radius = math.tan(math.radians(settings.sun_angle / 2))

    def shine(self, spots: Spots, shaded: Array, random: np.random.Generator) -> Array:
        """The light at each spot. They come `PARTS` to a texel, and those that are not `shaded` get no shadow."""
        paths, strength = self._paths(spots.positions)
        strength = strength * np.maximum(dot(unit(paths), spots.normals), 0)
        rows = np.flatnonzero((strength > 0) & shaded)
        paths = self._paths(spots.origins[rows])[0]
        (tangents, bitangents), seen = frames(unit(paths)), np.zeros(len(rows), np.float32)
        along, across = lattice(len(strength) // PARTS, PARTS * self._rounds, random)
        # Shuffled, so that the side of the light that a ray goes to does not follow the side of the texel that it left.
        for columns in random.permutation(PARTS * self._rounds).reshape(-1, PARTS):
            disc = polar(np.sqrt(np.maximum(1 - along[:, columns].ravel()[rows], 0)), across[:, columns].ravel()[rows])
            ways = paths + (disc[:, :1] * tangents + disc[:, 1:2] * bitangents) * np.float32(self._radius)
            # The part of a light that has sunk below a surface's horizon is not in its shadow: the cosine covers that.
            sunk = np.minimum(dot(ways, spots.facing[rows]), 0) * (dot(paths, spots.facing[rows]) > 0)
            ways -= 2 * sunk[:, None] * spots.facing[rows]
            reach = length(ways) if isinstance(self._light, Lamp) else np.full(len(rows), 1e30)
            seen += ~self._geometry.shadows.blocked(spots.origins[rows], unit(ways), reach)
        strength[rows] *= seen / self._rounds
        return np.asarray(strength[:, None] * self._radiance)

    def _paths(self, points: Array) -> tuple[Array, Array | float]:
        """From each point to the light, and how much of the light gets that far."""
        light = self._light
        if not isinstance(light, Lamp):
            return np.broadcast_to(-self._axis, points.shape), 1.0
        paths = self._position - points
        squares = dot(paths, paths)
        strength = 1 / np.maximum(squares, _NEAREST**2)
        if light.range is not None:
            strength *= (1 - np.minimum(squares / light.range**2, 1) ** 2) ** (1 if light.gltf_fades else 2)
        if isinstance(light, SpotLight):
            outer, inner = (math.cos(math.radians(light.angle * share)) for share in (1, 1 - light.penumbra))
            inside = np.clip(ratio(-dot(unit(paths), self._axis) - outer, np.array(inner - outer, np.float32)), 0, 1)
            strength *= inside * inside * (1 if light.gltf_fades else 3 - 2 * inside)
        return paths, strength

    def _room(self) -> float:
        """How far the lamp is from the nearest surface. Were it larger, it would shine on the other side."""
        geometry, directions = self._geometry, sphere(1, _FEELERS, np.random.default_rng(0))[0]
        hits = geometry.shadows.cast(np.broadcast_to(self._position, directions.shape), directions)
        met = hits.triangles != MISS
        if met.all() and not geometry.is_lit[geometry.sheets_met(hits.triangles, directions)].any():
            fix = "if that is its bulb, give it cast_shadows=False"
            message = f"the light on {self._light.node!r} is inside a mesh, and lights nothing; {fix}"
            warnings.warn(message, LimnerWarning, stacklevel=2)
        return float(hits.distances[met].min(initial=np.inf))
