#include "scheduler/learning/mining/mining.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "compress/miner.h"
#include "interpreter/behaviour.h"
#include "interpreter/inference.h"
#include "scheduler/learning/mining/translator.h"

namespace levin {
namespace {

// Some tasks' programs as terms and as trees, which are kept in step.
class TranslatedTasks {
 public:
  TranslatedTasks(std::span<const TaskPrograms> tasks, mining::Translator& translator)
      : translator_(&translator), tasks_(tasks.begin(), tasks.end()) {
    for (uint32_t task = 0; task < tasks_.size(); ++task) {
      for (const Term& program : tasks_[task].programs) {
        trees_.push_back({.tree = translator.ToTree(program), .task = task});
      }
    }
  }

  [[nodiscard]] const std::vector<compress::Program>& trees() const { return trees_; }
  [[nodiscard]] const std::vector<TaskPrograms>& tasks() const { return tasks_; }

  // The miner knows nothing of types. A parameter has one type, so a rewrite that passes one `nil`
  // for two of different types is ill typed. A program that would get such a one stays as it is.
  void Rewrite(const compress::Abstraction& abstraction) {
    const std::vector<compress::Program> rewritten =
        compress::Rewrite(translator_->forest(), abstraction, trees_);
    size_t next = 0;
    for (TaskPrograms& task : tasks_) {
      for (Term& program : task.programs) {
        const size_t i = next++;
        if (rewritten[i] == trees_[i]) continue;
        Term candidate = translator_->ToTerm(rewritten[i].tree);
        if (!KeepsType(program, candidate, task.type)) continue;
        program = std::move(candidate);
        trees_[i] = rewritten[i];
      }
    }
  }

 private:
  static bool KeepsType(const Term& before, const Term& after, Type expected) {
    const std::optional<Type> type = TryInferType(after, expected);
    return type && (expected.variable_count() == 0 || type == TryInferType(before, expected));
  }

  mining::Translator* translator_;
  std::vector<TaskPrograms> tasks_;
  std::vector<compress::Program> trees_;
};

// Exact description lengths, where the miner's costs are rounded.
class BitCounter {
 public:
  BitCounter(const PriceList& prices, double call_bits) : prices_(prices), call_bits_(call_bits) {}

  // From now on, a call of `function` has the price of a new abstraction.
  void AddMined(const FunctionPtr& function) { mined_.push_back(function); }

  [[nodiscard]] double Bits(const Term& term) const {
    double bits = 0;
    Walk(term, [&](const Term& node) {
      const bool is_mined = node.kind() == Term::Kind::kCall &&
                            std::ranges::find(mined_, node.function()) != mined_.end();
      bits += is_mined ? call_bits_ : prices_.NodeBits(node);
    });
    return bits;
  }

  [[nodiscard]] double SavedBits(std::span<const TaskPrograms> before,
                                 std::span<const TaskPrograms> after) const {
    double saved = 0;
    for (size_t i = 0; i < before.size(); ++i) {
      if (before[i].programs != after[i].programs) saved += Least(before[i]) - Least(after[i]);
    }
    return saved;
  }

 private:
  [[nodiscard]] double Least(const TaskPrograms& task) const {
    double least = std::numeric_limits<double>::infinity();
    for (const Term& program : task.programs) least = std::min(least, Bits(program));
    return least;
  }

  const PriceList& prices_;
  double call_bits_;
  std::vector<FunctionPtr> mined_;
};

bool IsReachedAtOnce(const FunctionPtr& function, const BitCounter& counter,
                     const MiningOptions& options) {
  const Term& code = function->code();
  // Another name for one call would only hide that call's price.
  if (function->arity() > 0 && code.body().kind() == Term::Kind::kCall) {
    const auto is_variable = [](const Term& term) { return term.kind() == Term::Kind::kVariable; };
    const std::optional<Role> role = RoleOf(function);
    if (std::ranges::all_of(code.body().children(), is_variable) ||
        (role && role->builtin == code.body().function())) {
      return true;
    }
  }
  return std::ranges::all_of(function->type().parameters(), &Type::is_data) &&
         counter.Bits(code) <= counter.Bits(Term::Reference(function)) + options.reached_bits;
}

}  // namespace

std::optional<MiningResult> MineAbstractions(std::span<const TaskPrograms> tasks,
                                             const PriceList& prices, const MiningOptions& options,
                                             const std::function<bool()>& keep_going) {
  mining::Translator translator(prices, options);
  TranslatedTasks current(tasks, translator);
  compress::MinerOptions miner;
  miner.max_abstractions = options.max_abstractions;
  miner.step_budget = options.steps;
  miner.search.max_arity = std::min(options.max_arity, compress::kMaxArity);
  miner.search.keep_going = keep_going;
  const compress::MinerResult mined = Mine(translator.forest(), current.trees(), miner);
  if (mined.stopped) return std::nullopt;

  // The stages are gone through again, now with types and exact prices.
  MiningResult result;
  BitCounter counter(prices, options.call_bits);
  for (const compress::Library::Stage& stage : mined.library.stages()) {
    const FunctionPtr function = translator.ToFunction(stage.abstraction);
    if (function == nullptr) continue;
    counter.AddMined(function);
    if (IsReachedAtOnce(function, counter, options)) continue;
    TranslatedTasks next = current;
    next.Rewrite(stage.abstraction);
    const double saved_bits =
        counter.SavedBits(current.tasks(), next.tasks()) - counter.Bits(function->code());
    if (saved_bits <= 0) continue;
    result.abstractions.push_back({.function = function, .saved_bits = saved_bits});
    current = std::move(next);
  }
  result.tasks = current.tasks();
  result.steps = mined.steps;
  return result;
}

std::vector<TaskPrograms> RewriteWith(std::span<const FunctionPtr> functions,
                                      std::span<const TaskPrograms> tasks,
                                      const PriceList& prices) {
  mining::Translator translator(prices, {});
  TranslatedTasks current(tasks, translator);
  for (const FunctionPtr& function : functions) {
    if (const auto abstraction = translator.ToAbstraction(function)) current.Rewrite(*abstraction);
  }
  return current.tasks();
}

}  // namespace levin
