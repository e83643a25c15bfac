cc_library(
    name = "statistics",
    hdrs = ["statistics.h"],
    visibility = [
        "//api:__pkg__",
        "//codegen/reflect:__pkg__",
    ],
    deps = ["//ir"],
)

cc_library(
    name = "rdna",
    srcs = ["compile.cc"],
    hdrs = ["compile.h"],
    visibility = [
        "//api:__pkg__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":statistics",
        "//ir",
    ],
)
