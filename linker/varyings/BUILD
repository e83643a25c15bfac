cc_library(
    name = "varyings",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//api:__pkg__",
        "//linker:__pkg__",
    ],
    deps = [
        "//ir",
        "//ir/opt",
        "//lowering",
        "//third_party:fmt",
    ],
)
