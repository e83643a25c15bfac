cc_library(
    name = "testing",
    testonly = True,
    srcs = ["pass_test_support.cc"],
    hdrs = ["pass_test_support.h"],
    visibility = [
        "//codegen:__subpackages__",
        "//ir:__subpackages__",
        "//lowering:__pkg__",
    ],
    deps = ["//ir"],
)
