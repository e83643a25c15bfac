config_setting(
    name = "sanitized",
    define_values = {"sanitize": "true"},
)

cc_binary(
    name = "glsl-link",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["*_test.cc"],
    ),
    # Loading libstdc++ would take longer than linking a small program. Sanitizers need the loader.
    linkopts = ["-Wl,--unresolved-symbols=ignore-all"] + select({
        ":sanitized": [],
        "//conditions:default": ["-static"],
    }),
    visibility = ["//visibility:public"],
    deps = [
        "//api",
        "//third_party:fmt",
    ],
)
