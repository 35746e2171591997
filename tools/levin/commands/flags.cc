#include "tools/levin/commands/flags.h"

#include <algorithm>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "scheduler/engine/query.h"

namespace levin {

Flags::Flags(const std::string& command, const std::string& summary, std::span<char*> words)
    : app_(std::make_unique<CLI::App>(summary, "levin " + command)),
      reversed_words_(words.rbegin(), words.rend()) {
  app_->get_formatter()->label("Positionals", "Arguments");
  app_->get_formatter()->label("REQUIRED", "");
}

Flags::~Flags() = default;

void Flags::Value(const std::string& name, const std::string& placeholder, const std::string& help,
                  const std::function<void(const std::string&)>& set) {
  if (app_->get_option_no_throw(name) != nullptr) return;
  app_->add_option(name)->description(help)->type_name(placeholder)->take_all()->each(set);
}

void Flags::Switch(const std::string& name, const std::string& help,
                   const std::function<void()>& set) {
  app_->add_flag_callback(name, set, help);
}

void Flags::Require(const std::string& name) { app_->get_option(name)->required(); }

void Flags::State(Location& location) {
  Text("--state", "DIR", "Where what is learnt is kept (default: BANK/.levin)", location.state);
}

void Flags::BankAndState(Location& location) {
  Text("--bank", "BANK", "The bank (default: the current folder)", location.bank);
  State(location);
}

void Flags::Parse() {
  try {
    app_->parse(reversed_words_);
  } catch (const CLI::Success& success) {
    app_->exit(success);
    throw HelpShown();
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + " (see --help)");
  }
}

std::vector<std::string> Flags::ParseWithWords(const std::string& help) {
  // As the values of an option, CLI11 would split "[1, 2]".
  app_->allow_extras()->footer(help);
  Parse();
  std::vector<std::string> words = app_->remaining();
  const auto separator = std::ranges::find(words, "--");
  for (const std::string& word : std::span(words.begin(), separator)) {
    if (word.starts_with("--")) throw InputError("there is no flag " + word);
  }
  if (separator != words.end()) words.erase(separator);
  return words;
}

}  // namespace levin
