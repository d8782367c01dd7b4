// What `element.animate` gives. It keeps time and tells of its end, and leaves the element's style as it is.
const { clearTimeout, now, queueTask, setTimeout } = require("core/loop");
const { EventTarget, defineHandlers, fire } = require("dom/events");

class Animation extends EventTarget {
  playState = "idle";
  playbackRate = 1;
  ready = Promise.resolve(this);
  #length;
  #elapsed = 0; // When it last started or stopped.
  #since = 0;
  #timer = 0;
  #end = Promise.withResolvers();

  constructor(timing) {
    super();
    const {
      duration,
      delay = 0,
      endDelay = 0,
      iterations = 1,
    } = Object(timing) === timing ? timing : { duration: timing };
    this.#length = Math.max(+delay + (duration * iterations || 0) + +endDelay, 0);
  }

  get finished() {
    return this.#end.promise;
  }

  get currentTime() {
    if (this.playState === "idle") return null;
    return Math.min(this.#elapsed + (this.playState === "running" ? now() - this.#since : 0), this.#length);
  }

  set currentTime(time) {
    this.#become(this.playState === "running" ? "running" : "paused", +time);
  }

  #become(state, elapsed = this.currentTime ?? 0) {
    if (this.playState === "finished") this.#end = Promise.withResolvers();
    [this.playState, this.#elapsed, this.#since] = [state, elapsed, now()];
    clearTimeout(this.#timer);
    const left = Math.ceil(this.#length - elapsed);
    if (state === "running" && left < 2 ** 31) this.#timer = setTimeout(() => this.finish(), left);
  }

  play() {
    this.#become("running", this.playState === "finished" ? 0 : undefined);
  }

  pause() {
    this.#become("paused");
  }

  reverse() {
    this.#become("running", this.#length - (this.currentTime ?? this.#length));
  }

  finish() {
    if (this.playState === "finished") return;
    this.#become("finished", this.#length);
    this.#end.resolve(this);
    queueTask(() => fire(this, "finish"));
  }

  cancel() {
    if (this.playState !== "idle") queueTask(() => fire(this, "cancel"));
    this.#become("idle", 0);
  }
}
defineHandlers(Animation, ["finish", "cancel"]);

module.exports = { Animation };
