// <img>.

const { DOMException } = require("core/exception");
const { call } = require("core/host");
const { queueTask } = require("core/loop");
const { own } = require("core/pictures");
const { delayLoad } = require("dom/document");
const { HTMLElement, reflect } = require("dom/element");
const { fire } = require("dom/events");
const { tree } = require("dom/node");
const { locate } = require("./locate");

class HTMLImageElement extends HTMLElement {
  constructor() {
    super("img");
    this._loaded = null;
    this._request = null; // The load that is under way: those who wait for it.
    this._unusable = this._problem = null;
  }

  _attributeChanged(name, value) {
    super._attributeChanged?.(name, value);
    if (name !== "src") return;
    for (const waiter of this._request ?? []) waiter("was replaced");
    const request = (this._request = value === null ? null : []),
      source = value && locate(value);
    this._unusable = null;
    if (!value) this._loaded = null;
    if (!request) return;
    const done = delayLoad();
    queueTask(() => {
      if (this._request === request) this._load(source, request);
      done();
    });
  }

  _load(source, request) {
    let problem = null;
    try {
      if (!source) throw new Error("has no source");
      this._loaded = call("media.open_image", source);
      own(this._loaded, this._loaded.id);
    } catch (error) {
      [this._loaded, this._unusable, problem] = [null, source ? "could not be loaded" : null, error.message];
    }
    if (this._inPage) tree.version++;
    this._request = null;
    this._problem = problem;
    for (const waiter of request) waiter(problem);
    fire(this, problem ? "error" : "load");
  }

  /** An SVG image is drawn afresh at the size that is asked for. */
  _picture(shown, width = this.width, height = this.height) {
    const picture = this._loaded;
    if (!picture?.scalable || !width || !height || (width === picture.width && height === picture.height))
      return picture;
    if (picture.last?.width !== width || picture.last.height !== height) {
      if (picture.last) call("core.release", picture.last.id);
      picture.last = call("media.redraw", picture.id, width, height);
      own(picture.last, picture.last.id);
    }
    return picture.last;
  }

  _intrinsicSize() {
    return [this.width, this.height];
  }

  decode() {
    return new Promise((resolve, reject) => {
      const settle = (problem) =>
        problem ? reject(new DOMException(`The image: ${problem}`, "EncodingError")) : resolve();
      if (this._request) this._request.push(settle);
      else settle(this._loaded ? null : "there is none to decode");
    });
  }

  get complete() {
    return !this._request || !this.getAttribute("src");
  }

  get currentSrc() {
    return this._loaded ? this.src : "";
  }

  get naturalWidth() {
    return this._loaded?.width ?? 0;
  }

  get naturalHeight() {
    return this._loaded?.height ?? 0;
  }

  get crossOrigin() {
    return this.getAttribute("crossorigin");
  }

  set crossOrigin(value) {
    if (value === null) this.removeAttribute("crossorigin");
    else this.setAttribute("crossorigin", value === "use-credentials" ? value : "anonymous");
  }
}
reflect(HTMLImageElement, { src: "url", alt: "string", decoding: "string", loading: "string" });

for (const side of ["width", "height"]) {
  Object.defineProperty(HTMLImageElement.prototype, side, {
    configurable: true,
    enumerable: true,
    get() {
      const given = parseInt(this.getAttribute(side), 10);
      return given >= 0 ? given : (this._loaded?.[side] ?? 0);
    },
    set(value) {
      this.setAttribute(side, String(value >>> 0));
    },
  });
}

function Image(width = undefined, height = undefined) {
  const image = Reflect.construct(HTMLImageElement, [], new.target);
  if (width !== undefined) image.width = width;
  if (height !== undefined) image.height = height;
  return image;
}
Image.prototype = HTMLImageElement.prototype;
Object.defineProperty(Image.prototype, Symbol.toStringTag, { value: "HTMLImageElement", configurable: true });

module.exports = { HTMLImageElement, Image };
