cc_library(
    name = "api",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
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
        "//lowering",
        "//third_party:fmt",
    ],
)
