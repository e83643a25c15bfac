workspace(name = "glsl_link")

load("//third_party:repositories.bzl", "glsl_link_dependencies", "offline_bazel_rules")

glsl_link_dependencies()

offline_bazel_rules()
