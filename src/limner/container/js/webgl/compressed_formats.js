// The compressed formats, by extension. Each is stored decoded, as a plain format.
const { needState } = require("./errors");
const { NAMED } = require("./formats");

const S3TC = [
  ["RGB", 1, "BC1_RGB", 8],
  ["RGBA", 1, "BC1", 8],
  ["RGBA", 3, "BC2", 16],
  ["RGBA", 5, "BC3", 16],
];
const ASTC = "4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12".split(" ");
const astc = (prefix, plain) =>
  ASTC.map((block) => [`${prefix}_ASTC_${block}_KHR`, `ASTC_${block}`, 16, plain, block.split("x").map(Number)]);

// Each run has its extension, its first number, and each format's name, codec, block's bytes, plain format and block.
const RUNS = [
  ["s3tc", 0x83f0, S3TC.map(([base, n, codec, bytes]) => [`${base}_S3TC_DXT${n}_EXT`, codec, bytes, "RGBA8"])],
  [
    "s3tc_srgb",
    0x8c4c,
    S3TC.map(([base, n, codec, bytes]) => [
      `SRGB${base === "RGB" ? "" : "_ALPHA"}_S3TC_DXT${n}_EXT`,
      codec,
      bytes,
      "SRGB8_ALPHA8",
    ]),
  ],
  [
    "rgtc",
    0x8dbb,
    [
      ["RED_RGTC1_EXT", "BC4", 8, "R8"],
      ["SIGNED_RED_RGTC1_EXT", "BC4_SIGNED", 8, "R8_SNORM"],
      ["RED_GREEN_RGTC2_EXT", "BC5", 16, "RG8"],
      ["SIGNED_RED_GREEN_RGTC2_EXT", "BC5_SIGNED", 16, "RG8_SNORM"],
    ],
  ],
  ["etc1", 0x8d64, [["RGB_ETC1_WEBGL", "ETC1", 8, "RGBA8"]]],
  [
    "etc",
    0x9270,
    [
      ["R11_EAC", "EAC_R", 8, "R8"],
      ["SIGNED_R11_EAC", "EAC_R_SIGNED", 8, "R8_SNORM"],
      ["RG11_EAC", "EAC_RG", 16, "RG8"],
      ["SIGNED_RG11_EAC", "EAC_RG_SIGNED", 16, "RG8_SNORM"],
      ["RGB8_ETC2", "ETC2", 8, "RGBA8"],
      ["SRGB8_ETC2", "ETC2", 8, "SRGB8_ALPHA8"],
      ["RGB8_PUNCHTHROUGH_ALPHA1_ETC2", "ETC2_A1", 8, "RGBA8"],
      ["SRGB8_PUNCHTHROUGH_ALPHA1_ETC2", "ETC2_A1", 8, "SRGB8_ALPHA8"],
      ["RGBA8_ETC2_EAC", "ETC2_A8", 16, "RGBA8"],
      ["SRGB8_ALPHA8_ETC2_EAC", "ETC2_A8", 16, "SRGB8_ALPHA8"],
    ],
  ],
  ["astc", 0x93b0, astc("RGBA", "RGBA8")],
  ["astc", 0x93d0, astc("SRGB8_ALPHA8", "SRGB8_ALPHA8")],
];

const COMPRESSED = RUNS.flatMap(([family, first, formats]) =>
  formats.map(([name, codec, blockBytes, plain, block = [4, 4]], n) => ({
    ...NAMED[plain],
    name: `COMPRESSED_${name}`,
    id: first + n,
    types: [],
    addsAlpha: /^(BC1|BC1_RGB|ETC2|ETC2_A1)$/.test(codec), // A block of zeros is opaque.
    codec,
    blockBytes,
    block,
    family,
    extension: family === "rgtc" ? "EXT_texture_compression_rgtc" : `WEBGL_compressed_texture_${family}`,
  })),
);

const enabledFormats = (gl) => COMPRESSED.filter((format) => gl.extensions[format.extension]);
const compressedFormat = (gl, id) => enabledFormats(gl).find((format) => format.id === id);

function compressedBytes({ block, blockBytes }, width, height, depth) {
  const blocks = (side, n) => Math.ceil(side / block[n]);
  return blocks(width, 0) * blocks(height, 1) * depth * blockBytes;
}

function checkCompressedShape(texture, level, { format: { codec }, width, height }) {
  const sides = [width, height];
  needState(texture.dimension !== "3D", "a 3D texture cannot be compressed");
  if (codec.startsWith("BC"))
    needState(
      sides.every((side) => (side << level) % 4 === 0),
      "the sides must be whole blocks",
    );
}

module.exports = { COMPRESSED, enabledFormats, compressedFormat, compressedBytes, checkCompressedShape };
