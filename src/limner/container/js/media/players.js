// <audio> and <video>.

const { call } = require("core/host");
const { now, cancelAnimationFrame, requestAnimationFrame } = require("core/loop");
const { own } = require("core/pictures");
const { reflect } = require("dom/element");
const { HTMLMediaElement } = require("./media_element");

class HTMLAudioElement extends HTMLMediaElement {
  constructor() {
    super("audio");
  }

  _open(source) {
    const sound = call("media.open_sound", source);
    return { duration: sound.duration, sound };
  }
}

function Audio(src = undefined) {
  const audio = Reflect.construct(HTMLAudioElement, [], new.target);
  audio.preload = "auto";
  if (src !== undefined) audio.src = src;
  return audio;
}
Audio.prototype = HTMLAudioElement.prototype;
Object.defineProperty(Audio.prototype, Symbol.toStringTag, { value: "HTMLAudioElement", configurable: true });

class HTMLVideoElement extends HTMLMediaElement {
  constructor() {
    super("video");
    this._watchers = new Map(); // By the number that the game has, the animation frame that each waits for.
    this._shown = null; // The time that was last told to them.
    this._frames = 0;
  }

  _open(source) {
    const media = call("media.open_video", source);
    own(media, media.picture.id);
    this._shown = null;
    return media;
  }

  _picture() {
    if (this._media) call("media.seek", this._media.picture.id, this.currentTime);
    return this._media?.picture ?? null;
  }

  _intrinsicSize() {
    return [this.width || this.videoWidth || 300, this.height || this.videoHeight || 150];
  }

  get videoWidth() {
    return this._media?.picture.width ?? 0;
  }

  get videoHeight() {
    return this._media?.picture.height ?? 0;
  }

  requestVideoFrameCallback(callback) {
    const check = (time) => {
      const mediaTime = this.currentTime,
        { videoWidth: width, videoHeight: height } = this;
      if (!this._media || (this._shown?.mediaTime === mediaTime && this._shown.time !== time)) {
        return void this._watchers.set(id, requestAnimationFrame(check));
      }
      this._watchers.delete(id);
      this._shown = { mediaTime, time };
      callback(time, {
        mediaTime,
        width,
        height,
        presentedFrames: ++this._frames,
        presentationTime: now(),
        expectedDisplayTime: time,
      });
    };
    const id = requestAnimationFrame(check);
    this._watchers.set(id, id);
    return id;
  }

  cancelVideoFrameCallback(id) {
    cancelAnimationFrame(this._watchers.get(id));
    this._watchers.delete(id);
  }
}
reflect(HTMLVideoElement, { poster: "url", playsInline: "boolean" });
for (const side of ["width", "height"]) {
  Object.defineProperty(HTMLVideoElement.prototype, side, {
    configurable: true,
    get() {
      return parseInt(this.getAttribute(side), 10) || 0;
    },
    set(value) {
      this.setAttribute(side, String(value >>> 0));
    },
  });
}

module.exports = { Audio, HTMLAudioElement, HTMLVideoElement };
