"""Materials, with their textures, images and samplers."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from limner.effects import Material
from limner.formats.gltf.buffers import Buffers
from limner.formats.gltf.document import Entry
from limner.gfx.descriptors import Filter
from limner.math import Floats, matrices, srgb, trig
from limner.resources import Texture

_SPARKLING = 0.5  # Below this roughness, highlights are worth the cost of smoothing. A map has paid that already.
_STRENGTH = "KHR_materials_emissive_strength"
_NEAREST, _LINEAR = Filter.NEAREST, Filter.LINEAR
_MAGNIFYING = {9728: _NEAREST, 9729: _LINEAR}
_MINIFYING = {  # Within a level, and between levels.
    9728: (_NEAREST, None),
    9729: (_LINEAR, None),
    9984: (_NEAREST, _NEAREST),
    9985: (_LINEAR, _NEAREST),
    9986: (_NEAREST, _LINEAR),
    9987: (_LINEAR, _LINEAR),
}
_WRAPS = {33071: "clamp", 33648: "mirror", 10497: "repeat"}
_TECHNIQUES = {"OPAQUE": "opaque", "MASK": "opaque", "BLEND": "transparent"}
_SECOND_UV_MACROS = {
    "mainTexture": "MAIN_UV2",
    "metallicRoughnessMap": "METALLIC_ROUGHNESS_UV2",
    "normalMap": "NORMAL_UV2",
    "occlusionMap": "OCCLUSION_UV2",
    "emissiveMap": "EMISSIVE_UV2",
}


class Shading(NamedTuple):
    """What a primitive asks of its material."""

    lit: bool = True
    faceted: bool = False  # Each face's normal is found as it is drawn, since no normal of a vertex would stay right.
    bumpy: bool = True  # It has, or can be given, the tangents that a normal map needs.
    colored: bool = False


def uv_sets(material: Entry) -> tuple[int, int]:
    """The TEXCOORDs that become a mesh's `uvs` and `uvs2`: 0 and 1, unless the material reads later ones."""
    used = {_uv_set(use) for use in _maps(material).values()}
    spare = [number for number in (0, 1) if number not in used]
    first, second = sorted([*sorted(used), *spare][:2])
    return first, second


def normal_map_uvs(material: Entry, arrays: Mapping[str, Floats]) -> Floats | None:
    """The coordinates at which the material reads its normal map, if it has one."""
    use = material.child("normalTexture")
    name = "uvs" if _uv_set(use) == uv_sets(material)[0] else "uvs2"
    transform = use.extension("KHR_texture_transform")
    if not use or name not in arrays:
        return None
    if not transform:
        return arrays[name]
    return matrices.multiply(_uv_matrix(transform)[:2], arrays[name].T[:, None])[:, 0].T


class Materials:
    """One document's. Each is made when a mesh first needs it, so an image that nothing shows is never read."""

    def __init__(self, buffers: Buffers) -> None:
        self._sampled, self._image = functools.cache(self._sample), functools.cache(buffers.image)
        self.get = functools.cache(self._read)

    def _read(self, entry: Entry, shading: Shading) -> Material:
        is_plain = "KHR_materials_unlit" in entry.child("extensions")
        lit, maps, surface = shading.lit and not is_plain, _maps(entry), _surface(entry)
        if len(set(map(_uv_set, maps.values()))) > 2:
            entry.warn("", "its maps read more than two UV sets, and those past the second get the second")
        base = surface.reals("diffuseFactor" if "diffuseFactor" in surface else "baseColorFactor", (1, 1, 1, 1))
        values: dict[str, Any] = {"mainColor": (*_color(base[:3]), _share(float(base[3])))}
        technique = entry.choice("alphaMode", _TECHNIQUES, "OPAQUE")
        if entry.text("alphaMode", "") == "MASK":
            values["alphaThreshold"] = entry.real("alphaCutoff", 0.5)
        if lit:
            values |= _lit_values(entry, surface, maps)
        glows = not is_plain and entry.reals("emissiveFactor", (0, 0, 0)).any()
        if glows or (lit and ("emissiveFactor" in entry or "emissiveMap" in maps)):
            values["emissive"] = _color(entry.reals("emissiveFactor", (0, 0, 0)))
            values["emissiveIntensity"] = entry.extension(_STRENGTH).real("emissiveStrength", 1)
        switches = {
            "FLAT_SHADING": lit and shading.faceted,
            "LINEAR_VERTEX_COLOR": shading.colored,
            "LINEAR_PRODUCT": not lit and (shading.colored or "mainTexture" in maps) and (base[:3] < 1).any(),
            "SPECULAR_AA": lit and (maps or values["roughness"] < _SPARKLING),
        }
        for name, use in maps.items():
            if {"mainTexture": True, "emissiveMap": lit or glows, "normalMap": lit and shading.bumpy}.get(name, lit):
                values |= self._map_values(name, use)
                switches[_SECOND_UV_MACROS[name]] = _uv_set(use) != uv_sets(entry)[0]
        defines = {name: True for name, is_on in switches.items() if is_on}
        cull = "none" if entry.flag("doubleSided") else None
        return Material("standard" if lit else "unlit", technique, defines, cull=cull, **values)

    def _map_values(self, name: str, use: Entry) -> dict[str, Any]:
        texture, transform = self._texture(use.follow("index", "textures")), use.extension("KHR_texture_transform")
        return {name: texture} | ({f"{name}Transform": _uv_matrix(transform)} if transform else {})

    def _texture(self, entry: Entry) -> Texture:
        webp = entry.extension("EXT_texture_webp")
        sampler = entry.follow("sampler", "samplers") if "sampler" in entry else entry.child("sampler")
        wrap = tuple(sampler.choice(key, _WRAPS, 10497) for key in ("wrapS", "wrapT"))
        filters = sampler.choice("magFilter", _MAGNIFYING, 9729), *sampler.choice("minFilter", _MINIFYING, 9987)
        return self._sampled((webp or entry).follow("source", "images"), wrap, *filters)

    def _sample(
        self, image: Entry, wrap: tuple[str, ...], mag_filter: Filter, min_filter: Filter, mip_filter: Filter | None
    ) -> Texture:
        texture = Texture(self._image(image), mag_filter, wrap, mip_filter is not None)
        texture.sampler = dataclasses.replace(texture.sampler, min_filter=min_filter, mip_filter=mip_filter)
        return texture


def _surface(material: Entry) -> Entry:
    """Where a material has only the retired specular-glossiness model, its diffuse part is still its colour."""
    return material.child("pbrMetallicRoughness") or material.extension("KHR_materials_pbrSpecularGlossiness")


def _maps(material: Entry) -> dict[str, Entry]:
    surface = _surface(material)
    uses = (
        surface.child("baseColorTexture") or surface.child("diffuseTexture"),
        surface.child("metallicRoughnessTexture"),
        *(material.child(key) for key in ("normalTexture", "occlusionTexture", "emissiveTexture")),
    )
    return {name: use for name, use in zip(_SECOND_UV_MACROS, uses, strict=True) if use}


def _lit_values(material: Entry, surface: Entry, maps: dict[str, Entry]) -> dict[str, Any]:
    glossy = surface.place.endswith("Glossiness")
    roughness = 1 - surface.real("glossinessFactor", 1) if glossy else surface.real("roughnessFactor", 1)
    values: dict[str, Any] = {
        "metallic": _share(surface.real("metallicFactor", float(not glossy))),
        "roughness": _share(roughness),
    }
    if "normalMap" in maps:
        values["normalScale"] = maps["normalMap"].real("scale", 1)
    if "occlusionMap" in maps:
        values["occlusionStrength"] = maps["occlusionMap"].real("strength", 1)
    return values


def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def _uv_set(use: Entry) -> int:
    return use.extension("KHR_texture_transform").integer("texCoord", use.integer("texCoord", 0))


def _uv_matrix(transform: Entry) -> Floats:
    """Scales, turns counter-clockwise as the image is seen, and then moves."""
    (u, v), (x, y) = transform.reals("scale", (1, 1)), transform.reals("offset", (0, 0))
    sine, cosine = trig.sin_cos(transform.real("rotation", 0))
    return np.array([[cosine * u, sine * v, x], [-sine * u, cosine * v, y], [0, 0, 1]])


def encoded(linear: Floats) -> Floats:
    """glTF's colours are linear, and Limner's are sRGB."""
    return np.clip(srgb.encode(np.clip(linear, 0, 1)), 0, 1)


def _color(linear: Floats) -> tuple[float, ...]:
    return tuple(encoded(linear).tolist())
