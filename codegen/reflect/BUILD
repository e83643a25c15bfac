cc_library(
    name = "reflect",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//api:__pkg__"],
    deps = [
        "//codegen:output",
        "//codegen/rdna:statistics",
        "//ir",
        "//lowering/target",
        "//third_party:fmt",
    ],
)
