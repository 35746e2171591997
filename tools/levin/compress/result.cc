#include "tools/levin/compress/result.h"

#include <boost/json/value.hpp>
#include <utility>

#include "compress/corpus.h"
#include "config/io/json_text.h"

namespace levin {
namespace {

namespace json = boost::json;
using compress::Cost;
using Dialect = Notation::Dialect;

double CostRatio(Cost before, Cost after) {
  return after == 0 ? 1 : static_cast<double>(before) / static_cast<double>(after);
}

json::array ProgramTexts(std::span<const compress::Program> programs, const Notation& notation,
                         Dialect dialect = Dialect::kStitch) {
  json::array texts;
  for (const compress::Program& program : programs) {
    texts.emplace_back(notation.Write(program.tree, dialect));
  }
  return texts;
}

// Each distinct call in the programs just after a stage, with what it stands for.
json::array DescribeUses(const compress::Abstraction& abstraction, const compress::Corpus& corpus,
                         Notation& notation) {
  compress::Inliner inliner(notation.forest(), abstraction);
  json::array uses;
  for (compress::NodeId id = abstraction.name; id < corpus.id_limit(); ++id) {
    if (corpus.occurrences(id) == 0 || !IsCall(notation.forest(), id, abstraction)) continue;
    uses.push_back(json::object{{notation.Write(id), notation.Write(inliner(id).value_or(id))}});
  }
  return uses;
}

json::object DescribeStage(const compress::Library::Stage& stage,
                           std::span<const compress::Program> before, Notation& notation) {
  const compress::Abstraction& abstraction = stage.abstraction;
  const compress::Corpus corpus(notation.forest(), stage.programs);
  const std::vector<int> passed = PassedCounts(notation.forest(), abstraction);
  json::object entry;
  entry["name"] = notation.Write(abstraction.name);
  entry["arity"] = abstraction.arity;
  entry["body"] = notation.Write(abstraction.body);
  entry["parameter_arities"] = json::array(passed.begin(), passed.end());
  entry["dreamcoder"] = notation.Write(abstraction.name, Dialect::kDreamCoder);
  entry["utility"] = stage.gain;
  entry["num_uses"] = CountMatches(notation.forest(), abstraction, before);
  entry["uses"] = DescribeUses(abstraction, corpus, notation);
  // Of features that only Stitch has. Its Python bindings read them.
  entry["tdfa_annotation"] = nullptr;
  entry["variable_types"] = json::array(passed.size(), "M");
  return entry;
}

}  // namespace

std::string WriteCompression(const compress::Library& library, Notation& notation,
                             bool for_dreamcoder) {
  const Cost original_cost = TotalCost(notation.forest(), library.originals());
  Cost cost = original_cost;
  Cost library_cost = 0;
  std::span<const compress::Program> programs = library.originals();
  json::array abstractions;
  for (const compress::Library::Stage& stage : library.stages()) {
    const Cost before = std::exchange(cost, TotalCost(notation.forest(), stage.programs));
    library_cost += notation.FullCost(stage.abstraction.body);
    json::object entry = DescribeStage(stage, std::exchange(programs, stage.programs), notation);
    entry["final_cost"] = cost;
    entry["compression_ratio"] = CostRatio(before, cost);
    entry["cumulative_compression_ratio"] = CostRatio(original_cost, cost);
    abstractions.push_back(std::move(entry));
  }
  json::object result;
  result["original_cost"] = original_cost;
  result["final_cost"] = cost;
  result["library_cost"] = library_cost;
  result["compression_ratio"] = CostRatio(original_cost, cost);
  result["compression_ratio_with_library"] = CostRatio(original_cost, cost + library_cost);
  result["num_abstractions"] = abstractions.size();
  result["abstractions"] = std::move(abstractions);
  result["original"] = ProgramTexts(library.originals(), notation);
  result["rewritten"] = ProgramTexts(library.programs(), notation);
  result["rewritten_dreamcoder"] = nullptr;
  if (for_dreamcoder) {
    result["rewritten_dreamcoder"] =
        ProgramTexts(library.programs(), notation, Dialect::kDreamCoder);
  }
  return JsonText(result);
}

}  // namespace levin
