import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import limner as lm
from limner.app import sdl_events, window
from limner.app.sdl import pygame
from limner.scene.keys import MOUSE_BUTTONS, NAMES

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
SHADER = '#include "ink.glsl"\nvoid mainImage(out vec4 color, in vec2 pixel) { color = vec4(INK, 1.0); }\n'
TWO_SIDES = """
import limner as lm
scene = lm.Scene()
scene.add(lm.Camera(), position=(0, 0, 4))
scene.add(lm.MeshRenderer(lm.Mesh.quad(), lm.Material("unlit", mainColor="#ff0000")))
scene.add(lm.MeshRenderer(lm.Mesh.quad(), lm.Material("unlit", mainColor="#0000ff")), rotation=(0, 180, 0))
"""
SECOND_RENDERER = """
import limner as lm
scene = lm.Scene("#ff0000")
def recolor():
    scene.background = lm.Renderer((4, 4), "gl").render(lm.Scene("#00ff00")).color[0, 0] / 255
scene.after(0.1, recolor)
lm.run(scene, (64, 64), "two", device="gl")
"""
RESIZED = """
from limner.app.sdl import pygame
from limner.app.window import open_window
from tests.gfx.helpers import Studio
window = open_window((64, 64), "resized", "gl", 1, False)
frame = Studio(window.renderer.device).frame(64, 64).draw(paint=(0, 0, 0, 0)).flush()
pygame.Window.from_display_module().size = 32, 32
pygame.event.get()
print(frame.draw(paint=(1, 1, 1, 1)).color().mean())
"""


def show(desktop, device, name, text):
    (desktop.folder / name).write_text(text)
    desktop.launch("-m", "limner", "run", name, "--size", "320x240", "--device", device, title=name)


def test_a_changed_include_is_reloaded_and_an_error_is_shown_over_the_last_good_picture(desktop, device):
    ink = desktop.folder / "ink.glsl"
    ink.write_text("const vec3 INK = vec3(1, 0, 0);")
    show(desktop, device.name, "flat.frag", SHADER)
    desktop.wait_for_pixel(318, 238, RED)

    ink.write_text("const vec3 INK = vec3(0, 1, 0);")
    desktop.wait_for_pixel(318, 238, GREEN)

    ink.write_text("const vec3 INK = vec3(0, 0, one);")
    desktop.wait(lambda: "ink.glsl:1:29: undeclared name 'one'" in desktop.output("stderr"), "the error")
    desktop.wait(lambda: desktop.picture()[238, 318, 1] < 64, "the error's plate")
    picture = desktop.picture()
    assert (picture[:100] == GREEN).all() and picture[200:, :, 2].max() > 200  # White text.

    ink.write_text("const vec3 INK = vec3(0, 0, 1);")
    desktop.wait_for_pixel(318, 238, BLUE)


def test_the_mouse_orbits_and_zooms_and_ctrl_c_ends_it(desktop, device):
    show(desktop, device.name, "sides.py", TWO_SIDES)
    desktop.wait_for_pixel(160, 120, RED)
    desktop.point(70, 10, "mousedown", 1)
    desktop.point(250, 10, "mouseup", 1)
    desktop.wait_for_pixel(160, 120, BLUE)
    assert not desktop.picture()[120, 100].any()
    desktop.xdotool("click", "--repeat", 8, "--delay", 1, 4)
    desktop.wait_for_pixel(100, 120, BLUE)
    desktop.process.send_signal(signal.SIGINT)
    desktop.wait(lambda: desktop.process.poll() is not None, "it to end")
    assert "Traceback" not in desktop.output("stderr")


def test_the_picture_is_upright_and_time_passes(desktop, device):
    text = "void mainImage(out vec4 c, in vec2 p) { c = vec4(p.y > 120.0, p.x > 160.0, iTime > 0.5, 1); }"
    show(desktop, device.name, "corners.frag", text)
    desktop.wait_for_pixel(0, 239, BLUE)
    assert desktop.picture()[::239, ::319, :2].tolist() == [[[255, 0], [255, 255]], [[0, 0], [0, 255]]]


def test_a_renderer_with_no_window_can_be_used_beside_the_windows(desktop, gl):
    desktop.launch("-c", SECOND_RENDERER, title="two")
    desktop.wait_for_pixel(32, 32, GREEN)


def test_a_resize_does_not_disturb_the_viewport_of_a_texture(desktop, gl):
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", RESIZED], cwd=root, env=desktop.environment, capture_output=True)
    assert done.stdout.split() == [b"1.0"], done.stderr


def test_with_no_gpu_the_default_is_the_cpu_device(desktop):
    desktop.environment["LIBGL_ALWAYS_SOFTWARE"] = "1"
    (desktop.folder / "sides.py").write_text(TWO_SIDES)
    desktop.launch("-m", "limner", "run", "sides.py", title="sides.py")
    desktop.wait(lambda: "showing sides.py (800x600 on cpu)" in desktop.output(), "its greeting")


def test_with_a_gpu_the_default_is_the_gl_device(desktop, gl):
    pose_as_a_gpu = "from limner.gfx.gl import context; context._SOFTWARE = ()"
    script = "import limner as lm; app = lm.App(lm.Scene('red'), window=True); print(app, flush=True); app.run()"
    desktop.launch("-c", f"{pose_as_a_gpu}; {script}", title="Limner")
    desktop.wait_for_pixel(799, 599, RED)
    assert "800x600 on gl" in desktop.output()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_error_says_so(tmp_path):
    (tmp_path / "sides.py").write_text(TWO_SIDES)
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "SDL_" not in name}
    environment |= {"SDL_VIDEODRIVER": "x11", "XDG_RUNTIME_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "limner", "run", "sides.py"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("error: there is no display") and "limner render" in done.stderr


@pytest.fixture
def app(monkeypatch):
    """On SDL's unseen drivers, for the events that xdotool cannot make."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    with lm.App(lm.Scene(), (200, 100), fps=1000, window=True, device="cpu") as app:
        yield app


def post(app, kind, **fields):
    pygame.event.post(pygame.Event(kind, fields))
    return app.run(frames=1).scene.input


def test_every_key_name_has_a_key():
    assert set(sdl_events.KEYS.values()) == NAMES - set(MOUSE_BUTTONS)


def test_letters_of_another_alphabet_go_by_their_place(app):
    assert post(app, pygame.KEYDOWN, key=ord("ц"), scancode=pygame.KSCAN_W).keys == {"w"}
    assert post(app, pygame.TEXTINPUT, text="ц").text == "ц"
    assert post(app, pygame.WINDOWFOCUSLOST).released("w")


def test_marks_under_another_alphabet_s_letters_go_by_their_place(app):
    post(app, pygame.KEYDOWN, key=ord("б"), scancode=pygame.KSCAN_COMMA)
    assert post(app, pygame.KEYDOWN, key=ord("х"), scancode=pygame.KSCAN_LEFTBRACKET).keys == {",", "["}


def test_the_screen_may_lock(app):
    assert pygame.display.get_allow_screensaver()


def test_opengl_is_asked_for_by_sdl_s_attributes():
    # As SDL_GLattr numbers them: red, green, blue, depth, major, minor, flags (forward compatible), profile (core).
    assert window._GL_ATTRIBUTES == {0: 8, 1: 8, 2: 8, 6: 0, 17: 3, 18: 3, 20: 2, 21: 1}


def test_macos_refuses_a_window_off_the_main_thread(monkeypatch):
    monkeypatch.setattr(window, "sys", SimpleNamespace(platform="darwin"))
    with ThreadPoolExecutor(1) as pool, pytest.raises(lm.UsageError, match="main thread"):
        pool.submit(lm.run, lm.Scene()).result()


def test_a_finger_is_a_pointer_and_not_also_the_mouse(app):
    [finger] = post(app, pygame.FINGERDOWN, finger_id=3, x=0.25, y=0.1).touches
    assert finger.pressed and finger.position == pytest.approx((50, 90))
    assert not post(app, pygame.MOUSEBUTTONDOWN, button=1, pos=(50, 10), touch=True).held("mouse_left")
    assert post(app, pygame.FINGERUP, finger_id=3).pointer.released


def test_a_click_that_brings_back_the_focus_needs_no_move(app):
    node = app.scene.add(lm.Canvas()).add(lm.Sprite(size=(20, 20)), lm.Button(app.scene.quit), position=(50, 50))
    assert post(app, pygame.MOUSEMOTION, pos=(50, 50), touch=False).pointer.target is node
    post(app, pygame.WINDOWFOCUSLOST)
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        post(app, kind, button=1, pos=(50, 50), touch=False)
    assert not app.running


def test_closing_the_window_ends_the_run_and_there_is_one_at_a_time(app):
    with pytest.raises(lm.UsageError, match="open already"):
        lm.run(lm.Scene())
    pygame.event.post(pygame.Event(pygame.QUIT))
    assert app.run(frames=5).timing.frames == 1 and not app.running


def test_a_voice_reaches_the_mixer_and_stops(app):
    voice = app.scene.sounds.play(lm.Sound(np.tile([0.5, -0.25], (441, 1))), loop=True)
    app.run(frames=1)
    assert np.frombuffer(pygame.mixer.Channel(0).get_sound().get_raw(), np.int16).tolist() == [16384, -8192] * 441
    voice.stop()
    app.run(frames=1)
    assert not pygame.mixer.get_busy()


def test_with_no_audio_device_it_runs_on(app, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "there-is-none")
    voice = app.scene.sounds.play(lm.Sound.tone(440, 1), loop=True)
    assert app.run(frames=2).timing.frames == 2 and voice.playing and pygame.mixer.get_init() is None
