// Speech, by one voice that makes no sound. Each utterance takes about as long as it would to say.
const { warn } = require("core/host");
const { clearTimeout, queueTask, setTimeout } = require("core/loop");
const { EventTarget, defineHandlers, fire } = require("dom/events");

const CHARACTER_TIME = 70;
const VOICE = { name: "Silent", voiceURI: "Silent", lang: "en-US", default: true, localService: true };

class SpeechSynthesisUtterance extends EventTarget {
  constructor(text = "") {
    super();
    Object.assign(this, { text: String(text), lang: "", voice: null, volume: 1, rate: 1, pitch: 1 });
  }
}
defineHandlers(SpeechSynthesisUtterance, ["start", "end", "error"]);

class SpeechSynthesis extends EventTarget {
  paused = false;
  #queue = []; // The first is being said.
  #timer = 0;

  get speaking() {
    return this.#queue.length > 0;
  }

  get pending() {
    return this.#queue.length > 1;
  }

  getVoices() {
    return [VOICE];
  }

  speak(utterance) {
    warn("speechSynthesis keeps time, and makes no sound");
    if (this.#queue.push(utterance) === 1) this.#start();
  }

  cancel() {
    clearTimeout(this.#timer);
    for (const each of this.#queue.splice(0)) queueTask(() => fire(each, "error", { error: "canceled" }));
  }

  pause() {
    this.paused = true;
    clearTimeout(this.#timer);
  }

  resume() {
    if (!this.paused) return;
    this.paused = false;
    this.#start();
  }

  #start() {
    const [utterance] = this.#queue;
    if (!utterance || this.paused) return;
    queueTask(() => fire(utterance, "start", { utterance }));
    const end = () => {
      this.#queue.shift();
      this.#start();
      fire(utterance, "end", { utterance });
    };
    this.#timer = setTimeout(end, (String(utterance.text).length * CHARACTER_TIME) / utterance.rate);
  }
}
defineHandlers(SpeechSynthesis, ["voiceschanged"]);

const speechSynthesis = new SpeechSynthesis();
queueTask(() => fire(speechSynthesis, "voiceschanged"));

module.exports = { speechSynthesis, SpeechSynthesisUtterance };
