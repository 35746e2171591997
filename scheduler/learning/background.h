#pragma once

#include <string>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/vocabulary.h"

namespace levin {

// What the user provides: the chosen primitives and the definitions.
struct Background {
  struct Definition {
    std::string name;
    FunctionPtr function;
  };

  // What a search may use without any learning, the definitions that are not hidden included.
  Vocabulary vocabulary;
  // Hidden ones too, each after those that it calls.
  std::vector<Definition> definitions;
};

// Switching a kind of learning off keeps what it has stored.
struct LearningOptions {
  bool reuse = true;
  bool mining = true;
  bool weights = true;
  // Use the library and weights, but change neither.
  bool frozen = false;

  friend bool operator==(const LearningOptions&, const LearningOptions&) = default;
};

}  // namespace levin
