"""What a bake remembers of its scene, so that it can tell when the scene has changed."""

from __future__ import annotations

import functools
import hashlib
from typing import Any

import numpy as np

from limner.rendering.baking.arrays import Array
from limner.rendering.baking.contents import Contents
from limner.rendering.baking.finishes import Finish, Paint, fractions
from limner.resources import Mesh, Texture
from limner.scene.light import DirectLight, Lamp, SpotLight, radiance
from limner.scene.solids import triangles_of

# Lists of meshes, of lights and of skies. Each has a "name", which only messages use, and facts by what they are of.
Record = dict[str, list[dict[str, Any]]]

_KINDS = {"meshes": "static meshes", "lights": "static lights", "hemispheres": "hemisphere lights", "sky": "skies"}
_TOLERANCES = {"textures": 2e-3, "environment": 2e-3}  # Decoders differ a little.
_TOLERANCE = 1e-5


def record_of(contents: Contents) -> Record:
    digest, summary = functools.cache(_digest), functools.cache(_summary)

    def paints(finish: Finish) -> list[Paint]:
        return [finish.albedo, finish.emission, finish.opacity]

    meshes = [
        {
            "name": repr(renderer.node),
            "mesh": digest(mesh),
            "place": world[:3].ravel().tolist(),
            "material": [*_flat(paint.factor for paint in paints(finish)), finish.threshold, finish.two_sided],
            "textures": _flat(
                part for paint in paints(finish) for each in paint.maps for part in (each.matrix, summary(each.texture))
            ),
            "shadows": [renderer.cast_shadows, renderer.receive_shadows],
        }
        for renderer, mesh, world, finish in contents.solids
    ]
    hemispheres = [
        {"name": repr(each.node), "direction": [*each.direction], "light": [*each.radiance, *each.ground_radiance]}
        for each in contents.hemispheres
    ]
    environment, directions = contents.scene.environment, _sky_points()
    sky = {
        "name": "the scene",
        "ambient light": [*radiance(*contents.scene.ambient_light)],
        "environment": [] if environment is None else _flat([environment.radiance(directions.T)]),
    }
    return {"meshes": meshes, "lights": [*map(_light, contents.lights)], "hemispheres": hemispheres, "sky": [sky]}


def difference(then: Record, now: Record) -> str | None:
    """The first change that matters to the light, in words."""
    for kind, words in _KINDS.items():
        if len(then[kind]) != len(now[kind]):
            return f"the number of {words} was {len(then[kind])}, and is now {len(now[kind])}"
        for old, new in zip(then[kind], now[kind]):
            for fact, value in old.items():
                if fact != "name" and not _agree(value, new.get(fact), _TOLERANCES.get(fact, _TOLERANCE)):
                    return f"the {fact} of {new['name']} changed"
    return None


def is_record(value: Any) -> bool:
    def is_fact(fact: Any) -> bool:
        return isinstance(fact, str) or (isinstance(fact, list) and all(isinstance(x, float | bool) for x in fact))

    def is_list(entries: Any) -> bool:
        return isinstance(entries, list) and all(isinstance(e, dict) and all(map(is_fact, e.values())) for e in entries)

    return isinstance(value, dict) and all(is_list(value.get(kind)) for kind in _KINDS)


def _agree(old: Any, new: Any, tolerance: float) -> bool:
    if old == new or not (isinstance(old, list) and isinstance(new, list)) or len(old) != len(new):
        return bool(old == new)
    return bool(np.allclose(old, new, rtol=tolerance, atol=tolerance))


def _light(light: DirectLight) -> dict[str, Any]:
    facts: dict[str, Any] = {"name": repr(light.node), "light": [*light.radiance]}
    if isinstance(light, Lamp):
        facts |= {"place": [*light.position], "range": [light.range or 0.0], "fade": [bool(light.gltf_fades)]}
    facts["cone"] = [light.angle, light.penumbra] if isinstance(light, SpotLight) else []
    facts["direction"] = [*light.direction] if isinstance(light, SpotLight) or not isinstance(light, Lamp) else []
    return facts


def _flat(arrays: Any) -> list[float]:
    return [float(value) for array in arrays for value in np.nan_to_num(array).ravel()]


def _digest(mesh: Mesh) -> str:
    digest = hashlib.sha256(triangles_of(mesh).astype("<u4").tobytes())
    for name in ("positions", "normals", "colors"):
        if name in mesh:
            digest.update(mesh.attributes[name].astype("<f4").tobytes())
    return digest.hexdigest()[:32]


def _summary(texture: Texture) -> Array:
    """The mean colours of its top, its left and the whole."""
    pixels = fractions(texture.pixels[:: texture.height // 256 + 1, :: texture.width // 256 + 1])
    height, width, _ = pixels.shape
    parts = pixels[: height // 2 + 1], pixels[:, : width // 2 + 1], pixels
    return np.array([part.mean(axis=(0, 1), dtype=np.float64) for part in parts])


def _sky_points() -> Array:
    """The same for ever: towards the faces, edges and corners of a cube, each turned a little off its axes."""
    points = np.mgrid[-1:2, -1:2, -1:2].reshape(3, -1).T + np.array([0.13, 0.07, 0.21])
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))
