import math

import numpy as np
import pytest

import limner as lm
from tests.formats.gltf_files import SQUARE, UNLIT, Gltf, picture, stage

QUARTER_TURN = (0, 0, math.sqrt(0.5), math.sqrt(0.5))
IDENTITY = (0, 0, 0, 1)


def arm(folder, positions, weights, mode=0, **attributes):
    """A shoulder at the origin, and an elbow at (1, 0, 0) that turns a quarter in a second."""
    file = Gltf(folder)
    shares = file.accessor([(255 - each, each, 0, 0) for each in weights], "uint8", normalized=True)
    joints = file.accessor([(0, 1, 0, 0)] * len(positions), "uint8")
    material = file.add(
        "materials", pbrMetallicRoughness={"metallicFactor": 0}, extensions=None if attributes else UNLIT
    )
    mesh = file.mesh(positions, mode=mode, material=material, JOINTS_0=joints, WEIGHTS_0=shares, **attributes)
    bind = file.accessor([np.eye(4), np.eye(4) - np.outer((0, 0, 0, 1), (1, 0, 0, 0))])
    file.add("nodes", name="shoulder", children=[1])
    file.add("nodes", name="elbow", translation=[1, 0, 0])
    skin = file.add("skins", joints=[0, 1], inverseBindMatrices=bind)
    file.add("nodes", name="arm", mesh=mesh, skin=skin, translation=[50, 60, 70], scale=[3, 3, 3])  # Both are ignored.
    file.animation(1, "rotation", [0, 1], [IDENTITY, QUARTER_TURN], name="bend")
    return file


def only_point(scene, device):
    """Where the one point is drawn, in world space, and its node. A pixel is a tenth of a unit."""
    frame = picture(scene, device, 81, outputs=("color", "depth", "ids"))
    [(row, column)] = np.argwhere(frame.ids)
    assert frame.color[row, column, 0] == 255
    return ((column - 40) / 10, (40 - row) / 10, 10 - frame.depth[row, column]), frame.ids[row, column]


@pytest.mark.parametrize("baked", [False, True])
def test_a_skinned_vertex(tmp_path, device, baked):
    model = arm(tmp_path, [(3, 0, 1)], [51]).load()
    scene = stage(8.1)
    node = scene.add(lm.bake_animation(model) if baked else model, position=(-1, 0, 0))
    scene.step(1)
    # The shoulder leaves it at (3, 0), the elbow swings it to (1, 2), and the weights are 0.8 and 0.2.
    expected = (0.8 * 3 + 0.2 * 1 - 1, 0.2 * 2, 1)
    drawn, id = only_point(scene, device)
    assert drawn == pytest.approx(expected, abs=1e-4)
    assert id == (node if baked else node.find("arm")).id
    np.testing.assert_allclose(node.bounds, [expected, expected], atol=1e-5)


def test_eight_influences_and_morphing_before_skinning(tmp_path, device):
    file = arm(tmp_path, [(2, 0, 0)], [0])
    primitive = file.json["meshes"][0]["primitives"][0]
    primitive["attributes"] |= {"JOINTS_1": file.accessor([(0, 0, 0, 1)]), "WEIGHTS_1": file.accessor([(0, 0, 0, 1)])}
    primitive["targets"] = [{"POSITION": file.accessor([(2, 0, 0)])}]
    file.json["meshes"][0]["weights"] = [0.5]
    scene = stage(8.1)
    scene.add(file.load())
    scene.step(1)
    assert only_point(scene, device)[0] == pytest.approx((2, 1, 0), abs=1e-4)  # Halfway from (3, 0) to (1, 2).


@pytest.mark.parametrize("baked", [False, True])
def test_morph_weights_are_animated(tmp_path, device, baked):
    file = Gltf(tmp_path)
    offsets = [(9, 9, 9), (1, 0, 0), (9, 9, 9), (9, 9, 9), (0, 0, 3), (0, -2, 0)]
    targets = [{"POSITION": file.accessor([each])} for each in offsets]
    node = file.add("nodes", mesh=file.mesh([(0, 1, 0)], mode=0, targets=targets), scale=[2, 2, 2])
    file.animation(node, "weights", [0, 2], [0] * 6 + [0, 2, 0, 0, 1, -0.5])
    scene = stage(8.1)
    model = scene.add(lm.bake_animation(file.load(), fps=0.5) if baked else file.load())
    scene.step(1)
    assert only_point(scene, device)[0] == pytest.approx((2, 3, 3), abs=1e-4)
    assert model.bounds.max == pytest.approx((2, 3, 3))


def test_weights_set_by_name_move_each_instance_alone_in_one_draw(device):
    mesh = lm.Mesh.quad()
    mesh.morph_targets = lm.MorphTargets([[(0, 0, 1)] * 4])
    scene = stage()
    left = scene.add(lm.SkinnedMeshRenderer(mesh), lm.Morph([0], ["near"]), position=(-0.5, 0, 0))
    right = left.clone()
    right.position = (0.5, 0, 0)
    with lm.Renderer((8, 8), device=device.name) as renderer:
        for weight in (0, 2, 3):
            right.get_component(lm.Morph)["near"] = weight
            frame = renderer.render(scene, outputs=("depth", "color"))
            assert frame.depth[4, [2, 5]] == pytest.approx((10, 10 - weight), abs=1e-4) and frame.stats.draw_calls == 1


def test_normals_turn_with_the_joints(tmp_path, device):
    scene = stage()
    model = scene.add(arm(tmp_path, np.array(SQUARE) * 3, [255] * 4, 5, NORMAL=[(0, 0, 1)] * 4).load())
    model.find("arm").get_component(lm.MeshRenderer).material = lm.Material("lambert")
    model.find("shoulder/elbow").rotation = (0, 60, 0)
    scene.add(lm.DirectionalLight())
    frame = picture(scene, device, outputs=("color", "normals"))
    assert frame.color[4, 4, 0] == pytest.approx(187.5, abs=1)  # The sRGB of cos(60°).
    assert frame.normals[4, 4] == pytest.approx((math.sqrt(0.75), 0, 0.5), abs=5e-3)


@pytest.mark.parametrize("normals", [{"NORMAL": [(0, 0, 1)] * 4}, {}], ids=["given", "none"])
@pytest.mark.parametrize("effect", ["unlit", None])
def test_a_skin_gives_normals_even_if_its_shader_reads_none(tmp_path, device, effect, normals):
    scene = stage()
    model = scene.add(arm(tmp_path, np.array(SQUARE) * 3, [255] * 4, 5, **normals).load())
    if effect:
        model.find("arm").get_component(lm.MeshRenderer).material = lm.Material(effect)
    model.find("shoulder/elbow").rotation = (0, 60, 0)
    frame = picture(scene, device, outputs=("normals",))
    assert frame.normals[4, 4] == pytest.approx((math.sqrt(0.75), 0, 0.5), abs=5e-3)


@pytest.fixture
def flown(tmp_path):
    """A scene with a square whose joint has carried it into view, from far outside."""
    scene = stage(8)
    model = scene.add(arm(tmp_path, np.add(SQUARE, (100, 0, 0)), [255] * 4, 5, NORMAL=[(0, 0, 1)] * 4).load())
    model.find("shoulder/elbow").position = (-101, 0, 2)
    return scene, model


def test_culling_and_picking_follow_the_pose(flown, device):
    scene, model = flown
    ids = picture(scene, device, outputs=("ids",)).ids
    assert np.argwhere(ids).tolist() == [[3, 1], [3, 2], [4, 1], [4, 2]]
    hit = scene.pick(((-2, 0, 10), (0, 0, -1)))
    assert (hit.node.name, hit.distance) == ("arm", pytest.approx(8))
    model.find("shoulder/elbow").position = (0, 0, 0)
    assert picture(scene, device).stats.triangles == 0


def test_a_shadow_follows_the_pose(flown, device):
    scene, _ = flown
    scene.add(lm.MeshRenderer(lm.Mesh.quad(8)))
    scene.add(lm.DirectionalLight(shadows=True), position=(-2, 0, 1), look_at=(0, 0, 0))
    # The square spans x from -3 to -1, 2 above the wall, so its shadow spans 1 to 3.
    assert np.argwhere(picture(scene, device).color[:, 3:, 0] < 20).tolist() == [[3, 2], [3, 3], [4, 2], [4, 3]]


@pytest.mark.parametrize("scale", [(0, 0, 0), (1, 0, 1), (1e-20, 1e-20, 1e-20), (1, 1, 1e-9)])
@pytest.mark.parametrize("side", [1, -1], ids=["plain", "mirrored"])
def test_a_skin_ignores_a_scale_that_flattens_its_own_node(flown, device, scale, side):
    scene, model = flown
    model.scale, part = (side, 1, 1), model.find("arm")
    part.rotation = (10, 20, 30)
    wall = scene.add(lm.MeshRenderer(lm.Mesh.quad(8)))
    ball = scene.add(lm.MeshRenderer(lm.Mesh.sphere(0.1)), position=(-2 * side, 0.5, 2))
    scene.add(lm.DirectionalLight(shadows=True), position=(-2 * side, 0, 1), look_at=(0, 0, 0))
    with lm.Renderer((8, 8), device=device.name) as renderer:
        for part.scale in (1, 1, 1), scale, (2, 2, 2):
            frame = renderer.render(scene, outputs=("color", "ids"))
            ids, red = frame.ids[:, ::side], frame.color[:, ::side, 0]
            assert np.argwhere(ids == part.id).tolist() == [[3, 1], [3, 2], [4, 1], [4, 2]]
            assert np.argwhere(red < 20).tolist() == [[3, 5], [3, 6], [4, 5], [4, 6]]
            hit = scene.pick(((-2 * side, 0, 10), (0, 0, -1)))
            assert (hit.node, hit.distance) == (part, pytest.approx(8))
    part.scale = scale
    np.testing.assert_allclose(part.bounds, np.add([(-1, -1, 2), (1, 1, 2)], (-2 * side, 0, 0)), atol=1e-5)
    assert part.overlaps(ball) and not part.overlaps(wall)


@pytest.mark.parametrize("baked", [False, True])
@pytest.mark.parametrize("flattened", ["arm", "everything"])
def test_a_flattened_skin_is_drawn_where_its_joints_put_it(tmp_path, device, baked, flattened):
    file = arm(tmp_path, [(3, 0, 1)], [255])
    if flattened == "arm":
        file.json["nodes"][2]["scale"] = [0, 0, 0]
    else:
        file.add("nodes", children=[0, 2], scale=[1, 1, 0])
    scene = stage(8.1)
    scene.add(lm.bake_animation(file.load()) if baked else file.load())
    scene.step(1)
    assert only_point(scene, device)[0] == pytest.approx((1, 2, int(flattened == "arm")), abs=1e-4)


def test_a_destroyed_joint_leaves_its_vertices_as_bound(cpu):
    scene = stage(8.1)
    joint = scene.add(position=(1, 0, 0))
    mesh = lm.Mesh([(2, 0, 0)], primitive="points", a_joints=[(0, 0, 0, 0)], a_weights=[(1, 0, 0, 0)])
    scene.add(lm.SkinnedMeshRenderer(mesh, lm.Material("unlit"), lm.Skin([joint])))
    joint.position = (1, 3, 0)
    assert only_point(scene, cpu)[0] == pytest.approx((2, 3, 0), abs=1e-4)
    joint.destroy()
    assert only_point(scene, cpu)[0] == pytest.approx((2, 0, 0), abs=1e-4)


def test_a_crowd_is_one_draw_and_looks_as_the_models_do(tmp_path, device):
    model = arm(tmp_path, [(0, 0, 0), (2, 0, 0), (0, 1, 0), (2, 1, 0)], [0, 255, 0, 255], 5).load()
    frames = []
    for prefab, kind in (model, lm.Animator), (lm.bake_animation(model, fps=8), lm.BakedAnimator):
        scene = stage(12)
        for index in range(16):
            member = scene.add(prefab, position=(index % 4 * 3 - 5.55, index // 4 * 3 - 5.55, 0))
            member.get_component(kind).play("bend", loop=index % 2, start=index / 8)
        scene.step(0.25)
        frames.append(picture(scene, device, 64))
    assert [frame.stats.draw_calls for frame in frames] == [1, 1]
    assert frames[0].color[..., 0].any() and (frames[0].color == frames[1].color).all()


def test_baking_keeps_moving_and_mirrored_parts(cpu):
    top = lm.Scene().add()
    top.add(lm.MeshRenderer(lm.Mesh.quad(), lm.Material("unlit")), name="part", scale=(-1, 1, 1))
    top.add_component(
        lm.Animator(lm.AnimationClip("go", [lm.Keyframes("part", "position", [0, 1], [(0, 0, 0), (1, 0, 0)])]))
    )
    scene = stage()
    scene.add(lm.bake_animation(lm.Prefab(top), fps=1))
    scene.step(0.5)
    assert np.flatnonzero(picture(scene, cpu).color[4, :, 0]).tolist() == [4, 5, 6, 7]


def test_a_skinned_mesh_without_normals_stays_flat_shaded(tmp_path, device):
    file = arm(tmp_path, SQUARE, [0, 255, 0, 255], 5, TEXCOORD_0=[(0, 0)] * 4)
    scene = stage()
    scene.add(file.load()).find("shoulder/elbow").position = (1, 0, 2)  # It tilts the square by 45° and turns no joint.
    scene.add(lm.DirectionalLight(), position=(-1, 0, 1), look_at=(0, 0, 0))
    assert picture(scene, device).color[..., 0].min() > 245
