#include <iostream>
#include <utility>

#include "config/io/json_text.h"
#include "config/io/json_value.h"
#include "config/quantities.h"
#include "tools/levin/commands/client.h"
#include "tools/levin/commands/commands.h"

namespace levin {

ExitStatus RunCall(Flags& flags) {
  std::string method;
  std::string params = "{}";
  DaemonAddress daemon;
  flags.Argument("METHOD", "status, submit, subscribe, pause, shutdown and so on", method);
  flags.Text("PARAMS", "", "A JSON object", params);
  flags.BankAndState(daemon.location);
  flags.Text("--socket", "PATH", "Where it listens (default: ask STATE)", daemon.socket);
  flags.Quantity("--wait", "TIME", "Wait this long for it to start", daemon.patience,
                 ParseDuration);
  flags.Parse();

  const bool follows_events = method == "subscribe";
  bool skips = follows_events;
  CallDaemon(daemon, method, ParseJsonText(params), [&](const boost::json::value& heard) {
    if (!std::exchange(skips, false)) std::cout << JsonText(heard) << '\n';
    return follows_events;
  });
  return ExitStatus::kDone;
}

}  // namespace levin
