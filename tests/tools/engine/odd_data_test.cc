// The limits must hold for any file, however unlike a sensible problem it is.

#include <dlfcn.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <functional>
#include <string>

#include "boost/json/serialize.hpp"
#include "config/memory.h"
#include "interpreter/hash.h"
#include "scheduler/work/budget.h"
#include "tests/tools/harness/daemon.h"

namespace levin::test {
namespace {

using Json = boost::json::value;
// Makes values of one type.
using Shape = std::function<Json(Random&)>;

Shape ListShape(const Shape& item, size_t length) {
  return [=](Random& random) {
    boost::json::array items;
    while (items.size() < length) items.push_back(item(random));
    return Json(std::move(items));
  };
}

Shape NumberShape(uint64_t bound) {
  return [=](Random& random) { return Json(random.Below(bound)); };
}

Shape TextShape(const std::string& alphabet, size_t length) {
  return [=](Random& random) {
    std::string text(length, ' ');
    for (char& c : text) c = alphabet[random.Below(alphabet.size())];
    return Json(text);
  };
}

Shape NestedShape(Shape shape, size_t depth, size_t width) {
  while (depth-- > 0) shape = ListShape(shape, width);
  return shape;
}

Shape RecordShape(size_t width) {
  return [=](Random& random) {
    boost::json::object record;
    for (size_t i = 0; i < width; ++i)
      record[fmt::format("k{}", i)] = NestedShape(NumberShape(100), i % 9, 1)(random);
    return Json(std::move(record));
  };
}

// Each is about as long, deep or wide as a file of the least cap can have several times over.
Shape OddShape(size_t kind, Random& random) {
  const std::string alphabet = std::string("ab ,1-0c").substr(0, 2 + random.Below(7));
  const std::vector<Shape> shapes = {
      TextShape(alphabet, 3500),
      NestedShape(NumberShape(1000), 14 + random.Below(30), 1),
      ListShape(NumberShape(2 + random.Below(8)), 1700),
      ListShape(TextShape(alphabet, 2), 600),
      NestedShape(NumberShape(10), 9, 2),
      ListShape(NumberShape(uint64_t{1} << 63), 150),
      NestedShape(NumberShape(2), 2, 38),
      RecordShape(20 + random.Below(150)),
  };
  return shapes[kind % shapes.size()];
}

// An output that is its input in another order leads the rules furthest.
Json Shuffled(Json value, Random& random) {
  const auto shuffle = [&](auto& items) {
    for (size_t i = 1; i < items.size(); ++i) std::swap(items[i], items[random.Below(i + 1)]);
  };
  value.is_string() ? shuffle(value.as_string()) : shuffle(value.as_array());
  return value;
}

std::string OddProblem(uint64_t seed) {
  Random random(seed);
  const Shape in = OddShape(seed, random);
  const Shape out = seed < 8 ? in : OddShape(random.Next(), random);
  boost::json::array examples;
  while (examples.size() < 6) {
    const Json input = in(random);
    const bool shuffles =
        seed < 8 && (input.is_string() || (input.is_array() && input.as_array().size() > 1));
    examples.push_back(
        {{"input", input}, {"output", shuffles ? Shuffled(input, random) : out(random)}});
  }
  return boost::json::serialize(boost::json::object{{"examples", examples}});
}

uint64_t PeakBytesOf(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  uint64_t kilobytes = 0;
  status >> kilobytes;
  return kilobytes << 10;
}

bool IsSanitized() { return dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr; }

class OddDataTest : public ::testing::TestWithParam<uint64_t> {};

TEST_P(OddDataTest, StaysWithinItsStepsAndTheLeastMemory) {
  // The last doublings are there to fill memory, of which a sanitizer takes many times as much.
  const bool is_sanitized = IsSanitized();
  const int sweeps = is_sanitized ? 8 : 11;
  const TempBank bank({{"odd.json", OddProblem(GetParam())}});
  Daemon daemon(bank, {"--memory", "64M", "--threads", "3", "--sweeps", std::to_string(sweeps)});
  Client client = daemon.Connect();
  client.Call("wait", {{"id", "odd"}});
  const Json detail = client.Call("problem", {{"id", "odd"}});
  ASSERT_EQ(detail.at("error"), nullptr);
  // Each part may overrun by one candidate, which is a lot on such data and at such budgets.
  EXPECT_LT(detail.at("steps").to_number<uint64_t>(), 4 * budget::Steps(sweeps));
  const pid_t process = daemon.process().pid();
  EXPECT_TRUE(is_sanitized || PeakBytesOf(process) < kLeastMemory) << PeakBytesOf(process);
  EXPECT_EQ(daemon.Stop().status, 0);
}

INSTANTIATE_TEST_SUITE_P(Seeded, OddDataTest, ::testing::Range<uint64_t>(0, 16));

}  // namespace
}  // namespace levin::test
