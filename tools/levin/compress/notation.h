#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "compress/abstraction.h"
#include "compress/forest.h"

namespace levin {

// Reads and writes programs as Stitch and DreamCoder do: curried applications, `(lam body)` or
// `(lambda body)`, de Bruijn variables `$0`, parameters `#0`, and DreamCoder's inventions `#(...)`,
// each of which is one primitive. A lambda or variable may have a tag, as in `lam_1` and `$0_1`. It
// owns the trees, at Stitch's costs, and the symbols' names.
class Notation {
 public:
  enum class Dialect : std::uint8_t { kStitch, kDreamCoder };

  // `free_bodies` is that of the CostModel.
  Notation(compress::Calls calls, bool free_bodies);

  [[nodiscard]] bool has_tags() const { return has_tags_; }
  compress::Forest& forest() { return forest_; }
  [[nodiscard]] const compress::Forest& forest() const { return forest_; }

  // Throws InputError with the cause and its column.
  compress::NodeId ReadProgram(std::string_view text);

  // Reads an abstraction and makes `name` call it. Parameter i is applied to passed[i] bound
  // variables. Throws InputError if the body is malformed or the name is in use.
  compress::Abstraction ReadAbstraction(const std::string& name, std::string_view body,
                                        std::span<const int> passed);

  // Stitch gives inventions names of its own, which its results use without defining them. This
  // learns them from a body and the same body as an invention. A name that is in use is kept.
  void LearnInventionNames(std::string_view body, std::string_view as_invention);

  // What a body costs if its parameters count as much as variables. The search takes them as free.
  [[nodiscard]] compress::Cost FullCost(compress::NodeId body) const;

  // Gives a mined abstraction the next name of the form fn_N that nothing else has.
  void Name(const compress::Abstraction& abstraction);

  // DreamCoder's dialect spells out each abstraction as an invention, wherever it is called.
  [[nodiscard]] std::string Write(compress::NodeId tree, Dialect dialect = Dialect::kStitch) const;

 private:
  class Reader;
  class Writer;

  struct Symbol {
    std::string name;
    std::optional<compress::Abstraction> abstraction;
  };

  compress::NodeId Primitive(std::string_view name);
  void Bind(compress::NodeId id, Symbol symbol);

  compress::Forest forest_;
  absl::flat_hash_map<std::string, compress::NodeId> ids_;
  std::vector<Symbol> symbols_;  // By number.
  int next_name_ = 0;
  bool has_tags_ = false;
};

}  // namespace levin
