#include "tools/levin/commands/run_flags.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_split.h"
#include "config/quantities.h"
#include "fmt/core.h"

namespace levin {
namespace {

void SwitchOff(const std::string& parts, EngineOptions& engine) {
  const std::map<std::string, bool*> switches = {{"reuse", &engine.learning.reuse},
                                                 {"mining", &engine.learning.mining},
                                                 {"weights", &engine.learning.weights}};
  for (const std::string& part : std::vector<std::string>(absl::StrSplit(parts, ','))) {
    const RuleSet rules = part == "rules" ? kAllRules : RuleNamed(part);
    if (rules == 0 && !switches.contains(part)) {
      std::vector<std::string_view> names;
      std::ranges::transform(search::Rules(), std::back_inserter(names), &search::Rule::name);
      throw InputError(
          fmt::format("--without takes reuse, mining, weights, rules or one rule ({}), not \"{}\"",
                      fmt::join(names, ", "), part));
    }
    engine.without |= rules;
    if (rules == 0) *switches.at(part) = false;
  }
}

}  // namespace

void ParseRunFlags(Flags& flags, RunOptions& options) {
  EngineOptions& engine = options.engine;
  Overrides& overrides = engine.overrides;
  flags.State(engine.location);
  flags.Quantity("--time", "TIME", "Stop after this long: 1.5s, 10m, 8h", engine.time,
                 ParseDuration);
  flags.Quantity("--cpu-time", "TIME", "Stop after this much CPU time, over all threads",
                 engine.cpu_time, ParseDuration);
  flags.Quantity("--sweeps", "N", "Rest a problem after N doublings, earlier runs included",
                 overrides.sweeps, ParseSweeps);
  flags.Quantity("--threads", "N", "Threads that search (default: one for each CPU)",
                 overrides.threads, ParseThreads);
  flags.Quantity("--memory", "SIZE", "A cap for the whole process: 256M, 2G", overrides.memory,
                 ParseMemory);
  flags.Text("--primitives", "SET", "core, magiclisper, dreamcoder, none, or names with commas",
             overrides.primitives);
  flags.Number("--seed", "Varies the search (default: 0)", engine.seed);
  flags.Value("--without", "PARTS",
              "Switch off any of reuse,mining,weights,rules, or a rule by name",
              [&](const std::string& parts) { SwitchOff(parts, engine); });
  flags.Switch("--no-learning", "Search each problem on its own",
               [&] { SwitchOff("reuse,mining,weights", engine); });
  flags.Text("--from", "STATE", "Start from another bank's library and weights", engine.from);
  flags.Switch("--frozen", "Keep the library and weights as they are", engine.learning.frozen);
  flags.Switch("-q,--quiet", "Log only warnings", options.quiet);
  flags.Json(options.json);
  flags.Parse();
}

}  // namespace levin
