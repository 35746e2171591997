#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "scheduler/learning/best_programs.h"

namespace levin {

// A task and its best few programs. A trusted program gives way only to an exact one that behaves
// like it, or to a new one that is clearly shorter, even counting the solutions that it borrows.
// So the library cannot change what it computes.
class Answers {
 public:
  Answers() = default;
  Answers(BestPrograms stored, uint64_t sketch, bool unjudged)
      : programs_(std::make_shared<const BestPrograms>(std::move(stored))),
        sketch_(sketch),
        unjudged_(unjudged) {}

  // Null until it is attached, as after a restart.
  const std::shared_ptr<const Task>& task() const { return task_; }
  // Never null.
  const std::shared_ptr<const BestPrograms>& programs() const { return programs_; }
  const Candidate* best() const { return programs_->best(); }
  // The hash of the task's sketch, or 0.
  uint64_t sketch() const { return sketch_; }
  // Whether the programs have changed while there was no task to judge them by.
  bool unjudged() const { return unjudged_; }
  // Whether the library has yet to take in the best program. A new best one sets this.
  bool fresh() const { return fresh_; }
  void set_fresh(bool fresh) { fresh_ = fresh; }
  // From now on, an exact best program gives way to no other. This is not stored.
  void Freeze() { frozen_ = true; }
  bool frozen() const { return frozen_ && programs_->exact(); }

  // Supplies the task, and judges what has waited for it.
  void Attach(std::shared_ptr<const Task> task, const PriceList& prices);
  // Ranks programs that are new to the task among its own. Returns whether anything changed.
  bool Add(std::vector<Candidate> found, const PriceList& prices);
  // Takes over the best program of `version`, if there is none here and it fits as well as there.
  void Inherit(const Answers& version, const PriceList& prices);
  // Puts revise(candidate) in the place of each candidate, or drops it, and ranks them again.
  void Revise(absl::FunctionRef<std::optional<Candidate>(const Candidate&)> revise);
  void Date(uint32_t solved_sweep, uint32_t improved_sweep);

  // The verdict on `program`, which is to take the place of `earlier`. Nothing if it is ill typed.
  std::optional<Candidate> Rejudge(const Candidate& earlier, Term program, const PriceList& prices);
  // As Rejudge, but also nothing if `program` gets more examples wrong.
  std::optional<Candidate> Rewrite(const Candidate& earlier, Term program, const PriceList& prices);
  // `candidate`, judged again if its price is no longer what it was under `judged_by`.
  Candidate Reprice(Candidate candidate, const PriceList& judged_by, const PriceList& prices);

 private:
  // is_favoured(rival, best) says whether the examples clearly favour the rival.
  using Preference = absl::FunctionRef<bool(const Candidate&, const Candidate&)>;
  // The first of `programs` is the best so far, as it is now written. Order returns whether that
  // was trusted and still fits.
  bool Order(std::vector<Candidate>& programs, Preference is_favoured) const;
  bool Rank(std::vector<Candidate> programs, Preference is_favoured);

  std::shared_ptr<const Task> task_;
  std::shared_ptr<const BestPrograms> programs_ = NoPrograms();
  uint64_t sketch_ = 0;
  bool unjudged_ = false;
  bool fresh_ = false;
  bool frozen_ = false;
};

}  // namespace levin
