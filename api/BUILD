exports_files(["glsl_link.h"])

cc_library(
    name = "api",
    srcs = glob(
        ["**/*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["**/*.h"]),
    linkopts = [
        "-l:libxxhash.a",
        "-pthread",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//codegen/rdna",
        "//codegen/reflect",
        "//codegen/source",
        "//codegen/spirv",
        "//ir",
        "//ir/read/glsl",
        "//ir/read/spirv",
        "//linker",
        "//linker/varyings",
        "//lowering/target",
        "//third_party:fmt",
    ],
)

cc_binary(
    name = "libglsl_link.so.0",
    linkopts = [
        "-Wl,-soname,libglsl_link.so.0",
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,--undefined=glsl_link_link",  # Which needs all the rest.
    ],
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [
        "exports.lds",
        ":api",
    ],
)

# The shared library as an installed one is used: #include "glsl_link.h".
cc_library(
    name = "shared",
    srcs = [":libglsl_link.so.0"],
    hdrs = [
        "glsl_link.h",
        "glsl_link_c.h",
    ],
    strip_include_prefix = "/api",
    visibility = ["//visibility:public"],
)

cc_test(
    name = "test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":api",
        "//third_party:catch2",
    ],
)
