#include "ir/read/glsl/compile.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <map>
#include <random>
#include <thread>

#include "ir/text.h"
#include "ir/validator.h"

namespace glsl_link::ir {
namespace {

using enum Stage;

struct Compiled {
  std::shared_ptr<const Unit> unit;
  std::string log;  // A line for each diagnostic and each note.

  const Global& operator[](std::string_view name) const {
    INFO(log);
    REQUIRE(unit != nullptr);
    const std::vector<Global>& globals = unit->declarations.globals;
    const auto found = std::ranges::find(globals, name, &Global::link_name);
    REQUIRE(found != globals.end());
    return *found;
  }
};

CompileOptions OpenGl() { return {.dialect = Dialect::kOpenGl}; }

Compiled Compile(std::string_view text, Stage stage = kFragment,
                 const CompileOptions& options = OpenGl()) {
  Diagnostics diagnostics;
  Compiled result{CompileGlsl({"main", text, stage}, options, diagnostics)};
  const auto place = [](Position position) {
    return position ? fmt::format("{}:{}:{}", position.file->name, position.line, position.column)
                    : "-";
  };
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    result.log +=
        fmt::format("{} {} [{}]\n", place(diagnostic.position), diagnostic.text, diagnostic.rule);
    for (const Diagnostic::Note& note : diagnostic.notes) {
      result.log += fmt::format("{} note: {}\n", place(note.position), note.text);
    }
  }
  if (result.unit) result.log += Validate(result.unit->module).value_or("");
  return result;
}

CompileOptions WithFiles(std::map<std::string, std::string> files) {
  CompileOptions options = OpenGl();
  options.read_include = [files = std::move(files)](const std::string& path) {
    const auto found = files.find(path);
    return found != files.end() ? std::optional(found->second) : std::nullopt;
  };
  return options;
}

std::string Times(size_t count, std::string_view piece) {
  std::string text;
  for (size_t index = 0; index < count; ++index)
    text += fmt::format(fmt::runtime(piece), index, index + 1);
  return text;
}

TEST_CASE("the preprocessor expands as C does") {
  const auto [text, value] = GENERATE(table<const char*, uint64_t>({
      {"#define F(a, b) a * b\nconst int v = F(1 + 2, 3);", 7},
      {"#define F(a) a + 1\nconst int v = F(F(F((1))));", 4},
      {"#define J(a, b) a ## b\nconst int v = J(1, 2) + J(, 3) + J(4, );", 19},
      {"#define J(a, b) a ## b\nconst int v = J(ab, s)(-5);", 5},
      {"#define A 1\n#define J(a) a ## 0\n#define K(a) J(a)\nconst int A0 = 3, v = J(A) + K(A);",
       13},
      {"const int x = 2;\n#define x x + 1\nconst int v = x;", 3},
      {"const int F = 4;\n#define F(a) a\nconst int v = F + F\n(2);", 6},
      {"#define G F\n#define F(a) a * 2\nconst int v = G(3);", 6},
      {"#define A 1 + \\\n 2\nconst in\\\nt v = A + __LINE__;", 8},
      {"#define D defined(X)\n#if D || 1 / 1 == 2\n#error\n#elif 0 && 1 / 0\n#else\nconst int v = "
       "1;\n#endif",
       1},
      {"#if 0\n/*\n#endif\n*/ ' \n#if 1\n#else\n#endif\n#elif 0x10 >> 2 == 4\nconst int v = "
       "2;\n#endif",
       2},
      {"#line 100 7\nconst int v = __LINE__ + __FILE__ + __VERSION__;", 437},
      {"#if defined GL_ARB_arrays_of_arrays && !defined GL_ES && !defined VULKAN\nconst int v = "
       "1;\n#endif",
       1},
      {"const int v = 010 + 0x1E+1;", 39},
  }));
  INFO(text);
  CHECK(Compile(std::string("#version 330\n") + text)["v"].initial_value == std::vector{value});
}

TEST_CASE("macros come from the options in order") {
  CompileOptions options = OpenGl();
  options.macros = {{"A", "1"}, {"B", "2"}, {"A", "gl_MaxDrawBuffers"}, {"B"}, {"F(x)", "x + 1"}};
  const Compiled compiled = Compile("#ifndef B\nconst int v = F(A);\n#endif", kFragment, options);
  CHECK(compiled["v"].initial_value == std::vector<uint64_t>{9});
  CHECK(compiled.unit->declarations.limits_read == std::vector{Limit::kMaxDrawBuffers});
}

TEST_CASE("an include is looked for beside its includer, then in the folders") {
  CompileOptions options =
      WithFiles({{"a b/one.h", "\xEF\xBB\xBF#pragma once\r#include \"../two.h\"\rconst int a = 1;"},
                 {"two.h", "#include <three.h>\n"},
                 {"three.h", "#error not this one"},
                 {"lib/three.h", "const float b = sqrt(4.0);"},
                 {"bad.h", "\n  oops oops;"}});
  options.include_folders = {"none", "lib"};
  const Compiled compiled =
      Compile("#include \"a b/one.h\" // x\n#include \"./a b/one.h\"\n", kFragment, options);
  CHECK(compiled["a"].position.line == 3);
  CHECK(compiled["b"].position.file->name == "lib/three.h");
  CHECK(compiled.unit->files.size() == 4);
  CHECK(Compile("#include \"bad.h\"", kFragment, options).log ==
        "bad.h:2:3 unknown type name 'oops' [undeclared]\n");
  CHECK(Compile("#include <x>", kFragment, options).log ==
        "main:1:2 cannot find 'x'; looked for 'none/x', 'lib/x' [include]\n");
}

TEST_CASE("a file as an editor saves it gives the same result as a clean one") {
  const Compiled clean = Compile("#version 330\n// c\nout vec4 o;\nvoid main() { o = vec4(1); }\n");
  const std::string text =
      GENERATE(as<std::string>(),
               "\xEF\xBB\xBF#version 330\r\n// c\r\nout vec4 o;\r\nvoid main() { o = vec4(1); }",
               "#version 330\r// \xE9\xFF\rout vec4 o;\rvoid main() { o = vec4(1); }\r");
  const Compiled saved = Compile(text + '\0');
  CHECK(saved["o"].use.written.line == 4);
  CHECK(saved["o"].use.written.column == 15);
  CHECK(Print(saved.unit->module) == Print(clean.unit->module));
  CHECK(ScanVersion(text) == Version{330, Profile::kCore});
}

TEST_CASE("the version and the stage are found without compiling") {
  CHECK(ScanVersion("/* #version 120 */ // x\n # version /**/ 310 es") ==
        Version{310, Profile::kEs});
  CHECK(ScanVersion("#version 100\n") == Version{100, Profile::kEs});
  CHECK(ScanVersion("#version 120\ncore") == Version{120, Profile::kNone});
  CHECK(!ScanVersion("float f();\n#version 330"));
  CHECK(ScanStagePragma("// #pragma shader_stage(mesh)\n#pragma shader_stage( tesseval )") ==
        kTessEvaluation);
  CHECK(!ScanStagePragma("/*\n#pragma shader_stage(vertex)\n*/"));
}

TEST_CASE("a feature needs its version or its extension") {
  const auto [version, extension, stage,
              text] = GENERATE(table<const char*, const char*, Stage, const char*>({
      {"120", "ARB_arrays_of_arrays", kVertex, "float a[2][3];"},
      {"120", "ARB_draw_instanced", kVertex, "int a = gl_InstanceIDARB + gl_InstanceID;"},
      {"110", "EXT_texture_array", kFragment,
       "uniform sampler2DArray s; vec4 a = texture2DArray(s, vec3(0));"},
      {"120", "EXT_gpu_shader4", kFragment,
       "flat varying int i; unsigned int a = unsigned int(i << 2);"},
      {"120", "EXT_gpu_shader4", kFragment,
       "uniform sampler2DShadow s; vec4 a = shadow2DLodOffset(s, vec3(0), 0.0, ivec2(1));"},
      {"130", "ARB_cull_distance", kVertex, "void main() { gl_CullDistance[1] = 1.0; }"},
      {"150", "ARB_cull_distance", kVertex,
       "void main() { gl_Position.x = gl_CullDistance[1] = 1.0; }"},
      {"130", "ARB_uniform_buffer_object", kVertex, "layout(std140) uniform B { vec4 v; };"},
      {"130", "ARB_conservative_depth", kFragment, "layout(depth_less) out float gl_FragDepth;"},
      {"140", "ARB_shader_atomic_counters", kFragment,
       "layout(binding = 1) uniform atomic_uint c;"},
      {"150", "ARB_gpu_shader5", kFragment,
       "sample in float f; int a = bitCount(int(fma(f, f, f)));"},
      {"150", "ARB_gpu_shader_int64", kVertex, "uniform int64_t u; int64_t a = abs(u);"},
      {"330", "ARB_compute_shader", kCompute,
       "layout(local_size_x = 2) in; uint a = gl_LocalInvocationIndex;"},
      {"140", "AMD_vertex_shader_layer", kVertex, "void main() { gl_Layer = 1; }"},
  }));
  INFO(extension);
  CHECK(
      Compile(fmt::format("#version {}\n#extension GL_{} : require\n{}", version, extension, text),
              stage)
          .log.empty());
  CHECK(Compile(fmt::format("#version {}\n{}", version, text), stage).unit == nullptr);
}

TEST_CASE("what drivers take needs no extension") {
  const char* text = GENERATE(
      "#version 110\nuniform sampler1D s; vec4 a = texture1DLod(s, 0.0, 0.0);",
      "#version 110\nstruct A { struct B { int i; } b; } a; int m = min(a.b.i, 2);;",
      "#version 120\nuniform sampler2DRect s; vec4 a = texture2DRect(s, noise2(1.0));",
      "#version 150\nout gl_PerVertex { vec4 gl_Position; };",
      "#version 110\nconst float c = (1.0, 2.0);", "#version 140\nmat2 m = inverse(mat2(2));",
      "#version 330\nuniform sampler2DArrayShadow s; float f = textureOffset(s, vec4(0), "
      "ivec2(1));",
      "#version 330\nstruct R { float length; } r[2]; float f = r[r.length() - 1].length;",
      "#version 400\nprecise float g = 1.0; void main() { g += g; }",
      "#version 400\nstruct S { float a, b, c; }; in float x; precise out float o;\n"
      "void main() { S s[1] = S[](S(x, x, x * x + x)); o = s[0].c; }",
      "#version 330\nuniform sampler2D s; vec4 a = texture2D(s, vec2(0)) + "
      "texture2DProjLod(s, vec3(1), 0.0);");
  CHECK(Compile(text, kVertex).log.empty());
}

TEST_CASE("operators and built-in calls with constant arguments give constants") {
  const auto word = [](float value) -> uint64_t { return std::bit_cast<uint32_t>(value); };
  const auto [declaration, bits] = GENERATE_COPY(table<const char*, std::vector<uint64_t>>({
      {"ivec3 v = ivec3(bitCount(-1), findMSB(-5), findLSB(0))", {32, 2, 0xFFFFFFFF}},
      {"ivec2 v = bitfieldExtract(ivec2(0xF0, 0x70), 4, 4)", {0xFFFFFFFF, 7}},
      {"uint v = bitfieldInsert(0xFFFFu, 2u, 4, 4) ^ bitfieldReverse(1u)", {0x8000FF2F}},
      {"uvec2 v = uvec2(packHalf2x16(vec2(-2, 6e-8)), packSnorm4x8(vec4(-1, 0, 1, 2)))",
       {0x0001C000, 0x7F7F0081}},
      {"vec4 v = vec4(unpackHalf2x16(0x3C00B800u), unpackUnorm2x16(0xFFFFu))",
       {word(-0.5F), word(1), word(1), 0}},
      {"ivec2 v = ivec2(degrees(3.1415926535), 0.7 * 10.0)", {180, 7}},
      {"bvec2 v = bvec2((vec2(1) == vec2(1)) == true, (ivec3(1) != ivec3(2)) != true)", {1, 0}},
      {"i64vec3 v = i64vec3(abs(-5l), sign(-1l << 32), 5000000000l % 4294967296l)",
       {5, ~uint64_t{0}, 705032704}},
      {"i16vec3 v = i16vec3(abs(-5s), 1000s % 300s, mix(1s, 2s, true))", {5, 100, 2}},
      {"vec2 v = vec2(float16_t(2049), 1.0hf + 0.0001hf)", {word(2048), word(1)}},
      {"ivec3 v = ivec3(min3(3, 1, 2), mid3(3, 1, 2), max3(1, 3, 2))", {1, 2, 3}},
      {"mat2 v = inverse(mat2(1, 2, 3, 4))", {word(-2), word(1), word(1.5F), word(-0.5F)}},
      {"vec3 v = transpose(mat3x2(1, 2, 3, 4, 5, 6))[1]", {word(2), word(4), word(6)}},
      {"float v = determinant(mat3(2, 0, 1, 1, 3, 0, 0, 1, 4)) + fma(2., 3., ldexp(1., 2))",
       {word(35)}},
  }));
  INFO(declaration);
  const std::string header =
      "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
      "#extension GL_AMD_shader_trinary_minmax : require\n";
  CHECK(Compile(fmt::format("{}const {};", header, declaration))["v"].initial_value == bits);
}

TEST_CASE("each fault gets one message, with its position") {
  const auto [text, log] = GENERATE(table<std::string, const char*>({
      {"", "main:0:0 the file is empty [empty-file]\n"},
      {std::string("\xFF\xFE#\0", 4),
       "main:0:0 the file is UTF-16 or UTF-32; save it as UTF-8 [encoding]\n"},
      {"#version 300", "main:1:10 version 300 needs the profile 'es' [version]\n"},
      {"int a;\n#version 330",
       "main:2:2 #version must come first, after nothing but comments [version]\n"},
      {"#if 1\nint a;", "main:1:2 this conditional has no #endif [directive]\n"},
      {"int a; /* b", "main:1:8 this comment has no end [syntax]\n"},
      {"#define A 1\n#define A 2",
       "main:2:9 macro 'A' is redefined [macro]\nmain:1:9 note: previous definition is here\n"},
      {"#version 330\n#line 40 \"other\"\n\n int a = 1.5;",
       "other:41:6 cannot convert 'float' to 'int' [type]\n"},
      {"#version 400\nsubroutine void f();",
       "main:2:1 subroutines are not supported [unsupported]\n"},
      {"#version 400\n#extension GL_ARB_bindless_texture : require",
       "main:2:12 bindless handles (GL_ARB_bindless_texture) are not supported [unsupported]\n"},
      {"#version 450\nlayout(set = 1, binding = 0) uniform sampler2D s;",
       "main:2:8 the OpenGL dialect does not allow 'descriptor set' [dialect]\n"
       "- note: with --dialect=vulkan this is not an error\n"},
      {"#version 330\nuniform vec3 color\nfloat f(ivec2 v[2]);\nvoid main() {\n"
       "  vec3 c = colour * 2.0;\n  c = colour + 1;\n  flaot d = 1.0;\n  d = (1 + ;\n"
       "  f(c);\n  c = c + mat2(1);\n  gl_Position = vec4(c.w);\n}",
       "main:2:19 expected ';' after 'color' [syntax]\n"
       "main:5:12 use of undeclared identifier 'colour'; did you mean 'color'? [undeclared]\n"
       "main:7:3 unknown type name 'flaot'; did you mean 'float'? [undeclared]\n"
       "main:8:12 did not expect ';' here [syntax]\n"
       "main:9:3 no matching function for call to 'f(vec3)' [call]\n"
       "main:3:7 note: candidate: 'f(ivec2[2])'\n"
       "main:10:9 invalid operands to '+' ('vec3' and 'mat2') [type]\n"
       "main:11:3 'gl_Position' is not available in a fragment shader [undeclared]\n"},
  }));
  CHECK(Compile(text).log == log);
}

TEST_CASE("what glslang would crash on or translate wrongly is an error") {
  const char* text = GENERATE(
      "const B { vec2 st; } b; vec2 v = b.st;", "void f(); in f { float x; };",
      "out gl_PerVertex { vec4 gl_PerVertex; };",
      "in vec2 gl_Position; void main() { gl_PointSize = 1.0; }",
      "#extension GL_KHR_memory_scope_semantics : enable\nint i; void f() { "
      "memoryBarrier(1, 64, i); }",
      "flat float plain;", "layout(set = 1) in vec4 v;", "out B { bool b; };",
      "void f(atomic_uint a) { a.xx; }", "float a[ivec2(2)];",
      "void f() { float a[]; a[5] = 1.0; float a[3]; }", "mat2 m = {vec4(1), vec4(2)};",
      "struct S { sampler2D s; }; S f();", "struct S { sampler2D s; }; void f(out S s);",
      "struct S { sampler2D s; float x; }; uniform S a, b; bool c; float x = (c ? a : b).x;",
      "buffer B { float a[]; }; bool b = a == a;", "layout(xfb_offset = 2) out B { vec4 v; };",
      "layout(constant_id = 0) const int k = 1; void f() { switch (1) { case k: break; } }",
      "layout(constant_id = 0) const int k = 1; layout(constant_id = 1) const int j = -k;",

      "#extension GL_EXT_control_flow_attributes : enable\n"
      "void f() { [[unroll, dont_unroll]] for (;;) {} }",
      "#extension GL_EXT_spirv_intrinsics : enable\n"
      "spirv_instruction(id = 128) float add(float a, float b); float x, y = add(x, x);",
      "void[2] f() {}", "nonsense");
  CompileOptions options = OpenGl();
  options.environment = Environment::kOpenGl;
  INFO(text);
  CHECK(Compile(std::string("#version 450\n") + text, kVertex, options).unit == nullptr);
}

TEST_CASE("a reference to a block that is only declared has no arithmetic") {
  const std::string text =
      "#version 450\n#extension GL_EXT_buffer_reference2 : require\n"
      "layout(buffer_reference) buffer R;\nvoid f(R r) { ";
  CHECK_THAT(Compile(text + GENERATE("r + 1", "1 + r", "r += 1", "r [1]") + "; }", kVertex, {}).log,
             Catch::StartsWith("main:4:17 'R': this block must be defined"));
}

TEST_CASE("past a limit comes an error that names it") {
  const auto [text, limit] = GENERATE(table<std::string, const char*>({
      {"#include \"self\"", "include depth"},
      {"#if " + Times(300, "("), "expression depth in a directive"},
      {"#define F(a) a\n" + Times(300, "F(") + Times(300, ")"), "nesting of macro arguments"},
      {"#define M0\n" + Times(30, "#define M{1} M{0} M{0}\n") + "M30", "macro expansion"},
      {"float x, y = x" + Times(20'001, "+x") + ";", "expression depth"},
      {"float y = " + Times(1025, "("), "nesting exceeds"},
      {"float a[2000000000];", "array size"},
      {"float a[]; void f() { a[2000000000] = 1.0; }", "array size"},
      {"float a[1000000]; bool b = a == a;", "whole-array operations"},
      {"struct S0 { int a; };" + Times(40, "struct S{1} {{ S{0} a, b; }};"), "number of members"},
      {"int a[] = int[](" + Times(65'532, "1,") + "1);", "length of a constructor"},
      {"void f(" + Times(255, "int,") + "int);", "number of parameters"},
      {Times(2001, "struct S{0} {{ int a; }}; void f(S{0} s, float x);") + "S0 s; void g() {" +
           Times(2000, "f(s, 1);") + "}",
       "number of overloads"},
      {"int " + Times(1025, "a"), "length of a token"},
  }));
  const Compiled compiled =
      Compile("#version 330\n" + text, kFragment, WithFiles({{"self", "#include \"self\""}}));
  CHECK_THAT(compiled.log, Catch::Contains(limit) && Catch::EndsWith("[source-limit]\n"));
  CHECK(Compile("void main() {}").unit != nullptr);
}

TEST_CASE("the declarations keep what SPIR-V loses") {
  const Compiled compiled = Compile(R"(#version 150 compatibility
uniform Block { float unread; vec2 list[]; } blocks[2];
uniform mat2 turn = mat2(2);
smooth out float written;
out float plain;
invariant gl_Position;
void fill(out float result);
float seed = turn[0][0];
void main() {
  fill(written);
  gl_TexCoord[2].xy = blocks[1].list[4];
  gl_Position = ftransform();
})",
                                    kVertex);
  const Global& block = compiled["Block"];
  CHECK(block.qualifiers.packing == Packing::kShared);
  CHECK(!block.qualifiers.binding);
  CHECK(!block.type.members[0].use.any());
  CHECK(block.type.members[1].type.dimensions == std::vector{DeclaredType::kUnsized});
  CHECK(block.type.members[1].use.highest_index == 4);
  CHECK(compiled["turn"].initial_value == std::vector<uint64_t>{0x40000000, 0, 0, 0x40000000});
  CHECK(compiled["written"].qualifiers.interpolation == Interpolation::kSmooth);
  CHECK(compiled["written"].use.written.line == 10);
  CHECK(!compiled["written"].use.read);
  CHECK(compiled["plain"].qualifiers.interpolation == Interpolation::kDefault);
  CHECK(compiled["plain"].variable);
  CHECK(compiled["gl_PerVertex"].type.members[0].qualifiers.invariant);
  CHECK(!compiled["gl_PerVertex"].redeclared);
  CHECK(compiled["gl_Vertex"].use.read.line == 12);

  const Module& module = compiled.unit->module;
  const std::vector<Signature>& functions = compiled.unit->declarations.functions;
  REQUIRE(functions.size() == 2);
  CHECK(module[functions[0].function].is_import());
  CHECK(functions[1].function == module.entry);
  CHECK(functions[1].calls.at(0).position.line == 10);
  CHECK(module[module[module.initializer].region.body[0]].position.line == 8);
}

TEST_CASE("a whole stage has no code that main cannot reach") {
  CompileOptions options = OpenGl();
  options.is_whole_stage = GENERATE(false, true);
  const Compiled compiled = Compile(
      "#version 400\n#extension GL_ARB_shader_ballot : enable\nbool b = gl_SubGroupEqMaskARB == "
      "gl_SubGroupLtMaskARB;\nint unused() { return gl_SampleID; }\nint used() { return 1; }\nint "
      "a = "
      "used();\nvoid main() {}",
      kFragment, options);
  CHECK(compiled["gl_SampleID"].variable);
  const std::vector<Signature>& functions = compiled.unit->declarations.functions;
  CHECK(!functions[0].function == options.is_whole_stage);
  CHECK(functions[1].function);
}

TEST_CASE("a unit has only the modes that its file declares") {
  const Compiled compiled = Compile("#version 400\nlayout(max_vertices = 3) out;", kGeometry);
  REQUIRE(compiled.unit != nullptr);
  CHECK(!compiled.unit->module.entry);
  REQUIRE(compiled.unit->module.modes.size() == 1);
  CHECK(compiled.unit->module.modes[0].kind == ExecutionMode::OutputVertices);
  CHECK(compiled.unit->declarations.stage_qualifiers.at(0).value == "3");
}

TEST_CASE("a source sees its device's limits and extensions") {
  CompileOptions options = OpenGl();
  options.limits = *Limits::FromProfile("webgl1");
  const char* text =
      "#version 100\n#ifndef GL_OES_standard_derivatives\nconst int v = "
      "gl_MaxVaryingVectors;\n#endif";
  const Compiled compiled = Compile(text, kFragment, options);
  CHECK(compiled["v"].initial_value == std::vector<uint64_t>{8});
  CHECK(compiled.unit->declarations.extension_macros_read ==
        std::vector<std::string>{"GL_OES_standard_derivatives"});
  options.limits.extensions->push_back("GL_OES_standard_derivatives");
  CHECK(Compile(text, kFragment, options).unit->declarations.globals.empty());
}

constexpr std::string_view kSample = R"(#version 450
#define TWICE( x ) ( x ) * 2
layout ( binding = 0 ) uniform sampler2D map [ 2 ] ;
layout ( std430 ) buffer B { mat3 m ; uint n [ ] ; } b ;
struct S { vec2 p ; int k [ 2 ] ; } ;
const S c = S ( vec2 ( 1 ) , int [ ] ( 1 , 2 ) ) ;
in vec2 uv ; out vec4 o ;
float f ( inout S s ) { switch ( s . k [ 0 ] ) { case 1 : return 1.0 ; default : discard ; } }
void main ( ) { S s = c ; for ( int i = 0 ; i < b . n . length ( ) ; ++ i ) o . xy += TWICE( uv ) ;
  o = gl_FrontFacing ? texture ( map [ 1 ] , uv ) : vec4 ( b . m [ 1 ] , max ( f ( s ) , 0 ) ) ; }
)";

TEST_CASE("threads compile at once, with equal results") {
  const std::string expected = Print(Compile(kSample).unit->module);
  std::vector<std::string> results(4);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (std::string& result : results)
    threads.emplace_back([&] { result = Print(Compile(kSample).unit->module); });
  for (std::thread& thread : threads) thread.join();
  CHECK(results == std::vector(4, expected));
}

TEST_CASE("a source with words swapped compiles or gets an error") {
  std::vector<std::string_view> words;
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = kSample.find(' ', start);
    words.push_back(kSample.substr(start, end - start));
  }
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<std::string_view> changed = words;
    changed[random() % words.size()] = words[random() % words.size()];
    std::string text;
    for (const std::string_view word : changed) text.append(word).push_back(' ');
    const Compiled compiled = Compile(text);
    INFO(text);
    REQUIRE((compiled.unit ? !Validate(compiled.unit->module) : !compiled.log.empty()));
  }
}

}  // namespace
}  // namespace glsl_link::ir
