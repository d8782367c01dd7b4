"""Limits on what a shader may ask of the compiler. Each lies well above real use."""

MAX_SOURCE_LENGTH = 2_000_000  # Characters in a stage, includes and all.
MAX_INCLUDE_DEPTH = 32
MAX_SUPPLIED_INCLUDES = 32
MAX_EXPANDED_TOKENS = 500_000  # Tokens that macros read and write in a stage.
MAX_MACRO_NESTING = 100  # Macro calls within the arguments of macro calls.
# A bracket or a control statement counts two, and a block or an operator's operand one. The parser and the checker
# spend about two Python frames on each, which leaves half of the default recursion limit to their caller.
MAX_NESTING = 200
MAX_LOOP_NESTING = 16  # Switches count too. Mesa's compile time doubles with each level, and is seconds by this one.
MAX_STRUCT_NESTING = 16
MAX_STRICT_STRUCT_NESTING = 4  # WebGL's.
MAX_INHERITED = 65_536  # Members and methods that Cg's structs take from their bases, in all.
MAX_OVERLOADS = 1024  # Of one function. Each call is tried against them all.
MAX_ARRAY_LENGTH = 65_536
MAX_COMPONENTS = 262_144  # In one array or struct.
MAX_OPERATIONS = 1_000_000  # Instructions, folded components, overloads tried and the like, in a stage.

# What shaders are told of the devices.
MAX_DRAW_BUFFERS = 8
MAX_VERTEX_ATTRIBUTES = 16
MAX_UNIFORM_VECTORS = 1024
MAX_VARYING_VECTORS = 30
MIN_TEXEL_OFFSET = -8
MAX_TEXEL_OFFSET = 7
