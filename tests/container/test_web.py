"""The DOM and the BOM: each script gives the same value here as in Chromium."""

import pytest

from limner.container import Container

PAGE = """<!doctype html><html lang=en><head><title> A &amp; B </title><meta name=k content=v></head>
<body class="x y"><div id=a data-some-thing=1><p class=first>one<p>two <b>bold</b><br><input value=3 disabled></div>
<ul><li>1<li class=mid title="a b">2<li>3</ul><svg viewBox="0 0 1 1"><path d="M0"/><g/></svg>
<script id=shader type="x-shader/x-vertex">if (a < b && c) {}</script><textarea>t</textarea>
<select><option>u<option selected value=w>v</select>
<script>
const log = [], attempt = (f) => { try { return f() } catch (e) { return e.name } };
const tags = (selector) => [...document.querySelectorAll(selector)].map((each) => each.localName +
  each.textContent.length);
const rounded = (values) => [...values].map((each) => Math.round(each * 1e4) / 1e4 + 0);
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve));
const worker = (text, options) => new Worker(URL.createObjectURL(new Blob([text], {type: "text/javascript"})), options);
</script>"""
FILES = {
    "index.html": PAGE,
    "data.json": '{"名": [1, 2]}',
    "名 字.txt": "\ufeffhello",
    "lib.js": "var fromLib = 7",
    "esm.js": "export const k = 8",
}

SCRIPTS = {
    "parsing": "[document.title, a.innerHTML, shader.text, document.body.className, document.documentElement.lang]",
    "selectors": """["p", "#a > p.first", "div b", "p + p", "li ~ li", "li:first-child, li:last-child", "li:not(.mid)",
        "[title~=b]", "[title^='a ']", "li:nth-child(2n+1)", "ul :nth-last-child(-n+2)", ":is(b, input)", "p:has(b)",
        "svg > *", "INPUT[disabled]", "meta[name=K i]"].map(tags)""",
    "bad selector": "['', 'a >', '[', 'a,,b'].map((each) => attempt(() => document.querySelector(each)))",
    "tree": """const [d, e, f] = ["div", "SPAN", "i"].map((tag) => document.createElement(tag));
        d.append("t", e); d.insertBefore(f, e); f.after("u"); e.replaceWith(e.cloneNode(), "v"); d.prepend(f);
        [d.outerHTML, d.childNodes.length, d.children.length, f.nextSibling.data, d.contains(e), d.isConnected,
         attempt(() => f.appendChild(d)), attempt(() => d.removeChild(e)), attempt(() => d.appendChild(null))]""",
    "attributes": """const d = document.createElement("div"); d.classList.add("a", "b"); d.classList.toggle("a");
        d.dataset.fooBar = 1; d.setAttribute("TiTle", '<"'); d.hidden = true; d.id = 5;
        [d.className, d.getAttributeNames(), d.title, {...a.dataset}, d.attributes.id.value, d.getAttribute("no")]""",
    "polyfilled class list": """DOMTokenList.prototype[Symbol.iterator] = Array.prototype.values;
        document.body.classList.add("z"); [...document.body.classList]""",
    "style": """const {style} = document.createElement("div"); style.cssText = "width: 5px; color: red";
        style.height = 7; style.marginLeft = "2px"; style.setProperty("--v", "1"); style.color = "";
        [style.cssText, style.height, style["margin-left"], style.length, "transform" in style]""",
    "a node among its own replacements": """const d = document.createElement("div"); d.innerHTML = "<i></i><b></b>";
        const [i, b] = d.children; i.replaceWith(i, "x"); b.before(b, i); i.after(b, i); log.push(d.innerHTML);
        log.push([...d.children].map((each) => each.localName)); d.textContent = undefined;
        [log, d.children.length, d.innerHTML, new Event("x", null).bubbles]""",
    "odd markup": """["<![foo]>a", "<![ endif ]>b", "<title>a<b>&lt;</title>", "<textarea><b>&amp;lt;</textarea>"].map(
        (text) => Object.assign(document.createElement("div"), {innerHTML: text}).textContent)""",
    "labels of encodings": """["latin1", "windows-1253", "replacement", "iso-2022-kr", "x-user-defined", "\\ud800"].map(
        (label) => attempt(() => escape(new TextDecoder(label).decode(Uint8Array.of(0x80, 0x81, 0x9d, 0xd2)))))""",
    "charsets of responses": """["x-user-defined", "binary"].map((charset) => { const request = new XMLHttpRequest();
        request.open("GET", "data:;base64,QYD/", false); request.overrideMimeType("text/plain; charset=" + charset);
        request.send(); return escape(request.responseText) })""",
    "a font with no source": 'new FontFace("x", undefined).load().catch((error) => error.name)',
    "names of files in a form": """const form = new FormData(), blob = new Blob(["x"], {type: "a/b"});
        form.append("a", blob); form.append("b", blob, 'q".txt'); form.set("c", new File([], "own"));
        new Response(form).text().then((text) => text.replace(/--.*/g, ""))""",
    "mail from a worker's animation frame": """next(worker("requestAnimationFrame(() => postMessage(1))"), "message")
        .then((event) => event.data)""",
    "a port keeps its mail until it starts": """const [first, second] = [0, 0].map(() => new MessageChannel());
        postMessage(0, "*", [first.port2]); first.port1.postMessage(1, [second.port1]);
        next(window, "message").then(({ports}) => new Promise((resolve) => setTimeout(() =>
          (ports[0].onmessage = (event) => resolve([event.data, event.ports.length])), 20)))""",
    "layout follows what arrives later": """const [image, link] = ["img", "link"].map((tag) =>
          document.body.appendChild(document.createElement(tag)));
        image.src = document.createElement("canvas").toDataURL(); image.clientWidth;
        image.decode().then(() => { log.push(image.clientWidth); link.rel = "stylesheet";
          link.href = "data:text/css,body{margin:3px}"; return next(link, "load") })
          .then(() => [log, getComputedStyle(document.body).marginLeft])""",
    "keys of storage": """sessionStorage.clear(); sessionStorage.a = 1; log.push(sessionStorage.key(0));
        delete sessionStorage.a; log.push(sessionStorage.key(0)); sessionStorage.b = 1; [log, sessionStorage.key(0)]""",
    "implied end tags": """const d = document.createElement("div");
        d.innerHTML = "<table><tr><td>a<th>b<tr><td><table><tr><td>c</table></table>" +
          "<ul><li><p>x<ul><li>y</ul><li>z</ul>";
        [...d.querySelectorAll("tr, td, th, li")].map((each) => each.textContent)""",
    "templates": """const t = document.createElement("template"); t.innerHTML = "<i></i>"; t.innerHTML = "<b>1</b>";
        [t.outerHTML, t.innerHTML, t.childNodes.length, t.cloneNode(true).content.childNodes.length]""",
    "letter case in XML": """const d = new DOMParser().parseFromString("<a><B/><b/><b/></a>", "text/xml");
        [d.getElementsByTagName("B").length, d.querySelectorAll("B").length]""",
    "a cloned file": """structuredClone([new File([], "n"), new Blob([], {type: "a/b"})])
        .map((each) => each.name + each.type)""",
    "marks": """performance.mark("a"); performance.mark("b"); performance.measure("m", "a", "b");
        performance.clearMarks("a"); [...["mark", "measure"].map((type) => performance.getEntriesByType(type).length),
         performance.measure("n", {start: 2, end: 5}).duration]""",
    "controls": """[document.querySelector("input").value, document.querySelector("textarea").value,
        document.querySelector("select").value, document.querySelector("select").selectedIndex]""",
    "events": """const seen = [], p = a.firstChild, note = (name) => (e) => seen.push(name + e.eventPhase);
        addEventListener("k", note("window"), true); document.addEventListener("k", note("document"));
        p.addEventListener("k", note("once"), {once: true}); a.addEventListener("k", {handleEvent: note("a")});
        p.addEventListener("k", (e) => e.detail && (e.stopPropagation(), e.preventDefault()));
        [0, 1].map((detail) => p.dispatchEvent(new CustomEvent("k", {bubbles: true, cancelable: true,
          detail}))).concat(seen)""",
    "class names": """[window, document, document.createElement("canvas"), document.createElement("img"), a,
        new Blob(), new Event("x")]
        .map((each) => Object.prototype.toString.call(each))""",
    "probes": """[window === self, window instanceof EventTarget, typeof require, "ontouchstart" in window,
        "onpointerdown" in window, a instanceof HTMLDivElement, document.readyState, innerWidth, devicePixelRatio,
        matchMedia("(min-width: 700px) and (orientation: landscape)").matches, matchMedia("print").matches]""",
    "xml": """const doc = new DOMParser().parseFromString(
            '<font a="1"><Info b="&lt;"/><s><![CDATA[<x>]]></s></font>', "text/xml");
        [doc instanceof XMLDocument, doc.documentElement.tagName, doc.getElementsByTagName("Info")[0].getAttribute("b"),
         doc.querySelector("s").textContent,
         new DOMParser().parseFromString("<a>", "text/xml").getElementsByTagName("parsererror").length]""",
    "url": """const u = new URL("../b c/é?x=1+2&y=%E5%90%8D#h", "https://user@EXAMPLE.com:443/a/d/e");
        const before = [u.href, u.host, u.origin, [...u.searchParams]]; u.searchParams.set("x", "a&b~"); u.port = 81;
        [before, u.href, attempt(() => new URL("nope")), `${new URLSearchParams({a: [1, 2]})}`]""",
    "text": """const stream = new TextDecoder();
        [[...new TextEncoder().encode("a名😀\\ud800")], new TextDecoder().decode(Uint8Array.of(239, 187, 191, 97, 255,
          229)),
         stream.decode(Uint8Array.of(229, 144), {stream: true}) + stream.decode(Uint8Array.of(141)),
         new TextDecoder("gb2312").decode(Uint8Array.of(195, 251)),
           new TextDecoder("utf-16le").decode(Uint16Array.of(21517)),
         attempt(() => new TextDecoder("utf-8", {fatal: true}).decode(Uint8Array.of(255))),
           attempt(() => new TextDecoder("x")),
         new TextEncoder().encodeInto("a名名", new Uint8Array(5))]""",
    "base64": """[["", "a", "ab", "abc", "\\xff\\0"].map((each) => btoa(each)), atob(" YW Jj\\nZA"),
        attempt(() => atob("a")),
        attempt(() => btoa("名"))]""",
    "clone": """const v = {n: [NaN, -0, 1n, undefined], d: new Date(5), m: new Map([[1, new Set([2])]]), r: /a/g,
            t: new Int16Array([1, 2, 3]).subarray(1)}; v.self = v;
        const c = structuredClone(v, {transfer: [v.t.buffer]});
        [c.self === c, c.n.map(String), Object.is(c.n[1], -0), +c.d, [...c.m.get(1)], `${c.r}`, [...c.t], v.t.length,
         attempt(() => structuredClone(() => {})), attempt(() => structuredClone(a))]""",
    "storage": """localStorage.setItem("a", 1); localStorage.b = {}; delete localStorage.a; sessionStorage.c = 2;
        [{...localStorage}, localStorage.length, localStorage.getItem("a"), localStorage.key(0),
          "b" in localStorage]""",
    "fetch": """Promise.all([fetch("data.json?v=1").then((r) => r.json()), fetch("./名 字.txt").then((r) => r.text()),
        fetch("none").then((r) => [r.ok, r.status]), fetch("data:;base64,AQI=").then((r) => r.bytes()).then((b) =>
          [...b]),
        fetch(URL.createObjectURL(new Blob(["a", Uint8Array.of(98)],
          {type: "x/y"}))).then((r) => r.blob()).then((b) => [b.size, b.type]),
        fetch("data.json", {signal: AbortSignal.abort()}).catch((e) => e.name),
        fetch(new Request("lib.js")).then((r) => new Response(r.body).text())])""",
    "xhr": """Promise.all(["", "json", "arraybuffer"].map(async (responseType) => {
          const x = Object.assign(new XMLHttpRequest(), {responseType}), states = [];
          x.onreadystatechange = () => states.push(x.readyState); x.open("GET", "data.json"); x.send();
          const {loaded} = await next(x, "loadend");
          return [states, x.status, loaded, x.response.byteLength ?? x.response,
            x.getResponseHeader("Content-Type")] }))""",
    "file reader": """const r = new FileReader(); r.readAsDataURL(new Blob(["hi"], {type: "a/b"}).slice(1, 2, "c/d"));
        next(r, "load").then(() => r.result)""",
    "order of tasks": """const seen = [];
        setTimeout(() => { seen.push("b"); queueMicrotask(() => seen.push("c")) }); setTimeout(() => seen.push("d"));
        clearTimeout(setTimeout(() => seen.push("never"))); Promise.resolve().then(() => seen.push("a"));
        new Promise((resolve) => setTimeout(resolve, 30, seen))""",
    "added scripts": """const add = (facts) =>
            document.head.appendChild(Object.assign(document.createElement("script"), facts));
        add({text: "log.push(document.currentScript.tagName)"});
        Promise.all([next(add({src: "lib.js"}), "load"), next(add({src: "no.js"}), "error")]).then(() => [log,
          fromLib])""",
    "observers": """new Promise((resolve) => {
          const d = document.createElement("div"), seen = [];
          new MutationObserver((all) => seen.push(all.map((each) => each.type))).observe(d, {attributes: true,
            childList: true});
          new ResizeObserver(([{contentRect: r}]) => resolve([seen, r.width, r.height])).observe(d);
          d.style.cssText = "width: 30px; height: 20px; padding: 2px"; d.append("x"); document.body.append(d) })""",
    "channel": """const {port1, port2} = new MessageChannel();
        new Promise((resolve) => { port2.onmessage = (e) => resolve(e.data); port1.postMessage({a: [1]}) })""",
    "worker": """const w = worker(`importScripts("${location.origin}/lib.js");
            onmessage = ({data}) => setTimeout(() => postMessage([data.map((x) => x * fromLib), typeof window,
              typeof log]), 5)`);
        const sent = Float32Array.of(1, 2); w.postMessage(sent, [sent.buffer]);
        next(w, "message").then(({data}) => [[...data[0]], data.slice(1), sent.length])""",
    "module worker": """next(worker(`import {k} from "${location.origin}/esm.js"; postMessage(k)`,
        {type: "module"}), "message")
        .then((e) => e.data)""",
    "worker error": """next(worker("throw new RangeError('no')"), "error").then((e) => (e.preventDefault(),
        e.message))""",
    "matrices": """const m = new DOMMatrix().translate(1, 2, 3).rotate(10, 20, 30).scale(2, 3, 4, 1, 1, 1).skewX(5);
        const flat = DOMMatrix.fromMatrix({a: 2, f: 3}).rotate(90).flipY(), changed = new DOMMatrix(); changed.m34 = 2;
        const all = [m, m.inverse(), m.multiply(flat), flat.inverse(), changed, m.rotateAxisAngle(1, 2, 3, 40),
          new DOMMatrix(m).preMultiplySelf({m13: 4}), flat.scale3d(2, 1, 1, 1), flat.rotateFromVector(1, -2),
          DOMMatrix.fromFloat32Array(m.toFloat32Array()), new DOMMatrix([1, 2, 2, 4, 0, 0]).inverse()];
        [all.map((each) => [each.is2D, rounded(each.toFloat64Array())]), String(flat),
         rounded(Object.values(m.transformPoint({x: 1, z: 2}).toJSON())), attempt(() => new DOMMatrix([1]))]""",
    "matrices from text": """["", "none", "translate(1px)scaleY(2) rotate(.25turn)", "skew(10deg, .2rad) scale(50%)",
        "translateZ(3px) rotateX(20deg) rotate3d(1, 2, 3, 100grad)", "perspective(10px) translate3d(1px, 2px, 3px)",
        "matrix(1, 2, 3, 4, 5, 6) skewY(3deg) scale3d(1, 2, 3) translateY(1in)", "translate(5%)", "spin(1deg)",
        "matrix(1)", "scale()", "scaleX( )"].map((text) => attempt(() => rounded(new DOMMatrix(text).toFloat64Array())))
        """,
    "listed methods": """const listed = (object) => { const names = []; for (const name in object) names.push(name);
          return ["fillRect", "beginPath", "drawImage", "createBuffer", "resume", "getChannelData", "start", "connect",
            "setValueAtTime", "setTimeout", "fetch", "Image"].filter((name) => names.includes(name)) };
        const audio = new AudioContext(), tone = audio.createOscillator();
        [document.createElement("canvas").getContext("2d"), audio, tone, tone.detune, audio.createBuffer(1, 1, 8000),
         window].map(listed)""",
    "tables": """const t = document.createElement("table"); t.innerHTML = "<td>a<td>b<tfoot><tr><th>f<thead><tr><td>h";
        t.insertRow(1).insertCell().append("n"); t.insertRow(); t.rows[2].insertCell(0); t.rows[2].deleteCell(-1);
        const empty = document.createElement("table"); empty.insertRow(); empty.insertRow(0).id = 1; empty.deleteRow(1);
        [t.innerHTML, empty.innerHTML, t.rows[2].rowIndex, t.rows[2].cells[1].cellIndex, attempt(() => t.insertRow(9))]
        """,
    "forms": """a.innerHTML = `<form name=f><input name=r type=radio value=x checked><input name=r type=radio value=y>
          <input id=t value=1><select></select></form>`;
        const {elements} = document.forms.f; elements[3].add(new Option("one", 1)); elements.r[1].click(); t.value = 2;
        log.push(elements.r.value, elements.t.value, elements[3].value); t.form.reset();
        [log, elements.r.value, t.value, document.forms.length]""",
    "classes made from the named constructors": """class Sprite extends Image { own = 1; get more() { return 2 } }
        class Noise extends Audio { get more() { return 3 } } const list = document.querySelector("select");
        list.options.add(new Option("x"));
        [new Sprite(4).width, new Sprite().more, new Noise().more, list.options.length]""",
    "the order of a context's methods": """const names = [];
        for (const name in document.createElement("canvas").getContext("webgl2")) names.push(name);
        for (const name in document.createElement("canvas").getContext("2d")) names.push(name);
        names.filter((name) => /^(create[BS].*|font|fill)$/.test(name))""",
    "a popover": """a.innerHTML = "<p popover id=p>x</p>"; p.classList = ["k"]; log.push(p.offsetWidth);
        p.showPopover(); [log, p.offsetWidth > 0, p.togglePopover(), p.offsetWidth, p.className]""",
    "an event source with no server": """next(new EventSource("no.txt"), "error").then((e) => e.target.readyState)""",
    "a dialog": """a.innerHTML = "<dialog id=d>x</dialog>"; log.push(d.offsetWidth); d.showModal();
        log.push(d.open, d.offsetWidth > 0); d.close("ok");
        next(d, "close").then(() => [log, d.open, d.returnValue])""",
    "outer markup and namespaces": """a.firstChild.outerHTML = "<i>1</i>2"; const g = document.querySelector("g");
        g.innerHTML = "<rect x=1 />"; const r = g.firstChild; r.setAttributeNS(null, "y", 2);
        r.removeAttributeNS(null, "x");
        [a.innerHTML, r instanceof SVGGeometryElement, r.getAttributeNS(null, "y"), g.innerHTML]""",
    "measured shapes": """const g = document.querySelector("g"); g.innerHTML = `<path d="M1 2h30q10 0 10 20zm5 5v3"/>
          <circle cx=5 r=7 /><rect x=1 y=2 width=3 height=4 /><polygon points="0,0 3,4 3,0"/><line x2=8 y2=6 />`;
        [...g.children].map((each) => { const [box, at] = [each.getBBox(), each.getPointAtLength(7)];
          return [each.getTotalLength(), box.x, box.y, box.width, box.height, at.x, at.y].map(Math.round) })""",
    "an animation ends": """const [first, second] = [30, {duration: 9, iterations: Infinity}].map((timing) =>
          a.animate([], timing));
        log.push(first.playState); first.finished.then((each) => log.push(each === first)); second.cancel();
        next(first, "finish").then(() => [log, first.playState, first.currentTime, second.playState])""",
    "the viewport": "[visualViewport.width, visualViewport.height, document.timeline.currentTime >= 0]",
    "sound rendered offline": """const context = new OfflineAudioContext(2, 800, 8000), volume = context.createGain();
        const [tone, source] = [new OscillatorNode(context, {frequency: 100}), context.createBufferSource()];
        source.buffer = context.createBuffer(1, 4, 8000); source.buffer.copyToChannel(Float32Array.of(0, 1, 0, -1), 0);
        source.loop = true; source.connect(volume).connect(context.destination); tone.connect(volume);
        volume.gain.setValueAtTime(0, 0).linearRampToValueAtTime(1, 0.2); source.start(0.0625); tone.start();
        tone.stop(0.05); context.startRendering();
        next(context, "complete").then(({renderedBuffer}) =>
          [20, 260, 450, 501, 799].map((at) => Math.round(100 * renderedBuffer.getChannelData(1)[at])))""",
    "unhandled rejection": """(async () => { null.x })(); Promise.reject(1).catch(() => {});
        new Promise((resolve) => (onunhandledrejection = (e) => (e.preventDefault(), resolve(e.reason.name))))""",
}

LOADING = """<script>var log = []; const note = (text) => () => log.push(text + ":" + document.readyState);
    document.addEventListener("DOMContentLoaded", note("parsed")); addEventListener("load", note("load"))</script>
<script type=module>note("module")()</script><script defer src=defer.js></script><script
  nomodule>log.push("old")</script>
<script>document.write("<script src=written.js><\\/script>"); queueMicrotask(note("microtask"));
  class Shared {}</script>
<script>log.push(typeof Shared, typeof later, document.body)</script>
<body onload="log.push('attribute')"><p id=later></p><script>log.push(later.tagName)</script>"""


@pytest.fixture(scope="module")
def both(tab, tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    with tab(folder) as page:
        yield folder, page


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_gives_what_it_does_in_chromium(both, name):
    folder, page = both
    script = f"Promise.resolve((0, eval)({SCRIPTS[name]!r})).then(JSON.stringify)"
    page.reload()
    with Container(folder, strict=False) as game:
        assert game.evaluate(script) == page.evaluate(script)


def test_scripts_run_in_chromiums_order(tab, write):
    folder = write({"index.html": LOADING, "defer.js": "note('defer')()", "written.js": "note('written')()"})
    with Container(folder) as game, tab(folder) as page:
        assert game.evaluate("log") == page.evaluate("log")


PAGES = {
    "ids and classes with no doctype": """<p id=Ab class="x Cd"><script>
        var log = ["#aB", ".cD", "#a"].map((each) => document.querySelectorAll(each).length)</script>""",
    "the body with no doctype": """<style>* { margin: 0 }</style><canvas></canvas><script>
        var log = [document.body.offsetHeight, document.documentElement.offsetHeight]</script>""",
    "bare numbers with no doctype": """<canvas id=c style="height: 50"></canvas><script>
        c.style.width = 70; var log = [c.offsetWidth, c.offsetHeight]</script>""",
    "who hears of loading": """<script>var log = []</script><body onpageshow="log.push('shown')">
        <style onload="log.push('style')"></style><svg onload="log.push('svg')"></svg>
        <script>document.body.onload = () => log.push("body", onload === document.body.onload)</script>""",
    "relative fonts": """<body style="font: bold 20px/2 a"><canvas id=c style="font-size: 150%"></canvas><script>
        var log = [c, document.createElement("canvas")].flatMap((canvas) => ["2em", "50%"].map((size) =>
          Object.assign(canvas.getContext("2d"), {font: `${size} serif`}).font));
        log.push(Object.assign(c.getContext("2d"), {font: "5vw serif"}).font)</script>""",
    "a script after the end": "<title></title></html><script>var log = [document.body.tagName]</script>",
    "elements are there at once": """<script>document.write("<canvas id=c wid"); document.write("th=7></canvas><p>a");
        var log = [c.width, document.body.tagName]; document.write("<script>log.push(typeof d)</scr");
        document.write("ipt><div id=d></div><style>"); document.write("p {display: none}</style>")</script>
        <script>log.push(d.parentNode.tagName, getComputedStyle(document.querySelector("p")).display)</script>""",
    "a loaded page is replaced": """<p id=old><script>var log = []; onload = () => {
        document.write("<body><i id=fresh></i><script>log.push(typeof old, fresh.tagName)<\\/script>");
        log.push(typeof fresh); document.close() }</script>""",
    "a module cannot write": """<p id=old><script type=module>document.write("<i>");
        window.log = [document.body.children.length]</script>""",
}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_parsed_and_written_to_as_in_chromium(tab, write, name):
    folder = write({"index.html": PAGES[name]})
    with Container(folder) as game, tab(folder) as page:
        assert game.evaluate("log.toSorted()") == page.evaluate("log.toSorted()") != []


def test_speech_takes_its_turn_and_ends(page):
    game = page("""var log = []; for (const text of ["one", "two", "three"]) {
        const utterance = new SpeechSynthesisUtterance(text); utterance.onerror = (event) => log.push(event.error);
        utterance.onend = () => { log.push(text); if (text === "two") speechSynthesis.cancel() };
        speechSynthesis.speak(utterance) }""")
    assert game.evaluate("[log, speechSynthesis.speaking, speechSynthesis.getVoices().length]") == [[], True, 1]
    assert game.run(2).evaluate("[log, speechSynthesis.speaking]") == [["one", "two", "canceled"], False]


def test_a_game_has_its_own_clipboard_and_no_camera(page):
    script = """navigator.clipboard.writeText("a").then(() => Promise.all([navigator.clipboard.readText(),
        navigator.mediaDevices.enumerateDevices(), navigator.mediaDevices.getUserMedia({}).catch((e) => e.name)]))"""
    assert page().evaluate(script) == ["a", [], "NotFoundError"]
