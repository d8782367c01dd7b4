const { exposeLazily } = require("core/globals");
const { settings } = require("core/host");
const { defineContext, defineElement } = require("dom/registry");

const NODES = `Analyser Audio AudioWorklet BiquadFilter ChannelMerger ChannelSplitter ConstantSource Convolver Delay
  DynamicsCompressor Gain IIRFilter Panner StereoPanner WaveShaper`.split(/\s+/);

if (!settings.wechat) {
  exposeLazily("media/image_bitmap", ["ImageBitmap", "ImageBitmapRenderingContext", "createImageBitmap"]);
  defineContext(["bitmaprenderer"], (canvas) => new (require("./image_bitmap").ImageBitmapRenderingContext)(canvas));
  exposeLazily("media/font_face", ["FontFace", "FontFaceSet", ...(settings.worker ? ["fonts"] : [])]);
}

if (!settings.wechat && !settings.worker) {
  defineElement("img", () => require("./image").HTMLImageElement);
  defineElement("audio", () => require("./players").HTMLAudioElement);
  defineElement("video", () => require("./players").HTMLVideoElement);
  exposeLazily("media/image", ["Image", "HTMLImageElement"]);
  exposeLazily("media/media_element", ["HTMLMediaElement", "MediaError"]);
  exposeLazily("media/players", ["Audio", "HTMLAudioElement", "HTMLVideoElement"]);
  exposeLazily("media/audio/context", ["AudioContext", "BaseAudioContext"]);
  exposeLazily("media/audio/offline", ["OfflineAudioContext"]);
  exposeLazily("media/audio/buffer", ["AudioBuffer"]);
  exposeLazily("media/audio/param", ["AudioParam"]);
  exposeLazily("media/audio/sources", ["AudioBufferSourceNode", "OscillatorNode", "PeriodicWave"]);
  exposeLazily("media/audio/nodes", ["AudioListener", ...NODES.map((kind) => `${kind}Node`)]);
  Object.defineProperty(require("dom/document").document, "fonts", {
    get: () => require("./font_face").fonts,
    configurable: true,
  });
}
