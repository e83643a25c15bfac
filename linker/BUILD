cc_library(
    name = "linker",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//api:__pkg__"],
    deps = [
        "//ir",
        "//third_party:fmt",
    ],
)
