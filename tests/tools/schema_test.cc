// The JSON Schemas must offer the keys that the readers accept.
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <string>

#include "bank/problem.h"
#include "config/io/text.h"
#include "config/memory.h"
#include "config/settings.h"
#include "tests/config/error_of.h"
#include "tests/tools/harness/process.h"

namespace levin {
namespace {

// Matches the message for an unknown key, which lists the known ones.
auto ListsKeysOf(const std::string& schema, const char* pointer) {
  const boost::json::value json = boost::json::parse(
      ReadFile(test::SourcePath("config/schema/" + schema + ".schema.json"), kMaxInputBytes));
  std::string keys;
  for (const auto& property : json.at_pointer(pointer).as_object()) {
    if (property.key() != "$schema") keys.append(keys.empty() ? "" : ", ").append(property.key());
  }
  return testing::EndsWith("the keys are " + keys);
}

TEST(Schema, HasTheKeysOfAProblem) {
  EXPECT_THAT(ParseProblem("zzzz: 1", "p.yaml", Scope()).error,
              ListsKeysOf("problem", "/properties"));
  EXPECT_THAT(ParseProblem("examples: [{zzzz: 1}]", "p.yaml", Scope()).error,
              ListsKeysOf("problem", "/definitions/row/properties"));
}

TEST(Schema, HasTheKeysOfTheSettings) {
  EXPECT_THAT(test::ErrorOf([] { ParseSettings("zzzz: 1"); }),
              ListsKeysOf("settings", "/properties"));
  EXPECT_THAT(test::ErrorOf([] { ParseSettings("define: [{zzzz: 1}]"); }),
              ListsKeysOf("settings", "/definitions/definition/properties"));
}

}  // namespace
}  // namespace levin
