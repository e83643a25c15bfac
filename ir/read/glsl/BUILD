load(":hooks.bzl", "HOOK_LINKOPTS", "HOOK_MACROS")

# Debian's glslang has no type information, so a class that extends one of its own can have none.
GLSLANG_COPTS = ["-fno-rtti"]

GLSLANG_LIBRARIES = [
    "-lMachineIndependent",
    "-lOSDependent",
    "-lpthread",
]

GENERATOR_SOURCES = [
    "built_ins/generate_table.cc",
    "built_ins/missing.cc",
    "built_ins/missing.h",
]

cc_binary(
    name = "generate_table",
    srcs = GENERATOR_SOURCES + [
        "built_ins/table.h",
        "glslang.h",
        "//ir:limit_table.h",
        "//ir:source.h",
    ],
    # Another workspace builds this without our .bazelrc, and no transition reaches a tool.
    copts = GLSLANG_COPTS + [
        "-O1",
        "-std=c++20",
    ],
    linkopts = GLSLANG_LIBRARIES,
)

genrule(
    name = "built_in_table",
    outs = ["built_ins/table.cc"],
    cmd = "$(location :generate_table) $@",
    tools = [":generate_table"],
)

genrule(
    name = "hook_symbols",
    outs = ["hook_symbols.h"],
    cmd = "echo '%s' > $@" % HOOK_MACROS,
)

cc_library(
    name = "glsl",
    srcs = glob(
        [
            "**/*.cc",
            "**/*.h",
        ],
        exclude = GENERATOR_SOURCES + [
            "*_test.cc",
            "compile.h",
        ],
    ) + [
        "built_ins/table.cc",
        "hook_symbols.h",
    ],
    hdrs = ["compile.h"],
    copts = GLSLANG_COPTS,
    linkopts = HOOK_LINKOPTS + ["-lSPIRV"] + GLSLANG_LIBRARIES,
    visibility = [
        "//api:__pkg__",
        "//ir/read:__subpackages__",
    ],
    deps = [
        "//ir",
        "//ir/read/spirv",
        "//third_party:fmt",
    ],
    # Only glslang's libraries, which come later, refer to the hooks.
    alwayslink = True,
)

cc_test(
    name = "test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":glsl",
        "//ir",
        "//third_party:catch2",
        "//third_party:fmt",
    ],
)
