"""Where canvases are put, and how they are laid over each other, against Chromium."""

import numpy as np
import pytest

from limner.container import Container
from tests.container.browser import screenshot

FULL = "html, body { margin: 0; width: 100%; height: 100% }"
# Each is a style sheet, and the body around the canvas.
LAYOUTS = {
    "default": ("", "<canvas></canvas>"),
    "fills the window": (f"{FULL} canvas {{ width: 100%; height: 100%; display: block }}", "<canvas></canvas>"),
    "a share of no height": ("canvas { width: 50%; height: 50% }", "<canvas></canvas>"),
    "viewport units": ("* { margin: 0 } canvas { width: 50vw; height: calc(100vh - 2 * 10px) }", "<canvas></canvas>"),
    "auto margins": (
        "canvas { display: block; margin: 20px auto; border: 3px solid; padding: 1em }",
        "<canvas></canvas>",
    ),
    "centred text": ("body { text-align: center }", "<canvas width=100 height=80></canvas>"),
    "most width": ("canvas { max-width: 100% }", "<canvas width=1568 height=400></canvas>"),
    "flex": (f"{FULL} body {{ display: flex; align-items: center; justify-content: center }}", "<canvas></canvas>"),
    "flex column": (
        "body { margin: 0; display: flex; flex-direction: column; min-height: 100vh } p { height: 50px; margin: 0 }"
        "div { flex: 1; position: relative } canvas { position: absolute; width: 100%; height: 100% }",
        "<p></p><div><canvas></canvas></div>",
    ),
    "grid": ("body { display: grid; place-items: center; height: 100vh; margin: 0 }", "<canvas></canvas>"),
    "translated": (
        "div { position: absolute; left: 50%; top: 50%; transform: translate(-50%, -50%) scale(2) }",
        "<div><canvas style='display: block'></canvas></div>",
    ),
    "inset": ("canvas { position: fixed; inset: 0; margin: auto }", "<canvas></canvas>"),
    "from the far corner": (
        "div { position: relative; width: 400px; height: 300px; border: 5px solid } canvas { position: absolute; "
        "right: 1px; bottom: 10% }",
        "<div><canvas></canvas></div>",
    ),
    "turned": (
        "canvas { transform: rotate(90deg); transform-origin: left top; margin-left: 200px }",
        "<canvas></canvas>",
    ),
    "cascade": (
        ":root { --w: 120px } #c { width: var(--w) } .k { width: 9px; height: 40px !important }"
        "@media (max-width: 500px) { #c { width: 1px } } @media screen { canvas { box-sizing: border-box; "
        "padding: 4px } }",
        "<canvas id=c class=k style='height: 7px'></canvas>",
    ),
    "after a block": ("div { height: 30px; margin-bottom: 10px }", "<div></div><span hidden>x</span><canvas></canvas>"),
    "under a heading": ("h1 { height: 40px; margin-top: 12px }", "<h1>Title</h1><canvas></canvas>"),
    "aspect ratio": (
        "div { width: 400px; aspect-ratio: 2 / 1 } canvas { height: 100% }",
        "<div><canvas></canvas></div>",
    ),
    "bare numbers": ("canvas { width: 200; margin-left: 7 }", "<canvas></canvas>"),
    "hidden": ("div { display: none }", "<div><canvas></canvas></div>"),
}
MEASURE = """{ const c = document.querySelector("canvas"), r = c.getBoundingClientRect();
    [r.x, r.y, r.width, r.height, c.clientWidth, c.clientHeight, c.offsetWidth, c.parentNode.clientWidth] }"""

LAYERED = """<!doctype html><style>body { margin: 0; background: hsl(210 50% 40%) }
    canvas { position: absolute }</style>
<canvas width=20 height=20 style="left: 30px; top: 10px; z-index: 2; opacity: 0.5"></canvas>
<canvas width=64 height=48></canvas>
<canvas width=4 height=4 style="left: 20px; top: 20px; width: 20px; height: 40px"></canvas>
<canvas width=9 height=9 style="visibility: hidden"></canvas>
<script>document.querySelectorAll("canvas").forEach((canvas, i) => {
  const context = canvas.getContext("2d");
  context.fillStyle = ["red", "rgba(0, 255, 0, 0.6)", "yellow", "black"][i];
  context.fillRect(0, 0, 40, 40);
})</script>"""


@pytest.fixture(scope="module")
def browser_page(tab, tmp_path_factory):
    with tab(tmp_path_factory.mktemp("empty"), "") as page:
        yield page


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("doctype", ["<!doctype html>", ""])
def test_a_canvas_is_where_chromium_puts_it(page, browser_page, name, doctype):
    text = "{}<style>{}</style><body>{}".format(doctype, *LAYOUTS[name])
    browser_page.set_content(text)
    # Chromium lays out in 64ths of a pixel.
    assert page(text).evaluate(MEASURE) == pytest.approx(browser_page.evaluate(f"eval({MEASURE!r})"), abs=0.02)


def test_canvases_are_layered_as_in_chromium(tab, write):
    folder = write({"index.html": LAYERED})
    with Container(folder) as game, tab(folder, size=(64, 48)) as page:
        np.testing.assert_allclose(game.frame.color, screenshot(page), atol=2)  # Each layer rounds to 8 bits.


def test_a_background_replaces_the_pages(page):
    assert page(LAYERED, background="transparent").frame.color[47, 63].tolist() == [0, 0, 0, 0]
    assert page("<canvas></canvas>").frame.color[0, 0].tolist() == [255] * 4
