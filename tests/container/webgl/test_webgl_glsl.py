"""Shaders at the edge of the language, which a context takes or refuses as Chromium does."""

import json

import pytest

from limner.container import Container

PLAIN, ES300 = "void main() {}", "#version 300 es\n"
ALL = "#pragma STDGL invariant(all)\n"
POINT = "invariant gl_PointCoord; void main() { gl_FragColor = gl_PointCoord.xyxy; }"


def nested(depth):
    return "struct S0 { int n; };" + "".join(f"struct S{i + 1} {{ S{i} s; }};" for i in range(depth - 1))


PROGRAMS = {
    "a local struct 4 deep": (1, f"void main() {{ {nested(4)} S3 s; }}", PLAIN, True),
    "a local struct 5 deep": (1, f"void main() {{ {nested(5)} S4 s; }}", PLAIN, False),
    "an unused struct 5 deep": (2, ES300 + nested(5) + PLAIN, ES300 + PLAIN, False),
    "a uniform struct 5 deep": (1, f"{nested(5)} uniform S4 s; {PLAIN}", PLAIN, False),
    "no name, with a length": (2, ES300 + "void main() { float[1], a = float[](1.); }", ES300 + PLAIN, True),
    "no name, and no length": (2, ES300 + "void main() { float[], a = float[](1.); }", ES300 + PLAIN, False),
    "all invariant, with the point size unnamed": (1, ALL + PLAIN, POINT, False),
    "all invariant, with a point size": (1, ALL + "void main() { gl_PointSize = 1.; }", POINT, True),
    "nothing invariant": (1, PLAIN, POINT, False),
}
LINK = """((version, ...sources) => {
  const gl = document.createElement("canvas").getContext(version === 1 ? "webgl" : "webgl2");
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((stage, index) => {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, sources[index]); gl.compileShader(shader); gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  return gl.getProgramParameter(program, gl.LINK_STATUS);
})"""


@pytest.mark.filterwarnings("ignore::limner.LimnerWarning")
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_links_if_it_does_in_chromium(tab, write, name):
    *arguments, links = PROGRAMS[name]
    folder, script = write({"index.html": "<!doctype html>"}), f"{LINK}(...{json.dumps(arguments)})"
    with Container(folder) as game, tab(folder) as page:
        assert (game.evaluate(script), page.evaluate(script)) == (links, links)
