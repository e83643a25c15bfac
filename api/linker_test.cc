#include <pthread.h>

#include <catch2/catch.hpp>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "api/glsl_link.h"
#include "api/glsl_link_c.h"
#include "api/result_cache.h"

namespace glsl_link {
namespace {

using FileMap = std::map<std::string, std::string>;

constexpr char kTintVertex[] = R"(#version 450
layout(location = 0) in vec4 corner;
out vec4 tint;
void main() { tint = corner.wzyx; gl_Position = corner; }
)";

constexpr char kTintFragment[] = R"(#version 450
#include "gain.h"
in vec4 tint;
layout(location = 0) out vec4 pixel;
void main() { pixel = tint * GAIN; }
)";

Request TintRequest(const FileMap& files) {
  return {.sources = {{"src/a.vert", kTintVertex}, {"src/a.frag", kTintFragment}},
          .options = {.include_paths = {"include"}},
          .read_file = [&files](const std::string& path) -> std::optional<std::string> {
            const auto found = files.find(path);
            return found == files.end() ? std::nullopt : std::optional(found->second);
          }};
}

std::string FragmentCode(const Result& result) {
  INFO(Format(result.diagnostics));
  REQUIRE(result.ok());
  return result.Find("spirv", Stage::kFragment)->bytes;
}

std::string FreshFragmentCode(const Request& request) {
  return FragmentCode(Linker({.memory_budget = 0}).Link(request));
}

TEST_CASE("A linker compiles again only what has changed") {
  FileMap files = {{"include/gain.h", "#define GAIN 2.0"}};
  Request request = TintRequest(files);
  Linker linker;
  const Result first = linker.Link(request);
  CHECK(first.files_read == std::vector<std::string>{"include/gain.h"});
  CHECK(first.files_missing == std::vector<std::string>{"src/gain.h"});
  uint64_t expected_compiles = 3;

  SECTION("nothing") { expected_compiles = 2; }
  SECTION("a macro that no file names") {
    request.options.defines["FOG"] = "1";
    expected_compiles = 2;
  }
  SECTION("an include") { files["include/gain.h"] = "#define GAIN 3.0"; }
  SECTION("a new file that hides an include") { files["src/gain.h"] = "#define GAIN 4.0"; }
  SECTION("a source") { request.sources[1].text += "\n"; }

  const Result second = linker.Link(request);
  CHECK(linker.statistics().units_compiled == expected_compiles);
  CHECK(FragmentCode(second) == FreshFragmentCode(request));
  CHECK(second.files_read == Linker().Link(request).files_read);
}

TEST_CASE("A linker reads a SPIR-V file once") {
  const FileMap files = {{"src/gain.h", "#define GAIN 2.0"}};
  const Result compiled = Linker().Link(TintRequest(files));
  Request request = {.sources = {{"a.vert.spv", compiled.Find("spirv", Stage::kVertex)->bytes},
                                 {"a.frag.spv", FragmentCode(compiled)}}};
  Linker linker;
  const std::string first = FragmentCode(linker.Link(request));
  CHECK(FragmentCode(linker.Link(request)) == first);
  CHECK(linker.statistics().units_compiled == 2);
  request.options.environment = Environment::kVulkan12;
  CHECK(FragmentCode(linker.Link(request)) == FreshFragmentCode(request));
}

TEST_CASE("A linker is usable after any kind of failure") {
  const FileMap files = {{"src/gain.h", "#define GAIN 2.0"}};
  const FileMap loop = {{"src/gain.h", "#include \"gain.h\""}};
  const FileMap deep = {{"src/gain.h", "#define GAIN " + std::string(40'000, '(')}};
  Request failing = TintRequest(files);
  SECTION("an include loop") { failing = TintRequest(loop); }
  SECTION("a limit in the middle of a function") { failing = TintRequest(deep); }
  SECTION("a syntax error") { failing.sources[0].text += "void f() { if ("; }
  SECTION("damaged SPIR-V") { failing.sources[0] = {"a.spv", std::string("\3\2#\7\0\0\1\0", 8)}; }
  SECTION("a link error") { failing.sources.push_back({"b.vert", kTintVertex}); }
  SECTION("a link from inside the reader") {
    failing.read_file = [&](const std::string&) {
      return Format(Linker().Link(TintRequest(files)).diagnostics);
    };
  }
  Linker linker;
  CHECK_FALSE(linker.Link(failing).ok());
  CHECK(FragmentCode(linker.Link(TintRequest(files))) == FreshFragmentCode(TintRequest(files)));
}

TEST_CASE("A unit is not reused across values of a macro that reaches it") {
  const std::string include =
      GENERATE(as<std::string>(), "#define GAIN LEVEL", "#define GAIN ALIAS",
               "#define JOIN(a, b) a##b\n#define GAIN JOIN(LEV, EL)", "#define GAIN LEV\\\nEL");
  const FileMap files = {{"src/gain.h", include}};
  Request request = TintRequest(files);
  if (include.ends_with("ALIAS")) request.options.defines["ALIAS"] = "LEVEL";
  Linker linker;
  request.options.defines["LEVEL"] = "2.0";
  const std::string first = FragmentCode(linker.Link(request));
  request.options.defines["LEVEL"] = "3.0";
  const std::string second = FragmentCode(linker.Link(request));
  CHECK(first != second);
  CHECK(second == FreshFragmentCode(request));
}

TEST_CASE("A linker forgets the units that are over its budget") {
  const FileMap files = {{"src/gain.h", "#define GAIN LEVEL"}};
  Request request = TintRequest(files);
  Linker linker({.memory_budget = 200'000});
  const auto compiles_for = [&](int level) {
    const uint64_t before = linker.statistics().units_compiled;
    request.options.defines["LEVEL"] = std::to_string(level);
    REQUIRE(linker.Link(request).ok());
    return linker.statistics().units_compiled - before;
  };
  for (int level = 0; level < 30; ++level) compiles_for(level);
  CHECK(compiles_for(29) == 0);
  CHECK(compiles_for(0) == 1);
}

TEST_CASE("Threads share a linker, and each unit is compiled once") {
  constexpr size_t kThreads = 4, kLevels = 6;
  const FileMap files = {{"src/gain.h", "#define GAIN LEVEL"}};
  std::vector<Request> requests(kLevels, TintRequest(files));
  for (size_t level = 0; level < kLevels; ++level) {
    requests[level].options.defines["LEVEL"] = std::to_string(level);
    requests[level].options.targets = {"spirv", "glsl330", "gfx1030", "json"};
  }
  Linker linker;
  std::vector<Result> results(kThreads * kLevels);
  {
    std::vector<std::jthread> threads;
    for (size_t first = 0; first < results.size(); first += kLevels) {
      threads.emplace_back([&, first] {
        for (size_t i = 0; i < kLevels; ++i) results[first + i] = linker.Link(requests[i]);
      });
    }
  }
  CHECK(linker.statistics().units_compiled == 1 + kLevels);
  for (size_t i = 0; i < results.size(); ++i) {
    CHECK(FragmentCode(results[i]) == FreshFragmentCode(requests[i % kLevels]));
  }
}

TEST_CASE("A long sum and a deep struct link on a small stack, and the reader runs on that stack") {
  struct Call {
    Request request;
    Result result;
    const char* caller_frame = nullptr;
    const char* reader_frame = nullptr;
  } call;
  constexpr size_t kStackBytes = 512 << 10;
  std::string sum = "struct S0 { float a; };\n";
  for (int depth = 1; depth < 1000; ++depth) {
    sum += "struct S" + std::to_string(depth) + " { S" + std::to_string(depth - 1) + " a; };\n";
  }
  sum += "uniform Deep { S999 deep; };\n#define GAIN (tint.x";
  for (int term = 0; term < 5000; ++term) sum += " + tint.y";
  call.request.sources = {{"a.vert", kTintVertex}, {"a.frag", kTintFragment}};
  call.request.read_file = [&](const std::string& /*path*/) {
    call.reader_frame = static_cast<const char*>(__builtin_frame_address(0));
    return sum + ")";
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto run = [](void* argument) -> void* {
    Call& own = *static_cast<Call*>(argument);
    own.caller_frame = static_cast<const char*>(__builtin_frame_address(0));
    own.result = Linker().Link(own.request);
    return nullptr;
  };
  pthread_t thread;
  REQUIRE(pthread_create(&thread, &attributes, run, &call) == 0);
  pthread_join(thread, nullptr);
  CHECK(Format(call.result.diagnostics).empty());
  CHECK(static_cast<size_t>(call.caller_frame - call.reader_frame) < kStackBytes);
}

TEST_CASE("A reader's exception is an error, and the linker works afterwards") {
  const FileMap files = {{"src/gain.h", "#define GAIN 2.0"}};
  Request failing = TintRequest(files);
  failing.read_file = [](const std::string&) -> std::string {
    throw std::runtime_error("no disc");
  };
  Linker linker;
  const Result result = linker.Link(failing);
  CHECK(result.status == Status::kUsageError);
  CHECK(Format(result.diagnostics) == "glsl-link: error: no disc [file]\n");
  CHECK(linker.Link(TintRequest(files)).ok());
}

TEST_CASE("A layout keeps a binding when a resource is added before it") {
  const auto link = [](const std::string& uniforms, const std::string& layout) {
    return Linker().Link({.sources = {{"a.comp", "#version 450\n" + uniforms + "void main() {}"}},
                          .layout = Source{"layout.json", layout}});
  };
  const std::string first = link("uniform sampler2D bark;\n", "").layout;
  const std::string second = link("uniform sampler2D moss, bark;\n", first).layout;
  CHECK_THAT(second, Catch::Contains(R"("bark", "set": 0, "number": 0)"));
  CHECK_THAT(second, Catch::Contains(R"("moss", "set": 0, "number": 1)"));
  CHECK(link("uniform sampler2D moss;\n", second).layout == second);
}

TEST_CASE("Any change to a cache entry makes it a miss") {
  const Digest key = {1, 2};
  const CachedOutcome stored = {{{"gain.h", Digest{3, 4}}},
                                {{.outputs = {{"spirv", Stage::kVertex, ".vert.spv", "words"}}}}};
  const std::string bytes = EncodeCacheEntry(key, {stored});
  REQUIRE(DecodeCacheEntry(key, bytes).at(0).outcome.result.outputs.at(0).bytes == "words");
  CHECK(DecodeCacheEntry({1, 3}, bytes).empty());
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 1;
    REQUIRE(DecodeCacheEntry(key, changed).empty());
    REQUIRE(DecodeCacheEntry(key, bytes.substr(0, at)).empty());
  }
}

TEST_CASE("The C interface gives diagnostics as data") {
  const std::string vertex = kTintVertex;
  const std::string fragment =
      "#version 450\nin vec2 tint;\nout vec2 o;\nvoid main() { o = tint; }";
  glsl_link_request* request = glsl_link_request_create();
  glsl_link_request_add_source(request, "a.vs", vertex.data(), vertex.size(), "vert");
  glsl_link_request_add_source(request, "a.fs", fragment.data(), fragment.size(), "frag");
  glsl_link_request_set_option(request, "dialect", "opengl");
  glsl_link_linker* linker = glsl_link_linker_create(nullptr);

  const glsl_link_result* result = glsl_link_link(linker, request);
  CHECK(result->status == GLSL_LINK_LINK_ERROR);
  CHECK(glsl_link_result_find(result, "spirv", "vert") == nullptr);
  REQUIRE(result->diagnostic_count >= 2);
  CHECK(result->diagnostics[0].severity == GLSL_LINK_ERROR);
  CHECK(std::string(result->diagnostics[0].source_line) == "in vec2 tint;");
  CHECK(result->diagnostics[1].severity == GLSL_LINK_NOTE);
  CHECK(std::string(result->diagnostics[1].file) == "a.vs");
  CHECK(result->diagnostics[1].line == 3);
  glsl_link_result_destroy(result);

  glsl_link_request_set_option(request, "O", "7");
  result = glsl_link_link(linker, request);
  CHECK(result->status == GLSL_LINK_USAGE_ERROR);
  CHECK_THAT(result->log, Catch::Contains("'7'"));
  glsl_link_result_destroy(result);
  glsl_link_request_destroy(request);
  glsl_link_linker_destroy(linker);
}

}  // namespace
}  // namespace glsl_link
