#include "tools/display/log.h"

#include <memory>

#include "spdlog/logger.h"
#include "spdlog/sinks/stdout_sinks.h"
#include "tools/display/text.h"

namespace levin {
namespace {

spdlog::logger& Logger() {
  static spdlog::logger logger = [] {
    spdlog::logger made("levin", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%Y-%m-%d %T %v");
    return made;
  }();
  return logger;
}

}  // namespace

void Log(std::string_view message) { Logger().info(Printable(message)); }

void LogWarning(std::string_view message) { Logger().warn("warning: " + Printable(message)); }

void QuietLog() { Logger().set_level(spdlog::level::warn); }

}  // namespace levin
