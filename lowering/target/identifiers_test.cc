#include "lowering/target/identifiers.h"

#include <catch2/catch.hpp>
#include <random>
#include <set>
#include <string>

namespace glsl_link::lowering {
namespace {

TEST_CASE("a name that is already an identifier stays as it is") {
  NameScope scope(" auto ");
  CHECK(scope.Take("albedo_2") == "albedo_2");
  CHECK(scope.Take("Surf.st") == "Surf_st");
  CHECK(scope.Take("Surf_st") == "Surf_st_1");
  CHECK(scope.Take("auto") == "auto_1");
  CHECK(scope.Take("taps[3]") == "taps_3");
}

TEST_CASE("any text gives a new identifier that GLSL does not reserve") {
  constexpr std::string_view kAlphabet = "ab1_.[ \xc3";
  std::mt19937 random(1);
  NameScope scope(" a ab ");
  std::set<std::string> seen{"a", "ab"};
  for (int round = 0; round < 2000; ++round) {
    std::string wanted(random() % 5, ' ');
    for (char& character : wanted) character = kAlphabet[random() % kAlphabet.size()];
    const std::string name = scope.Take(wanted);
    CAPTURE(wanted, name);
    REQUIRE(seen.insert(name).second);
    REQUIRE(name.find_first_not_of("abv0123456789_") == std::string::npos);
    REQUIRE(name.find_first_of("abv_") == 0);
    REQUIRE(name.find("__") == std::string::npos);
  }
}

}  // namespace
}  // namespace glsl_link::lowering
