import math
import sys

import numpy as np
import pytest

import limner as lm
from tests.formats.gltf_files import SQUARE, SQUARE_UVS, TRIANGLE, UNLIT, Gltf, picture, png, stage

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
QUADRANTS = [[RED, GREEN], [BLUE, WHITE]]
UP = [(0, 0, 1)]


@pytest.fixture
def file(tmp_path):
    return Gltf(tmp_path)


def shown(file, device, light=None, **options):
    scene = stage(**options)
    scene.add(file.load())
    if light is not None:
        scene.add(lm.DirectionalLight(), position=light, look_at=(0, 0, 0))
    return picture(scene, device).color[..., :3].astype(int)


def corners(image):
    return [[tuple(image[y, x]) for x in (1, 6)] for y in (1, 6)]


def unlit(**surface):
    return {"pbrMetallicRoughness": surface, "extensions": UNLIT}


@pytest.mark.parametrize("form", ["glb", "embedded", "beside"])
def test_each_container_gives_the_same_mesh(file, form):
    file.add("nodes", mesh=file.mesh(SQUARE, [0, 1, 2, 2, 1, 3], NORMAL=UP * 4), name="方块")
    mesh = file.load(form).root.find("方块").get_component(lm.MeshRenderer).mesh
    assert mesh.positions.tolist() == [list(each) for each in SQUARE]
    assert mesh.indices.tolist() == [[0, 1, 2], [2, 1, 3]]


def test_files_as_people_save_them(file, cpu):
    file.square(unlit(baseColorTexture={"index": file.add("textures", source=0)}))
    file.add("images", uri="Maps\\%E7%A0%96 wall.PNG")
    (file.folder / "maps").mkdir()
    (file.folder / "maps" / "砖 wall.png").write_bytes(png([[RED]]))
    path = file.save("beside")
    saved = path.with_name("MODEL.GLTF")
    saved.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b", ", b",\r\n\t"))
    scene = stage()
    scene.add(lm.load(saved))
    assert tuple(picture(scene, cpu).color[4, 4, :3]) == RED


@pytest.mark.parametrize(
    ("mode", "primitive", "indices"),
    [
        (0, "points", [4, 3, 2, 1, 0]),
        (1, "lines", [[4, 3], [2, 1]]),
        (2, "lines", [[4, 3], [3, 2], [2, 1], [1, 0], [0, 4]]),
        (3, "lines", [[4, 3], [3, 2], [2, 1], [1, 0]]),
        (4, "triangles", [[4, 3, 2]]),
        (5, "triangles", [[4, 3, 2], [3, 1, 2], [2, 1, 0]]),
        (6, "triangles", [[3, 2, 4], [2, 1, 4], [1, 0, 4]]),
    ],
)
def test_primitive_modes(file, mode, primitive, indices):
    file.add("nodes", mesh=file.mesh([*SQUARE, (0, 2, 0)], [4, 3, 2, 1, 0], mode=mode, NORMAL=UP * 5))
    file.add("nodes", mesh=file.mesh([*SQUARE, (0, 2, 0)], mode=mode, NORMAL=UP * 5))
    indexed, plain = file.meshes()
    assert (indexed.primitive, indexed.indices.tolist()) == (primitive, indices)
    assert (np.arange(5) if plain.indices is None else plain.indices).tolist() == (4 - np.array(indices)).tolist()


def test_interleaved_meshes_have_their_own_vertices(file, device):
    triangles = np.array([TRIANGLE, -np.array(TRIANGLE)], np.float32)
    view = file.view(np.dstack([triangles, np.tile(UP, (2, 3, 1))]).astype(np.float32).tobytes(), byteStride=24)
    packed = Gltf(file.folder)
    for index, triangle in enumerate(triangles):
        position, normal = (
            file.add(
                "accessors", bufferView=view, byteOffset=72 * index + offset, componentType=5126, count=3, type="VEC3"
            )
            for offset in (0, 12)
        )
        file.add("nodes", mesh=file.mesh(position, NORMAL=normal))
        packed.add("nodes", mesh=packed.mesh(triangle, NORMAL=UP * 3))
    np.testing.assert_array_equal([mesh.positions for mesh in file.meshes()], triangles)
    assert file.load().bounds == ((-1, -1, 0), (1, 1, 0))
    image = shown(file, device, (0, 0, 1))
    assert image.any() and (image == shown(packed, device, (0, 0, 1))).all()


def test_a_cube_without_normals_has_one_shade_a_face(file, device):
    points = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    indices = [face[corner] for face in faces for corner in (0, 1, 2, 0, 2, 3)]
    file.add("nodes", mesh=file.mesh(points, indices))
    scene = stage()
    scene.add(file.load(), rotation=(30, 40, 0))
    scene.add(lm.DirectionalLight(), position=(0.1, 0.6, 1), look_at=(0, 0, 0))
    shades = np.unique(picture(scene, device, 32).color[..., 0])
    assert len(shades) == 4 and shades[1] > 30  # The background, and three faces.


def test_gently_folded_faces_without_normals_are_not_smoothed(file):
    file.add("nodes", mesh=file.mesh([*TRIANGLE, (1, 1, 0.1)], [0, 1, 2, 2, 1, 3]))
    expected = [(0, 0, 1)] * 3 + [np.array([-0.1, -0.1, 1]) / math.sqrt(1.02)] * 3
    np.testing.assert_allclose(file.meshes()[0].normals, expected, atol=1e-6)


@pytest.mark.parametrize("stored", [True, False])
def test_a_sparse_accessor_replaces_some_elements(file, stored):
    sparse = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": file.view(np.float32([7, 8, 9]).tobytes())},
    }
    accessor = file.accessor(TRIANGLE, sparse=sparse)
    if not stored:
        del file.json["accessors"][accessor]["bufferView"]
    file.add("nodes", mesh=file.mesh(accessor, mode=0))
    assert file.meshes()[0].positions.tolist() == [[0, 0, 0], [stored, 0, 0], [7, 8, 9]]


@pytest.mark.parametrize(
    ("dtype", "normalized", "stored", "expected"),
    [
        ("int8", True, (-128, -127, 127), (-1, -1, 1)),
        ("uint8", True, (0, 51, 255), (0, 0.2, 1)),
        ("int16", True, (-32768, 0, 32767), (-1, 0, 1)),
        ("uint16", True, (0, 13107, 65535), (0, 0.2, 1)),
        ("int16", False, (-300, 0, 300), (-300, 0, 300)),
    ],
)
def test_quantised_positions(file, dtype, normalized, stored, expected):
    file.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    file.add("nodes", mesh=file.mesh(file.accessor([stored], dtype, normalized=normalized), mode=0))
    np.testing.assert_allclose(file.meshes()[0].positions[0], expected, atol=1e-7)


def test_draco(file):
    draco = pytest.importorskip("DracoPy")
    data = draco.encode(np.float32(SQUARE), np.array([[0, 1, 2], [2, 1, 3]]), tex_coord=np.array(SQUARE_UVS, float))
    ids = {each["attribute_type"]: each["unique_id"] for each in draco.decode(data).attributes}
    names = {"POSITION": ids[draco.AttributeType.POSITION], "TEXCOORD_0": ids[draco.AttributeType.TEX_COORD]}
    position, uv = (file.add("accessors", componentType=5126, count=4, type=kind) for kind in ("VEC3", "VEC2"))
    extension = {"KHR_draco_mesh_compression": {"bufferView": file.view(data), "attributes": names}}
    file.add("nodes", mesh=file.mesh(position, TEXCOORD_0=uv, extensions=extension))
    [mesh] = file.meshes()
    assert mesh.element_count == 6 and mesh.normals.tolist() == [[0, 0, 1]] * 6
    np.testing.assert_allclose(mesh.uvs, mesh.positions[:, :2] * (0.5, -0.5) + 0.5, atol=1e-3)  # 14-bit positions.
    file.json["bufferViews"][0]["byteLength"] = 20
    with pytest.raises(lm.AssetError, match=r"model\.glb: meshes\[0\].*Draco data cannot be decoded"):
        file.load()


def test_transforms_compose_and_only_the_default_scene_is_loaded(file):
    child = file.add("nodes", name="child", matrix=[1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1])
    turn = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]
    top = file.add("nodes", name="top", children=[child], translation=[0, 0, 5], rotation=turn, scale=[2, 2, 2])
    file.json |= {"scene": 1, "scenes": [{"nodes": [file.add("nodes", name="other")]}, {"nodes": [top]}]}
    root = file.load().root
    assert [node.name for node in root.walk()] == ["model", "top", "child"]
    expected = [[0, -2, 0, 0], [2, 1, 0, 2], [0, 0, 2, 5], [0, 0, 0, 1]]
    np.testing.assert_allclose(root.find("top/child").world_matrix, expected, atol=1e-12)


def test_instances_become_children_that_share_a_draw(file, cpu):
    places = {"TRANSLATION": file.accessor([(-1, 0, 0), (0, -1, 0)])}
    file.add("nodes", mesh=file.mesh(), extensions={"EXT_mesh_gpu_instancing": {"attributes": places}})
    scene = stage()
    assert scene.add(file.load()).bounds == ((-1, -1, 0), (1, 1, 0))
    stats = picture(scene, cpu).stats
    assert (stats.draw_calls, stats.triangles) == (1, 2)


def test_unlit_colours_are_linear_factors_on_srgb_textures(file, device):
    texture = {"index": file.texture([[(255, 255, 100)]])}
    file.square(unlit(baseColorFactor=[0.5, 1, 1, 0.2], baseColorTexture=texture), COLOR_0=[(1, 0.2, 1)] * 4)
    # The sRGB curve takes 0.5 to 187.5 and 0.2 to 123.6. An opaque material ignores its alpha.
    np.testing.assert_allclose(shown(file, device)[4, 4], (187.5, 123.6, 100), atol=1)


@pytest.mark.parametrize(
    ("transform", "expected"),
    [
        (None, QUADRANTS),
        ({"offset": [0.5, 0]}, [[GREEN, RED], [WHITE, BLUE]]),
        ({"scale": [0.5, 1]}, [[RED, RED], [BLUE, BLUE]]),
        ({"rotation": math.pi / 2}, [[BLUE, RED], [WHITE, GREEN]]),  # (u, v) becomes (v, -u).
        ({"texCoord": 1}, [[WHITE, BLUE], [GREEN, RED]]),
        ({"texCoord": 2}, [[BLUE, WHITE], [RED, GREEN]]),
    ],
)
def test_texture_transforms_and_uv_sets(file, device, transform, expected):
    texture = {"index": file.texture(QUADRANTS), "extensions": {"KHR_texture_transform": transform}}
    uvs = np.array(SQUARE_UVS)
    file.square(unlit(baseColorTexture=texture), TEXCOORD_1=1 - uvs, TEXCOORD_2=uvs * (1, -1) + (0, 1))
    assert corners(shown(file, device)) == expected


@pytest.mark.parametrize(("wrap", "row"), [(10497, "rgrg"), (33071, "rggg"), (33648, "rggr")])
def test_wrapping(file, device, wrap, row):
    texture = {"index": file.texture([[RED, GREEN]], wrapS=wrap)}
    file.square(unlit(baseColorTexture=texture), TEXCOORD_0=np.array(SQUARE_UVS) * 2)
    assert "".join("rg"[pixel.argmax()] for pixel in shown(file, device)[4, ::2]) == row


@pytest.mark.parametrize(("minifying", "shades"), [(9728, {0, 255}), (9984, {127, 128})])
def test_mipmaps_follow_the_sampler(file, device, minifying, shades):
    checks = np.indices((64, 64)).sum(axis=0) % 2 * 255
    file.square(unlit(baseColorTexture={"index": file.texture(checks, minFilter=minifying)}))
    assert set(shown(file, device).ravel()) <= shades


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, [255, 255]),
        ({"alphaMode": "MASK"}, [0, 255]),
        ({"alphaMode": "MASK", "alphaCutoff": 0.9}, [0, 0]),
        ({"alphaMode": "BLEND"}, [51, 204]),
    ],
)
def test_alpha_modes(file, device, fields, expected):
    file.square(unlit(baseColorTexture={"index": file.texture([[(*WHITE, 51), (*WHITE, 204)]])}) | fields)
    np.testing.assert_allclose(shown(file, device)[4, [1, 6], 0], expected, atol=1)


@pytest.mark.parametrize(
    ("two_sided", "scale", "seen"), [(False, [-1, 1, -1], False), (True, [-1, 1, -1], True), (False, [-1, 1, 1], True)]
)
def test_back_faces_and_mirrors(file, device, two_sided, scale, seen):
    node = file.square({"doubleSided": two_sided, "pbrMetallicRoughness": {"metallicFactor": 0}})
    file.json["nodes"][node]["scale"] = scale
    assert (shown(file, device, (0, 0, 1)).min() > 240) == seen


def test_a_material_s_numbers_and_maps(file):
    maps = [{"index": file.texture([[RED]])} for _ in range(4)]
    material = {
        "pbrMetallicRoughness": {"roughnessFactor": 0.25, "metallicRoughnessTexture": maps[0]},
        "normalTexture": maps[1] | {"scale": 2},
        "occlusionTexture": maps[2] | {"strength": 0.5, "texCoord": 1},
        "emissiveTexture": maps[3],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }
    file.square(material, TEXCOORD_1=SQUARE_UVS)
    made = file.load().root.get_component_in_children(lm.MeshRenderer).material
    names = "metallic", "roughness", "normalScale", "occlusionStrength", "emissiveIntensity"
    assert [made[name] for name in names] == [1, 0.25, 2, 0.5, 4]
    assert made["emissive"][:3] == (0, 0, 0)  # The factor's default, which leaves the map without effect.
    assert [name for name in made.defines if name.endswith("UV2")] == ["OCCLUSION_UV2"]


def test_cameras_wait_behind_the_scene_s_own(file, cpu):
    lenses = {
        "perspective": {"yfov": math.pi / 2, "znear": 0.5},
        "orthographic": {"xmag": 4, "ymag": 4, "znear": 0, "zfar": 9},
    }
    for kind, lens in lenses.items():
        file.add("nodes", camera=file.add("cameras", type=kind, **{kind: lens}), translation=[0, 0, 2])
    file.square(unlit())
    scene = lm.Scene()
    first, second = scene.add(file.load()).get_components_in_children(lm.Camera)
    assert (first.fov, first.near, second.height, second.far) == pytest.approx((90, 0.5, 8, 9))
    covered = [np.count_nonzero(picture(scene, cpu, camera=each).color[..., 0]) for each in (None, second)]
    assert covered == [4 * 4, 2 * 2]
    scene = stage()
    scene.add(file.load())
    frame = picture(scene, cpu)
    assert frame.color.min() == 255 and frame.stats.draw_calls == 1


def test_lights(file):
    lights = [
        {"type": "directional", "intensity": math.pi, "color": [1, 0, 0.2]},
        {"type": "point", "range": 7},
        {"type": "spot", "spot": {"innerConeAngle": math.pi / 8}},
    ]
    file.json["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
    for index in range(3):
        file.add("nodes", extensions={"KHR_lights_punctual": {"light": index}})
    sun, bulb, spot = (node.components[0] for node in file.load().root.children)
    assert (type(sun), type(bulb), type(spot)) == (lm.DirectionalLight, lm.PointLight, lm.SpotLight)
    assert tuple(sun.radiance) == pytest.approx((1, 0, 0.2), abs=1e-4)
    assert (bulb.intensity, bulb.range, spot.angle, spot.penumbra) == pytest.approx((1 / math.pi, 7, 45, 0.5))


@pytest.mark.parametrize("kind", ["point", "spot"])
def test_lamps_fade_by_the_extension_s_formulas_beside_the_scene_s_own(file, device, kind):
    cone = {"innerConeAngle": 0.2, "outerConeAngle": 0.9}
    light = {"type": kind, "color": [1, 0, 0], "intensity": math.pi, "range": 1.6, "spot": cone}
    file.json["extensions"] = {"KHR_lights_punctual": {"lights": [light]}}
    file.add("nodes", extensions={"KHR_lights_punctual": {"light": 0}}, translation=[0, 0, 1])
    scene = stage()
    scene.add(file.load())
    scene.add(lm.PointLight("lime", range=1.6), position=(0, 0, 1))
    scene.add(lm.MeshRenderer(lm.Mesh.quad(2)))
    distance = np.hypot((np.arange(4) + 0.5) / 4, math.hypot(0.125, 1))
    window = 1 - (distance / 1.6) ** 4
    inside = np.clip((1 / distance - math.cos(0.9)) / (math.cos(0.2) - math.cos(0.9)), 0, 1) if kind == "spot" else 1
    expected = np.stack([window * inside**2, window**2], axis=1) / distance[:, None] ** 3
    np.testing.assert_allclose(picture(scene, device).color[4, 4:, :2], as_level(expected), atol=1)


def test_a_second_load_shares_meshes_until_the_buffer_changes(file):
    file.add("nodes", mesh=file.mesh())
    path = file.save("beside")
    first, second = (lm.load(path).root.get_component_in_children(lm.MeshRenderer) for _ in range(2))
    assert first.mesh is second.mesh and first.material is not second.material
    (file.folder / "my data.bin").write_bytes((np.float32(TRIANGLE) * 2).tobytes())
    assert lm.load(path).bounds.max == (2, 2, 0)


@pytest.mark.parametrize(
    ("use", "rightward"),
    [
        ({}, 1),
        ({"texCoord": 1}, -1),
        ({"extensions": {"KHR_texture_transform": {"rotation": math.pi}}}, -1),
    ],
)
def test_derived_tangents_follow_the_normal_map_s_own_coordinates(file, device, use, rightward):
    leaning = {"index": file.texture([[(218, 128, 218)]])}  # 45 degrees towards rising u.
    material = {"normalTexture": leaning | use, "pbrMetallicRoughness": {"metallicFactor": 0}}
    file.square(material, NORMAL=UP * 4, TEXCOORD_1=1 - np.array(SQUARE_UVS))
    assert shown(file, device, (rightward, 0, 1)).min() > 240


def test_morph_targets_follow_the_vertices_that_a_mirror_seam_copies(file):
    points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (-1, 0, 0)]
    material = file.add("materials", normalTexture={"index": file.texture([[RED]]), "texCoord": 1})
    mirrored = [(abs(x), 1 - y) for x, y, _ in points]
    options = {"NORMAL": UP * 4, "TEXCOORD_1": mirrored, "material": material, "targets": [{"POSITION": 0}]}
    file.add("nodes", mesh=file.mesh(points, [0, 1, 2, 0, 2, 3], **options))
    [mesh] = file.meshes()
    assert mesh.tangents[mesh.indices].tolist() == [[[1, 0, 0, 1]] * 3, [[-1, 0, 0, -1]] * 3]
    assert (mesh.morph_targets.offsets[:, 0, 0, :3] == mesh.positions).all()


def test_derived_tangents_turn_with_each_morph_target(file):
    points = np.array(SQUARE)
    shapes = points[:, [1, 0, 2]] * (-1, 1, 1), points, points[:, [2, 1, 0]] * (1, 1, -1)  # Quarter turns: z, none, y.
    targets = [{"POSITION": file.accessor(shape - points)} for shape in shapes]
    targets[2]["NORMAL"] = file.accessor([(1, 0, -1)] * 4)
    file.square({"normalTexture": {"index": file.texture([[RED]])}}, NORMAL=UP * 4, targets=targets)
    [mesh] = file.meshes()
    turned = mesh.tangents[:, None, :3] + mesh.morph_targets.offsets[:, :, 2, :3]
    np.testing.assert_allclose(turned, [[(0, 1, 0), (1, 0, 0), (0, 0, -1)]] * 4, atol=1e-6)


def test_lines_without_normals_show_the_sum_of_their_colour_and_their_glow(file, cpu):
    surface = {"baseColorFactor": [0.25, 0, 0, 1]}
    material = file.add("materials", pbrMetallicRoughness=surface, emissiveFactor=[0.25, 1, 0])
    file.add("nodes", mesh=file.mesh([(-1, 0.1, 0), (1, 0.1, 0)], mode=1, material=material))
    np.testing.assert_allclose(shown(file, cpu)[3, 4], (187.5, 255, 0), atol=1)


def as_light(level):
    return ((level / 255 + 0.055) / 1.055) ** 2.4


def as_level(light):
    return 255 * (1.055 * light ** (1 / 2.4) - 0.055)


@pytest.mark.parametrize("mode", [0, 1])
@pytest.mark.parametrize("extensions", [{}, UNLIT], ids=["plain", "unlit"])
def test_points_and_lines_add_their_glow_to_textures_and_vertex_colours(file, device, mode, extensions):
    surface = {"baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": {"index": file.texture([[(200, 90, 200)]])}}
    glow = {"emissiveFactor": [0.1, 0.2, 0], "emissiveTexture": {"index": file.texture([[(255, 180, 255)]])}}
    strength = {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}
    material = file.add("materials", pbrMetallicRoughness=surface, extensions=strength | extensions, **glow)
    attributes = {"COLOR_0": [(0.4, 0.1, 1)] * 2, "TEXCOORD_0": [(0, 0)] * 2}
    file.add("nodes", mesh=file.mesh([(0.125, 0.125, 0), (1, 0.125, 0)], mode=mode, material=material, **attributes))
    light = as_light(np.array([200, 90, 200])) * (0.5 * 0.4, 0.1, 1)
    light += 0 if extensions else np.array([0.2, 0.4 * as_light(180), 0])  # The extension leaves the glow out.
    np.testing.assert_allclose(shown(file, device)[3, 4:].max(axis=0), as_level(light), atol=1)


@pytest.mark.parametrize("factor", [1, 0.1])
def test_unlit_colours_are_multiplied_as_light(file, device, factor):
    surface = unlit(baseColorFactor=[factor] * 3 + [1], baseColorTexture={"index": file.texture([[(90, 90, 90)]])})
    file.square(surface, COLOR_0=[(0.1 / factor,) * 3] * 4)
    np.testing.assert_allclose(shown(file, device), as_level(0.1 * as_light(90)), atol=1)


@pytest.mark.parametrize(("tangents", "lit"), [({}, True), ({"TANGENT": [(1, 0, 0, 1)] * 2}, False)])
def test_lines_take_a_normal_map_only_with_tangents(file, cpu, tangents, lit):
    sideways = {"index": file.texture([[(255, 128, 128)]])}
    material = file.add("materials", normalTexture=sideways, pbrMetallicRoughness={"metallicFactor": 0})
    line = [(-1, 0.1, 0), (1, 0.1, 0)]
    file.add("nodes", mesh=file.mesh(line, mode=1, material=material, NORMAL=UP * 2, **tangents))
    assert (shown(file, cpu, (0, 0, 1))[3, 4, 0] > 240) == lit


def test_animated_weights_reach_each_instance(file):
    mesh = file.mesh(targets=[{"POSITION": 0}])
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": file.accessor([(1, 1, 1), (2, 2, 2)])}}}
    node = file.add("nodes", mesh=mesh, extensions=instancing)
    file.animation(node, "weights", [0, 1], [0, 1])
    model = lm.Scene().add(file.load())
    model.get_component(lm.Animator).play(0, start=0.25)
    assert [list(each.weights) for each in model.get_components_in_children(lm.Morph)] == [[0.25], [0.25]]


def test_optional_draco_needs_no_decoder(file, monkeypatch):
    monkeypatch.setitem(sys.modules, "DracoPy", None)
    packed = {"KHR_draco_mesh_compression": {"bufferView": file.view(b"DRACO"), "attributes": {"POSITION": 0}}}
    file.add("nodes", mesh=file.mesh(extensions=packed))
    assert file.meshes()[0].positions.tolist() == [list(each) for each in TRIANGLE]


@pytest.mark.parametrize(("kind", "size"), [("MAT2", 8), ("MAT3", 12), ("MAT4", 16)])
def test_an_attribute_of_matrices_is_left_out(file, kind, size):
    frames = file.add("accessors", bufferView=file.view(bytes(3 * size)), componentType=5121, count=3, type=kind)
    file.add("nodes", mesh=file.mesh(_FRAME=frames, _HEAT=[1, 2, 3]))
    with pytest.warns(lm.LimnerWarning, match="_FRAME: an attribute of matrices"):
        [mesh] = file.meshes()
    assert "_FRAME" not in mesh and mesh["_HEAT"].tolist() == [[1], [2], [3]]


def test_morphed_colours_are_left_out_with_a_warning(file):
    file.add("nodes", mesh=file.mesh(COLOR_0=TRIANGLE, targets=[{"POSITION": 0, "COLOR_0": 0}]))
    with pytest.warns(lm.LimnerWarning, match="targets: they morph the shape, but not COLOR_0"):
        file.load()


@pytest.mark.parametrize("scale", [[3, 2, 5], [-1, 1, 1]])
def test_cameras_and_lights_ignore_their_nodes_scale(file, cpu, scale):
    lens = {"yfov": math.pi / 2, "znear": 0.5, "zfar": 3}
    file.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "spot", "range": 2.5, "spot": {}}]}}
    camera, lamp = file.add("cameras", type="perspective", perspective=lens), {"KHR_lights_punctual": {"light": 0}}
    node = file.add("nodes", camera=camera, extensions=lamp, translation=[0, 0, 2])
    file.square({"pbrMetallicRoughness": {"metallicFactor": 0}})
    pictures = []
    for file.json["nodes"][node]["scale"] in ([1, 1, 1], scale):
        scene = lm.Scene(ambient=0)
        scene.add(file.load())
        pictures.append(picture(scene, cpu).color[..., :3])
    assert pictures[0].any() and (pictures[0] == pictures[1]).all()


@pytest.mark.parametrize("material", [unlit(), {"pbrMetallicRoughness": {"metallicFactor": 0}}])
def test_vertex_colours_are_interpolated_as_light(file, device, material):
    file.square(material, COLOR_0=[(0, 0, 0), (1, 1, 1)] * 2)
    light = (np.arange(8) + 0.5) / 8
    # A rough surface adds a highlight of 0.01, which is 5 levels at the dark end.
    tolerance = 1 if "extensions" in material else 6
    np.testing.assert_allclose(shown(file, device, (0, 0, 1))[4, :, 0], as_level(light), atol=tolerance)


def test_primitives_that_share_their_vertices_keep_only_their_own(file):
    points = [*TRIANGLE, *(np.array(TRIANGLE) + 5).tolist()]
    shared = {"NORMAL": file.accessor(UP * 6), "_HEAT": file.accessor(range(6))}
    positions = file.accessor(points)
    parts = [
        file.primitive(positions, own, targets=[{"POSITION": positions}], **shared) for own in ([0, 1, 2], [5, 3, 4])
    ]
    file.add("nodes", mesh=file.add("meshes", primitives=parts))
    first, second = file.meshes()
    assert (first.bounds, second.bounds) == (((0, 0, 0), (1, 1, 0)), ((5, 5, 5), (6, 6, 5)))
    assert second["_HEAT"][second.indices].ravel().tolist() == [5, 3, 4]
    assert (second.morph_targets.offsets[:, 0, 0, :3] == second.positions).all()
