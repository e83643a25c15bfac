cc_library(
    name = "opt",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//codegen:__subpackages__",
        "//linker:__subpackages__",
        "//lowering:__pkg__",
    ],
    deps = [
        "//ir",
    ],
)

cc_test(
    name = "test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":opt",
        "//ir/testing",
        "//third_party:catch2",
    ],
)
