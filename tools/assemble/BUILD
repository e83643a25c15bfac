filegroup(
    name = "python",
    srcs = glob(["*.py"]),
    visibility = ["//tools:__subpackages__"],
)
