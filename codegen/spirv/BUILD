cc_library(
    name = "spirv",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    linkopts = ["-lSPIRV-Tools"],
    visibility = [
        "//api:__pkg__",
        "//codegen:__subpackages__",
    ],
    deps = [
        "//codegen:output",
        "//ir",
        "//ir/opt",
        "//lowering",
        "//lowering/target",
        "//third_party:fmt",
    ],
)

cc_test(
    name = "test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":spirv",
        "//ir/read/spirv",
        "//ir/testing",
        "//third_party:catch2",
    ],
)
