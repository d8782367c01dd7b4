"""Baked light in frames."""

import numpy as np
import pytest

import limner as lm
from tests.baking.scenes import add, baked, encoded, floor, from_above

OWN_VERTEX_STAGE = """CCEffect %{ techniques: [{ passes: [{ vert: vs:vert, frag: fs:frag }] }] }%
CCProgram vs %{
  #include <builtin/uniforms/cc-global>
  #include <builtin/uniforms/cc-local>
  in vec3 a_position;
  vec4 vert() { return cc_matViewProj * cc_matWorld * vec4(a_position, 1.0); }
}%
CCProgram fs %{
  #include <limner/lights>
  vec4 frag() { return vec4(lm_lambert(vec3(0.0, 1.0, 0.0)), 1.0); }
}%
"""


def lit_floor(**options):
    scene = floor(ambient=0.05, color="#e0c0a0", **options)
    scene.add(lm.DirectionalLight("#ffeedd", 0.3), position=(1, 1, 0), look_at=(0, 0, 0))
    scene.add(lm.PointLight("#8080ff", 0.5, range=3), position=(-0.5, 1, 0.3))
    scene.add(lm.SpotLight("red", 0.5, angle=35, penumbra=0.7), position=(0.4, 1, -0.3), rotation=(-90, 0, 0))
    scene.add(lm.HemisphereLight("lime", "red", 0.1))
    return scene


@pytest.mark.parametrize(("direct", "gltf"), [(True, False), (True, True), (False, False)])
def test_a_lone_floor_looks_the_same_baked_as_in_real_time(device, direct, gltf):
    scene = lit_floor()
    for kind in lm.PointLight, lm.SpotLight:
        scene.get_component_in_children(kind).gltf_fades = gltf
    before = from_above(scene, device.name)
    baked(scene, direct=direct, resolution=96)
    np.testing.assert_allclose(from_above(scene, device.name), before, atol=1)
    lm.Bake.remove(scene)
    np.testing.assert_array_equal(from_above(scene, device.name), before)


@pytest.mark.parametrize("effect", ["lambert", "half-lambert", "blinn-phong", "standard"])
def test_each_lit_material_shows_the_lightmap(device, effect):
    scene = floor(ambient=0.5, effect=effect)
    add(scene, lm.Mesh.box((2, 1, 4)), "black", position=(-1, 0.4, 0))
    baked(scene, resolution=96)
    # A long wall's foot sees half of the sky.
    assert from_above(scene, device.name, height=0.02, size=2)[0, 1] == pytest.approx([encoded(0.25)] * 3, abs=6)


def test_the_back_of_a_two_sided_face_shows_its_own_tile(device):
    scene = floor(look={"cull": "none"}, rotation=(180, 0, 0))
    scene.add(lm.HemisphereLight("red", "blue"))
    baked(scene)
    assert (from_above(scene, device.name) == (255, 0, 0)).all()


@pytest.mark.parametrize("thickness", [0, 0.02])
@pytest.mark.parametrize("turn", [0, 27, 45])
def test_light_and_shadow_each_stop_at_a_wall_thinner_than_a_texel(device, thickness, turn):
    scene = floor(4)
    wall = lm.Mesh.box((6, 1, thickness)) if thickness else lm.Mesh.quad((6, 1))
    node = add(scene, wall, look={} if thickness else {"cull": "none"}, position=(0, 0.5, 0), rotation=(0, turn, 0))
    scene.add(lm.DirectionalLight(), position=node.quaternion.rotate((0, 1, 2)), look_at=(0, 0, 0))
    baked(scene, sun_angle=0)
    node.active = False  # Its shadow stays.
    picture = from_above(scene, device.name, height=1, size=64)[..., 0]
    z, x = (np.mgrid[:64, :64] - 31.5) / 64
    ahead = x * np.sin(np.radians(turn)) + z * np.cos(np.radians(turn))
    np.testing.assert_allclose(picture[ahead > thickness / 2 + 1e-3], encoded(1 / np.sqrt(5)), atol=1)
    np.testing.assert_array_equal(picture[ahead < -thickness / 2 - 1e-3], 0)


def test_a_vertex_shader_with_no_lightmap_coordinates_gets_the_probes(tmp_path):
    (tmp_path / "own.effect").write_text(OWN_VERTEX_STAGE)
    scene = floor(ambient=0.4, position=(0, -1, 0))
    scene.add(lm.MeshRenderer(lm.Mesh.plane(2), lm.Material(tmp_path / "own.effect")))
    scene.add(lm.DirectionalLight(intensity=0.2), rotation=(-90, 0, 0))
    bake = baked(scene)
    np.testing.assert_allclose(from_above(scene), 255 * (bake.probe((0, 0, 0), (0, 1, 0))[0] + 0.2), atol=1)
    assert "a_lightmapUV" not in scene.children[1].get_component(lm.MeshRenderer).mesh


def test_a_movable_light_is_added_to_the_lightmap():
    scene = floor(ambient=0.1)
    scene.add(lm.DirectionalLight(intensity=0.2), rotation=(-90, 0, 0))
    torch = scene.add(lm.Movable()).add(lm.DirectionalLight(intensity=0.3), rotation=(-90, 0, 0))
    baked(scene)
    np.testing.assert_allclose(from_above(scene), encoded(0.6), atol=1)
    torch.active = False
    np.testing.assert_allclose(from_above(scene), encoded(0.3), atol=1)


def test_a_shader_gives_the_probes_light_for_every_normal(device):
    scene = floor(ambient=0.1, position=(0, -2, 0))
    add(scene, lm.Mesh.box(), "black", effect="lambert", look={"emissive": "orange"}, position=(1.5, 1, 0.8))
    add(scene, lm.Mesh.sphere(0.95, 128)).add_component(lm.Movable)
    bake, picture = baked(scene, probes=4), from_above(scene, device.name, size=19)
    for row, column in [(9, 9), (3, 9), (9, 16), (14, 14), (12, 4)]:
        x, z = (column - 9) / 9.5, (row - 9) / 9.5
        expected = encoded(bake.probe((0, 0, 0), (x, np.sqrt(1 - x * x - z * z), z)))
        np.testing.assert_allclose(picture[row, column], expected, atol=1)


def test_probes_follow_what_moves_and_light_what_is_added_later():
    scene = floor(4, color="black")
    for x, color in [(-1, "red"), (1, "blue")]:
        add(scene, lm.Mesh.plane(2), color, effect="unlit", position=(x, 1, 0), rotation=(180, 0, 0))
    bake = baked(scene, probes=8)
    tile = add(scene, lm.Mesh.plane(0.2))
    for x, channel in [(-0.8, 0), (0.8, 2)]:
        tile.position = (x, 0.5, 0)
        light = bake.probe(tile.position, (0, 1, 0))
        assert light.argmax() == channel
        np.testing.assert_allclose(from_above(scene, size=19)[9, 9 + round(x * 10)], encoded(light), atol=1)


def test_a_clone_or_another_mesh_goes_over_to_the_probes():
    scene = floor(ambient=0.4)
    baked(scene, bounces=1)
    original = scene.find("floor")
    clone = original.clone()
    original.get_component(lm.MeshRenderer).mesh = lm.Mesh.plane(2)
    np.testing.assert_allclose(from_above(scene), encoded(0.4), atol=2)
    assert "a_lightmapUV" not in clone.get_component(lm.MeshRenderer).mesh


@pytest.mark.parametrize("movable", [False, True])
def test_a_prefab_leaves_baked_light_behind(movable):
    scene = floor(ambient=0.6)
    rug = scene.find("floor").clone()
    if movable:
        rug.add_component(lm.Movable)
    rug.position += (0, 0.1, 0)
    baked(scene, bounces=0)
    from_above(scene)
    other = lm.Scene(ambient=0.2)
    other.add(lm.Prefab(rug))
    np.testing.assert_allclose(from_above(other), encoded(0.2), atol=1)


def test_a_clone_of_a_baked_light_shines_on_the_lightmap():
    scene = floor(ambient=0)
    sun = scene.add(lm.DirectionalLight(intensity=0.25), rotation=(-90, 0, 0))
    baked(scene, bounces=0)
    sun.clone()
    np.testing.assert_allclose(from_above(scene), encoded(0.5), atol=2)


def test_what_an_animator_moves_is_not_baked():
    scene = floor()
    model = scene.add()
    door, frame = (add(model, lm.Mesh.box(), name=name) for name in ("door", "frame"))
    opening = lm.Keyframes("door", "position", [0, 1], [(0, 0, 0), (1, 0, 0)])
    model.add_component(lm.Animator(lm.AnimationClip("open", [opening])))
    baked(scene, resolution=16)
    assert ["a_lightmapUV" in node.get_component(lm.MeshRenderer).mesh for node in (door, frame)] == [False, True]


def test_baked_instances_share_a_draw_and_keep_their_own_uvs(device):
    scene, box = lm.Scene(), lm.Mesh.box(0.5)
    box.uvs2 = box.uvs
    nodes = [add(scene, box, position=(x, 0, 0)) for x in range(-3, 4)]
    scene.add(lm.Camera(), position=(0, 2, 10))
    baked(scene, samples=8)
    assert lm.Renderer((32, 32), device=device.name).render(scene).stats.draw_calls == 1
    mesh = nodes[0].get_component(lm.MeshRenderer).mesh
    np.testing.assert_array_equal(np.array(mesh.uvs2)[mesh.indices], np.array(box.uvs)[box.indices])


def test_a_baked_scene_bakes_to_the_same_again():
    scene = lit_floor()
    first, picture = baked(scene), from_above(scene)
    np.testing.assert_array_equal(baked(scene).lightmap, first.lightmap)
    np.testing.assert_array_equal(from_above(scene), picture)
