#pragma once

#include <charconv>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "interpreter/errors.h"

namespace CLI {  // NOLINT(readability-identifier-naming): slow to compile, so only flags.cc does.
class App;
}

namespace levin {

struct Location;

// What Flags::Parse throws once it has answered --help.
struct HelpShown {};

// The command line of one command. The command declares its flags, each with the variable that it
// sets, and then calls Parse. A name is "--long", "-s,--long", or a word in capitals for an
// argument. Every value arrives as text, so that levin's own parsers word the errors.
class Flags {
 public:
  Flags(const std::string& command, const std::string& summary, std::span<char*> words);
  ~Flags();

  // Calls `set` for each use in turn, so a script can override what it was given. The first
  // declaration of a name holds, so a command can give a shared flag its own meaning.
  void Value(const std::string& name, const std::string& placeholder, const std::string& help,
             const std::function<void(const std::string&)>& set);
  void Switch(const std::string& name, const std::string& help, const std::function<void()>& set);
  void Switch(const std::string& name, const std::string& help, bool& target) {
    Switch(name, help, [&target] { target = true; });
  }

  // For strings and paths, optional or not.
  template <typename Target>
  void Text(const std::string& name, const std::string& placeholder, const std::string& help,
            Target& target) {
    Value(name, placeholder, help, [&target, name](const std::string& text) {
      if (text.empty()) throw InputError(name + " must not be empty");
      target = text;
    });
  }
  // The same, for one that must be given.
  template <typename Target>
  void Argument(const std::string& name, const std::string& help, Target& target) {
    Text(name, "", help, target);
    Require(name);
  }
  template <typename Target>
  void Number(const std::string& name, const std::string& help, Target& target) {
    Value(name, "N", help, [&target, name](const std::string& text) {
      typename decltype(std::optional(target))::value_type number{};
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
      if (error != std::errc() || end != text.data() + text.size()) {
        throw InputError(name + " must be a whole number in range, not \"" + text + '"');
      }
      target = number;
    });
  }
  // For the parsers of config/quantities.h.
  template <typename Target, typename Parser>
  void Quantity(const std::string& name, const std::string& placeholder, const std::string& help,
                Target& target, Parser parse) {
    Value(name, placeholder, help,
          [&target, name, parse](const std::string& text) { target = parse(name, text); });
  }
  void Require(const std::string& name);

  // --json, --state, and --bank with --state.
  void Json(bool& target) { Switch("--json", "Print the result as JSON", target); }
  void State(Location& location);
  void BankAndState(Location& location);

  // Throws InputError or HelpShown.
  void Parse();
  // The same, but returns any further words, which `help` describes.
  std::vector<std::string> ParseWithWords(const std::string& help);

 private:
  std::unique_ptr<CLI::App> app_;
  std::vector<std::string> reversed_words_;
};

}  // namespace levin
