cc_library(
    name = "linker",
    srcs = glob(
        [
            "*.cc",
            "*.h",
            "rules/*.cc",
            "rules/*.h",
        ],
        exclude = [
            "link.h",
            "**/*_test.cc",
        ],
    ),
    hdrs = ["link.h"],
    visibility = ["//api:__pkg__"],
    deps = [
        "//ir",
        "//third_party:fmt",
    ],
)

cc_test(
    name = "test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":linker",
        "//third_party:catch2",
    ],
)
