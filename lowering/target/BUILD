cc_library(
    name = "target",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//api:__pkg__",
        "//codegen:__subpackages__",
    ],
    deps = [
        "//ir",
        "//lowering",
        "//third_party:fmt",
    ],
)

cc_test(
    name = "test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":target",
        "//third_party:catch2",
    ],
)
