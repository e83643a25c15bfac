cc_library(
    name = "linker",
    srcs = glob(
        [
            "*/*.cc",
            "*/*.h",
        ],
        exclude = ["*/*_test.cc"],
    ) + ["link.cc"],
    hdrs = ["link.h"],
    visibility = ["//api:__pkg__"],
    deps = [
        "//ir",
        "//lowering",
        "//third_party:fmt",
    ],
)

cc_test(
    name = "test",
    srcs = glob(["*/*_test.cc"]),
    deps = [
        ":linker",
        "//third_party:catch2",
    ],
)
