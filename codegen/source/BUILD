cc_library(
    name = "source",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    linkopts = [
        "-lspirv-cross-msl",
        "-lspirv-cross-hlsl",
        "-lspirv-cross-glsl",
        "-lspirv-cross-core",
    ],
    visibility = ["//api:__pkg__"],
    deps = [
        "//codegen:output",
        "//codegen/spirv",
        "//ir",
        "//ir/opt",
        "//lowering",
        "//lowering/target",
        "//third_party:fmt",
    ],
)
