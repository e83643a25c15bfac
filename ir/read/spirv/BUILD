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
        "//ir/read:__subpackages__",
    ],
    deps = [
        "//ir",
        "//third_party:fmt",
    ],
)
