"""`limner render`, `run` and `test` on pages."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import limner as lm
from limner.cli import main
from limner.tools.game_viewer import GameViewer
from tests.app.conftest import desktop, display  # noqa: F401

# Red tells the time in hundredths of a second, and green the last click's x.
CLOCK = """<body style="margin: 0"><canvas id=c width=200 height=100></canvas><script>
const context = c.getContext("2d");
c.onclick = (event) => (localStorage.x = event.offsetX);
requestAnimationFrame(function draw(time) {
  context.fillStyle = `rgb(${Math.round(time / 10)}, ${localStorage.x ?? 0}, BLUE)`;
  context.fillRect(0, 0, 200, 100);
  requestAnimationFrame(draw);
})</script>"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game").mkdir()
    Path("game/index.html").write_text(CLOCK.replace("BLUE", "9"))


def limner(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def corner(path):
    return Image.open(path).convert("RGB").getpixel((0, 0))


def test_render_runs_to_the_time_and_reports():
    result = limner("render game -o a.png --time 0.5")
    assert "wrote a.png (200x100)\n30 frames" in result.output
    assert corner("a.png") == (50, 0, 9)
    assert lm.render("game/index.html").color[0, 0].tolist() == [0, 0, 9, 255]


def test_frames_are_the_same_alone_or_in_a_run():
    assert limner("render game -o f/%d.png --time 1 --frames 3 --fps 25").exit_code == 0
    assert [corner(f"f/{n}.png")[0] for n in range(3)] == [100, 104, 108]
    assert lm.render("game", time=1.08).color[0, 0, 0] == 108


def test_a_game_that_is_loading_is_waited_for():
    Path("late.html").write_text(
        "<canvas id=c></canvas><script>setTimeout(() => c.getContext('2d').fillRect(0, 0, 5, 5), 900)</script>"
    )
    assert [lm.render("late.html", time=time).color[0, 0, 0] for time in (None, 0)] == [0, 255]


@pytest.mark.parametrize(("later", "red"), [("", 9), ("setTimeout(() => paint('#050000', 1), 2000)", 5)])
def test_a_late_flat_colour_is_the_picture_unless_more_comes(later, red):
    Path("late.html").write_text(f"""<canvas id=c width=4 height=4></canvas><script>const x = c.getContext('2d');
        const paint = (color, size) => (x.fillStyle = color, x.fillRect(0, 0, size, size));
        setTimeout(() => paint('#090000', 4), 900); {later}</script>""")
    assert lm.render("late.html").color[0, 0].tolist() == [red, 0, 0, 255]


def test_an_error_fails_the_command_unless_it_keeps_going():
    Path("bad.html").write_text("<canvas></canvas>\n<script>nope()</script>")
    result = limner("render bad.html -o a.png")
    assert (result.exit_code, Path("a.png").exists()) == (1, False)
    assert result.output.startswith("error: bad.html:2:9: ReferenceError: nope is not defined")
    result = limner("render bad.html -o a.png --keep-going --time 0")
    assert result.exit_code == 0
    assert "warning: bad.html:2:9" in result.output


@pytest.mark.parametrize("line", ["game --mesh box", "game --msaa 4", "game --allow-host a/b", "unlit --touch"])
def test_an_option_that_does_not_apply_is_refused(line):
    assert limner(f"render {line} -o a.png").exit_code == 2


def test_a_name_is_told_from_a_game_without_the_container():
    program = """import sys
from limner.tools.games import is_game
print(is_game("a.frag"), is_game("A.HTML"), "limner.container" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False", "True", "False"]


def test_a_build_that_is_missing_is_named():
    assert "build/web: there is no such file" in limner("render build/web -o a.png --touch").output


def test_a_folder_whose_page_is_one_packed_script_is_a_game():
    script = "b=document.createElement('can'+'vas');document.write('<p>');document.body.append(b);b.width=5"
    Path("game/index.html").write_text(f'<script>eval("{script}")</script>')
    assert "(5x150)" in limner("render game -o a.png --time 0.1").output


def test_a_folder_of_shaders_with_a_page_about_them_is_still_a_sheet():
    Path("game/index.html").write_text("<h1>Shaders</h1>")
    Path("game/red.frag").write_text("void main() { gl_FragColor = vec4(1, 0, 0, 1); }")
    assert "1 rendered" in limner("render game -o a.png --size 16x16").output


@pytest.mark.parametrize("source", ["game", "game/index.html"])
def test_golden_tests(source):
    Path("limner.toml").write_text(f'[[test.case]]\nsource = "{source}"\ntime = 0.3\n')
    assert limner("test --update").exit_code == limner("test").exit_code == 0
    [golden] = Path().rglob("*.png")
    assert corner(golden) == (30, 0, 9)
    Path("game/index.html").write_text(CLOCK.replace("BLUE", "200"))
    assert limner("test").exit_code == 1


def test_the_viewer_shows_an_error_and_starts_again_when_it_is_mended():
    said = []
    with GameViewer("game", {"size": (300, 200), "storage": "s.json"}, lambda *words: said.append(words)) as app:
        picture = app.run(0.5).screenshot().color
        np.testing.assert_array_equal(picture[50:150, 50:250], np.full((100, 200, 4), (50, 0, 9, 255)))
        Path("game/index.html").write_text(CLOCK)
        Path("game/index.html").write_text("<script>nope</script>")
        assert "nope is not defined" in app.run(0.5).error
        Path("game/index.html").write_text(CLOCK.replace("BLUE", "77"))
        assert app.run(0.5).error is None
        assert app.screenshot().color[100, 150, 2] == 77
    assert [kind for kind, _ in said] == ["error", "reloaded", "reloaded"]


@pytest.mark.parametrize("device", ["cpu", "gl"])
def test_a_click_in_a_real_window_is_saved(desktop, device):  # noqa: F811
    desktop.environment["XDG_DATA_HOME"] = str(desktop.folder / "data")
    desktop.launch("-m", "limner", "run", "game", "--size", "300x200", "--device", device, title="game")
    desktop.wait_for_pixel(10, 10, (32, 32, 32))
    desktop.point(50 + 123, 100, "click", 1)
    [saved] = desktop.wait(lambda: list(desktop.folder.glob("data/limner/storage/game-*.json")), "the storage")
    assert '"x": "123"' in saved.read_text()


def test_the_likely_cause_of_an_empty_picture_is_told():
    Path("game/up.html").write_text("<script src=../lib.js></script>")
    Path("lib.js").write_text("document.createElement('canvas')")
    assert "--root" in limner("render game/up.html -o a.png").output
    assert "warning: the page shows no canvas" in limner("render game/up.html -o a.png --root .").output
