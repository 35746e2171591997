// The commands that record what a person has decided: pin, unpin, rename and forget.

#include <future>
#include <string>
#include <vector>

#include "bank/store/store.h"
#include "interpreter/errors.h"
#include "scheduler/engine/engine.h"
#include "tools/levin/commands/client.h"
#include "tools/levin/commands/commands.h"

namespace levin {
namespace {

void DecideThroughDaemon(const Location& location, const std::string& method,
                         const std::vector<Decision>& decisions) {
  if (StateLock::Advertised(location.state_directory()).empty()) {
    throw StateError(
        "the state is locked by a levin that takes no requests; stop it, or try later");
  }
  for (const Decision& decision : decisions) {
    boost::json::array params;
    params.emplace_back(decision.word);
    if (decision.kind == Decision::Kind::kRename) params.emplace_back(decision.new_name);
    CallDaemon({.location = location, .socket = {}}, method, params,
               [](const boost::json::value&) { return false; });
  }
}

void DecideAlone(const Location& location, const std::vector<Decision>& decisions) {
  EngineOptions options;
  options.mode = EngineOptions::Mode::kAmend;
  options.location = location;
  if (const auto store = OpenStore(location)) {
    options.overrides = OverridesOf(store->LastRun());
  } else {
    throw InputError("nothing has been learnt in " + location.state_directory().string());
  }
  Engine engine(options);
  std::vector<std::future<void>> outcomes;
  outcomes.reserve(decisions.size());
  for (const Decision& decision : decisions) outcomes.push_back(engine.Decide(decision));
  engine.Run();
  for (std::future<void>& outcome : outcomes) outcome.get();
}

ExitStatus CarryOut(const Location& location, const std::string& method,
                    const std::vector<Decision>& decisions) {
  if (StateLock::IsHeld(location.state_directory())) {
    DecideThroughDaemon(location, method, decisions);
  } else {
    DecideAlone(location, decisions);
  }
  return ExitStatus::kDone;
}

ExitStatus DecideOnWords(Flags& flags, const std::string& method, Decision::Kind kind) {
  Location location;
  std::string first;
  flags.Argument("ID-OR-NAME", "A problem's id, or a function's name", first);
  flags.BankAndState(location);
  const std::vector<std::string> others = flags.ParseWithWords("More of them may follow.");
  std::vector<Decision> decisions = {{kind, first, {}}};
  for (const std::string& word : others) decisions.push_back({kind, word, {}});
  return CarryOut(location, method, decisions);
}

}  // namespace

ExitStatus RunPin(Flags& flags) { return DecideOnWords(flags, "pin", Decision::Kind::kPin); }
ExitStatus RunUnpin(Flags& flags) { return DecideOnWords(flags, "unpin", Decision::Kind::kUnpin); }
ExitStatus RunForget(Flags& flags) {
  return DecideOnWords(flags, "forget", Decision::Kind::kForget);
}

ExitStatus RunRename(Flags& flags) {
  Location location;
  Decision decision = {Decision::Kind::kRename, {}, {}};
  flags.Argument("OLD", "A learnt function's name", decision.word);
  flags.Argument("NEW", "What to call it", decision.new_name);
  flags.BankAndState(location);
  flags.Parse();
  return CarryOut(location, "rename", {decision});
}

}  // namespace levin
