"""Cameras, and the lights of KHR_lights_punctual."""

from __future__ import annotations

import math
from typing import Any

from limner.formats.gltf.document import Entry
from limner.formats.gltf.materials import encoded
from limner.math import trig
from limner.scene import Camera, Component, DirectionalLight, PointLight, SpotLight

LIGHTS = "KHR_lights_punctual"

_ENDLESS = 1e7  # How many times farther than its near plane a camera with no far plane sees.


def read_camera(entry: Entry) -> Camera:
    """Its aspect ratio is left to the picture, and it gives way to any camera of the scene's own."""
    kind = entry.choice("type", {name: name for name in ("perspective", "orthographic")})
    lens = entry.child(kind)
    near = lens.real("znear")
    if kind == "orthographic":
        camera = Camera.orthographic(2 * abs(lens.real("ymag")), near, lens.real("zfar"))
    else:
        camera = Camera(lens.real("yfov") * trig.DEGREES_PER_RADIAN, near, lens.real("zfar", near * _ENDLESS))
    camera.standby = True
    return camera


def read_light(entry: Entry) -> Component:
    """A white matte face gives back 1/pi of the lux that fall on it, and Limner's intensity is what it gives back."""
    kind = entry.choice("type", {name: name for name in ("directional", "point", "spot")})
    color, intensity = encoded(entry.reals("color", (1, 1, 1))), entry.real("intensity", 1) / math.pi
    if kind == "directional":
        return DirectionalLight(color, intensity)
    lamp = (
        PointLight(color, intensity) if kind == "point" else SpotLight(color, intensity, **_cone(entry.child("spot")))
    )
    lamp.range, lamp.gltf_fades = entry.real("range", 0) or None, True
    return lamp


def _cone(spot: Entry) -> dict[str, Any]:
    inner, outer = spot.real("innerConeAngle", 0), min(spot.real("outerConeAngle", math.pi / 4), math.pi / 2)
    return {"angle": outer * trig.DEGREES_PER_RADIAN, "penumbra": min(max(1 - inner / outer, 0), 1) if outer else 0}
