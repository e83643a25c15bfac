# These build only with --config=fuzz, which ./dev fuzz gives.
[cc_binary(
    name = name,
    srcs = [name + ".cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//api",
        "//ir",
    ],
) for name in [
    "cache_entry",
    "ir_text",
    "json_files",
    "spirv",
]]
