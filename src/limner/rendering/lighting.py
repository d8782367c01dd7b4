"""A scene's lights, fog and environment, as the macros, textures and uniforms that the lighting chunks read."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from limner.errors import UsageError
from limner.math import Vec3, trig
from limner.rendering.cocos_lighting import cocos_uniforms
from limner.resources import BaseTexture
from limner.scene import Scene
from limner.scene.dress import Dress
from limner.scene.light import DirectLight, HemisphereLight, Lamp, Light, SpotLight, radiance

if TYPE_CHECKING:
    from limner.effects.shaders import Macro
    from limner.rendering.batches import Kit
    from limner.rendering.catalog import Catalog
    from limner.rendering.shadows import ShadowStage
    from limner.rendering.stats import Stats
    from limner.rendering.view import View
    from limner.scene.snapshot import MeshItems

MAX_LIGHTS = 64
MAX_SHADOWED_LIGHTS = 16

Uniforms = Mapping[str, Sequence[float]]

_NOT_IN_2D = ("SHADOWS", "SHADOW", "ENVIRONMENT", "FOG")
_FAINTEST = 2**-16  # Where a lamp gives less light than this, nothing casts its shadows.
_SHARPEST_CONE = 1e-5  # In cosines. A cone with no penumbra fades over this much.


class Place(IntEnum):
    """The order in which shaders have the lights."""

    SHADOWED_SUN = 0
    SUN = 1
    SHADOWED_SPOT = 2
    SHADOWED_POINT = 3
    LAMP = 4


SHADOW_MAPS = {
    Place.SHADOWED_SUN: "lm_sunMaps",
    Place.SHADOWED_SPOT: "lm_spotMaps",
    Place.SHADOWED_POINT: "lm_pointMaps",
}


class Shadowed(NamedTuple):
    """What decides the shadow maps of a light."""

    place: Place
    size: int
    position: tuple[float, ...]
    direction: tuple[float, ...]
    range: float | None
    angle: float


class Illumination(NamedTuple):
    """The numbers of one frame."""

    uniforms: Uniforms  # By name. What is missing is zero.
    shadowed: tuple[Shadowed, ...]

    @staticmethod
    def of(scene: Scene, lights: Sequence[Light]) -> Illumination:
        direct = [each for each in lights if isinstance(each, DirectLight)]
        rows = [(each, _place(each), tuple(each.direction)) for each in direct]
        rows.sort(key=lambda row: row[1])
        color, intensity = scene.ambient_light
        uniforms: dict[str, Sequence[float]] = {
            "lm_shadowSizes": (0, 0, 0),  # Until the shadow stage has run.
            "lm_lightColors": [number for each, _, _ in rows for number in (*each.radiance, not each.baked)] or [0] * 4,
            "lm_unityColors": [number for each, _, _ in rows for number in _as_given(each)] or [0] * 4,
            "lm_lightDirections": [number for _, _, direction in rows for number in direction],
        }
        hemispheres = [each for each in lights if isinstance(each, HemisphereLight)]
        uniforms |= cocos_uniforms(scene, [each for each, _, _ in rows], hemispheres)
        if rows and rows[-1][1] > Place.SUN:
            uniforms["lm_lightPositions"] = [number for each, _, _ in rows for number in _position(each)]
            uniforms["lm_lightCones"] = [number for each, _, _ in rows for number in (*_cone(each), _is_gltf(each))]
        uniforms |= _ambient(radiance(color, intensity), hemispheres)
        if (environment := scene.environment) is not None:
            uniforms["lm_environment"] = *environment.turn, environment.intensity
            uniforms["lm_harmonics"] = environment.filtered.harmonics
        if (fog := scene.fog) is not None:
            uniforms["lm_fogColor"] = (scene.background if fog.color is None else fog.color)[:3]
            depth = fog.far - fog.near
            uniforms["lm_fogTerms"] = (1 / depth, -fog.near / depth) if fog.density is None else (fog.density, 0)
        return Illumination(uniforms, tuple([_shadowed(*row) for row in rows if row[0].shadows]))


class Lighting:
    """It lasts while lights only move and change colour, and holds nothing that leads back to the scene."""

    illumination: Illumination

    def __init__(self, scene: Scene, lights: Sequence[Light]) -> None:
        self._made_for = macros, reflections = _macros(scene, lights), _reflections(scene)
        textures = {} if reflections is None else {"lm_reflections": reflections}
        if scene.environment is not None:
            from limner.rendering.cocos_environment import cocos_cubes

            textures |= cocos_cubes(scene.environment)
        self._shadows: ShadowStage | None = None
        if any(name.endswith("SHADOWS") for name in macros):
            from limner.rendering.shadows import ShadowStage

            self._shadows = ShadowStage()
            textures |= {SHADOW_MAPS[place]: maps for place, maps in self._shadows.maps.items()}
        self.dress = Dress(tuple(macros.items()), tuple(textures.items()))
        # A sprite is in no place of the 3D world.
        self.flat_macros = tuple(each for each in macros.items() if not each[0].endswith(_NOT_IN_2D))
        self._state: object = None
        self.follow(scene, lights)

    def follow(self, scene: Scene, lights: Sequence[Light]) -> bool:
        """Bring `illumination` up to date. False if other macros or textures are needed, and so a new `Lighting`."""
        environment, reflections = scene.environment, _reflections(scene)
        surroundings = scene.ambient_light, scene.fog and (scene.fog, scene.background)
        image = environment and (environment.intensity, environment.rotation, reflections)
        state = [each.state for each in lights], surroundings, image
        if state != self._state:
            if self._made_for != (_macros(scene, lights), reflections):
                return False
            self._state, self.illumination = state, Illumination.of(scene, lights)
        return True

    def cast_shadows(
        self, kit: Kit, catalog: Catalog, items: MeshItems, view: View, layers: int, key: Hashable
    ) -> tuple[View, list[Stats]]:
        """Record the shadow maps that are out of date, for the camera that `key` stands for, and give its new view."""
        if self._shadows is None:
            return view, []
        uniforms, stats = self._shadows.cast(kit, catalog, items, view, layers, key)
        return view._replace(light=view.light._replace(uniforms={**view.light.uniforms, **uniforms})), stats


def _place(light: DirectLight) -> Place:
    if not isinstance(light, Lamp):
        return Place.SHADOWED_SUN if light.shadows else Place.SUN
    if light.shadows:
        return Place.SHADOWED_SPOT if isinstance(light, SpotLight) else Place.SHADOWED_POINT
    return Place.LAMP


def _macros(scene: Scene, lights: Sequence[Light]) -> dict[str, Macro]:
    """A scene with one directional light needs none, and nor does one that has no light yet."""
    direct = sorted((each for each in lights if isinstance(each, DirectLight)), key=_place)
    places = [_place(each) for each in direct]
    if len(places) > MAX_LIGHTS:
        raise UsageError(f"the scene has {len(places)} lights, and the limit is {MAX_LIGHTS}")
    suns, plain_suns, spots, points, lamps = map(places.count, Place)
    if suns + spots + points > MAX_SHADOWED_LIGHTS:
        raise UsageError(f"{suns + spots + points} lights have shadows, and the limit is {MAX_SHADOWED_LIGHTS}")
    macros = {
        "LM_LIGHTS": len(places) * (len(places) > 1),
        "LM_NO_LIGHTS": not places and scene.environment is not None,
        "LM_LAMPS": spots + points + lamps,
        "LM_CONES": len(places) > suns + plain_suns and any(isinstance(each, SpotLight) for each in lights),
        "LM_GLTF_LAMPS": any(map(_is_gltf, direct)),
        "LM_SPOTS": sum(isinstance(each, SpotLight) << at for at, each in enumerate(direct)),  # A bit for each light.
        "LM_HEMISPHERES": len(lights) > len(places),
        "LM_SUN_SHADOWS": suns,
        "LM_SPOT_SHADOWS": spots,
        "LM_POINT_SHADOWS": points,
        "LM_ENVIRONMENT": scene.environment is not None,
        "LM_FOG": scene.fog is not None and 1 + (scene.fog.density is not None),
        "CC_RECEIVE_SHADOW": suns > 0,
    }
    # As text, because 0 is a kind of fog to Cocos, and a macro that is the number 0 is left out.
    fog = {} if scene.fog is None else {"CC_USE_FOG": str(scene.fog.cocos_terms.type)}
    return {**{name: int(value) for name, value in macros.items() if value}, **fog}


def _reflections(scene: Scene) -> BaseTexture | None:
    return None if scene.environment is None else scene.environment.filtered.reflections


def _as_given(light: DirectLight) -> tuple[float, ...]:
    return *(channel * light.intensity for channel in light.color[:3]), light.intensity


def _position(light: DirectLight) -> tuple[float, ...]:
    if not isinstance(light, Lamp):
        return 0, 0, 0, 0
    return *light.position, 0 if light.range is None else 1 / light.range / light.range


def _is_gltf(light: DirectLight) -> bool:
    return isinstance(light, Lamp) and bool(light.gltf_fades)


def _cone(light: DirectLight) -> tuple[float, float]:
    if not isinstance(light, SpotLight):
        return 0, 1
    outer, inner = trig.sin_cos_degrees([light.angle, light.angle * (1 - light.penumbra)])[1].tolist()
    scale = 1 / max(inner - outer, _SHARPEST_CONE)
    return scale, -outer * scale


def _ambient(mean: Vec3, hemispheres: list[HemisphereLight]) -> Uniforms:
    """Any number of hemispheres add up to a constant and a matrix."""
    matrix = [0.0] * 9
    for each in hemispheres:
        sky, ground = each.radiance, each.ground_radiance
        mean += (sky + ground) / 2
        terms = [channel * down / 2 for down in each.direction for channel in ground - sky]
        matrix = [old + new for old, new in zip(matrix, terms)]
    return {"lm_ambient": tuple(mean), "lm_hemispheres": matrix}


def _shadowed(light: DirectLight, place: Place, direction: tuple[float, ...]) -> Shadowed:
    if not isinstance(light, Lamp):
        return Shadowed(place, light.shadow_size, (), direction, None, 0)
    reach = min(light.range or math.inf, math.sqrt(light.intensity / _FAINTEST))
    if isinstance(light, SpotLight):
        return Shadowed(place, light.shadow_size, tuple(light.position), direction, reach, light.angle)
    return Shadowed(place, light.shadow_size, tuple(light.position), (), reach, 0)
