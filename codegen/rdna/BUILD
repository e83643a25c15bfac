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
    srcs = glob(
        [
            "**/*.cc",
            "**/*.h",
        ],
        exclude = [
            "*_test.cc",
            "compile.h",
            "statistics.h",
        ],
    ),
    hdrs = ["compile.h"],
    visibility = [
        "//api:__pkg__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":statistics",
        "//ir",
        "//lowering",
        "//third_party:fmt",
    ],
)
