cc_library(
    name = "lowering",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//codegen:__subpackages__",
        "//linker:__subpackages__",
        "//lowering/target:__pkg__",
    ],
    deps = [
        "//ir",
        "//ir/opt",
        "//third_party:fmt",
    ],
)

cc_test(
    name = "test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":lowering",
        "//ir/testing",
        "//third_party:catch2",
    ],
)
