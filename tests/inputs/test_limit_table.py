"""The table in the manual has the numbers that the code has."""

import pkgutil
import re
from pathlib import Path

import pytest
from PIL import Image

import limner

PAGE = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")
ROWS = dict(re.findall(r"(?m)^\|[^|\n]*\| ([^|\n]+) \| ([^|\n]+) \|$", PAGE)[2:])
FRONT, DEVICE = "shader.front.limits:", "gfx.descriptors:"


def constants(prefix, names):
    return [pkgutil.resolve_name(f"limner.{prefix}{name}") for name in names.split()]


def script(path, name):
    text = (Path(limner.__file__).parent / "container/js" / path).read_text(encoding="utf-8")
    number, shift = re.search(rf"const {name} = (\d+)(?: << (\d+))?;", text).groups()
    return [int(number) << int(shift or 0)]


def in_code():
    """By the first words of each row."""
    (fuel,), (nesting, offset) = (
        constants("shader.passes.fuel:", "FUEL"),
        constants(FRONT, "MAX_NESTING MAX_TEXEL_OFFSET"),
    )
    return {
        "a shader,": constants("resources.files:", "MAX_CODE_BYTES"),
        "other text": constants("resources.files:", "MAX_TEXT_BYTES"),
        "an image,": constants("resources.files:", "MAX_FILE_BYTES"),
        "a capture": constants("debug.storage:", "CAPTURE.max_bytes"),
        "a bake": constants("rendering.baking.storage:", "MAX_BYTES"),
        "values in a JSON": constants("resources.json_file:", "MAX_VALUES"),
        "JSON or TOML": [],
        "pixels of": [2 * Image.MAX_IMAGE_PIXELS],
        "samples of": constants("resources.sound:", "MAX_SAMPLES"),
        "frames of": constants("resources.atlas:", "MAX_FRAMES"),
        "entries along": [*constants("resources.color_table:", "MAX_SIZES")[0].values()],
        "numbers in accessors": constants("formats.gltf.buffers:", "MAX_UNSTORED MAX_UNSTORED_IN_FILE"),
        "offsets": constants("resources.morphs:", "MAX_TEXELS"),
        "instances": constants("formats.gltf.reader:", "MAX_INSTANCES"),
        "characters of a stage": constants(FRONT, "MAX_SOURCE_LENGTH"),
        "includes": constants(FRONT, "MAX_INCLUDE_DEPTH"),
        "tokens": constants(FRONT, "MAX_EXPANDED_TOKENS"),
        "macro calls": constants(FRONT, "MAX_MACRO_NESTING"),
        "nesting": [nesting // 2, nesting // 3],
        "loops": constants(FRONT, "MAX_LOOP_NESTING"),
        "structs": constants(FRONT, "MAX_STRUCT_NESTING"),
        "overloads": constants(FRONT, "MAX_OVERLOADS"),
        "array length": constants(FRONT, "MAX_ARRAY_LENGTH"),
        "numbers in one": constants(FRONT, "MAX_COMPONENTS"),
        "numbers in the local": constants("shader.passes.guard:", "MAX_PRIVATE_WORDS"),
        "operations": constants("shader.", "front.limits:MAX_OPERATIONS passes.guard:MAX_OPERATIONS"),
        "iterations": [fuel, 2 * fuel],
        "vertex input": constants("shader.link:", "MAX_ATTRIBUTES MAX_VARYING_COMPONENTS MAX_OUTPUTS"),
        "samplers": constants("shader.link:", "MAX_SAMPLERS MAX_UNIFORM_VECTORS"),
        "texel offsets": [offset + 1, offset],
        "sets of": constants("shader.front.cg.functions:", "_MAX_COPIES"),
        "namespaces": constants("shader.front.cg.parser:", "_MAX_NAMESPACE_NESTING"),
        "members and methods": constants(FRONT, "MAX_INHERITED"),
        "characters and nesting of a `CC": constants("effects.cocos.yaml_tree:", "MAX_LENGTH MAX_DEPTH"),
        "YAML values": constants("effects.cocos.yaml_tree:", "MAX_VALUES"),
        "techniques": constants("effects.cocos.reader:", "MAX_TECHNIQUES MAX_PASSES"),
        "numbers in a property": constants("effects.cocos.property_table:", "MAX_NUMBERS"),
        "values in a macro": constants("effects.cocos.options:", "MAX_VALUES"),
        "nodes": constants("formats.cocos.prefabs:", "MAX_NODES MAX_NESTING"),
        "folders": constants("formats.cocos.project:", "MAX_FOLDERS"),
        "characters of a `.shader`": constants("effects.unity.scanner:", "MAX_SOURCE_LENGTH"),
        "passes": constants(
            "effects.unity.",
            "parser:MAX_PASSES parser:MAX_CATEGORY_NESTING fixed_commands:MAX_STAGES parser:MAX_INCLUDE_BLOCKS",
        ),
        "files that": constants("", "effects.unity.choosing:MAX_CHAIN formats.unity.material_file:MAX_PARENTS"),
        "characters and nesting of a YAML": constants("formats.unity.documents:", "MAX_LENGTH MAX_DEPTH"),
        "frames run": constants("rendering.shadertoy.player:", "MAX_FRAMES"),
        "side of a texture": constants(DEVICE, "MAX_TEXTURE_SIZE"),
        "layers": constants(DEVICE, "MAX_TEXTURE_DEPTH"),
        "texels": constants(DEVICE, "MAX_TEXELS"),
        "samples": [1, 4],
        "colour targets": constants(DEVICE, "MAX_COLOR_TARGETS"),
        "bytes of": constants("gfx.validation.resources:", "MAX_BUFFER_SIZE"),
        "vertices": constants("gfx.validation.passes:", "MAX_VERTICES"),
        "point size": [1, *constants(DEVICE, "MAX_POINT_SIZE")],
        "a file,": constants("container.", "files:MAX_FILE_BYTES network:MAX_BODY_BYTES"),
        "workers": constants("container.", "workers:MAX_WORKERS engine:_MOST_HEAP"),
        "side of a canvas": constants(DEVICE, "MAX_TEXTURE_SIZE"),
        "characters in a line": constants("container.canvas.service:", "MAX_CHARACTERS"),
        "a font": constants("container.canvas.families:", "MAX_FONT_BYTES"),
        "samples in": constants("container.media.clips:", "MAX_SAMPLES"),
        "dashes": script("canvas/raster/stroke.js", "MAX_DASHES"),
        "a blur": script("canvas/raster/effects.js", "MAX_SIGMA"),
        "characters of a `wx`": script("wx/storage.js", "MAX_VALUE"),
        "`wx` files": constants("container.", "storage:MAX_FILE_BYTES wx.files:MAX_PATH"),
    }


def numbers(cell):
    found = re.findall(r"([0-9]+(?:,[0-9]{3})*)([⁰¹²³⁴-⁹]*)(?: ([MG]B))?", cell)
    digits, shifts = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789"), {"": 0, "MB": 20, "GB": 30}
    return [int(n.replace(",", "")) ** int(power.translate(digits) or 1) << shifts[unit] for n, power, unit in found]


def test_each_row_has_its_constants():
    pytest.importorskip("py_mini_racer")
    for (what, cell), (start, values) in zip(ROWS.items(), in_code().items(), strict=True):
        assert what.startswith(start)
        assert numbers(cell) == values, what
