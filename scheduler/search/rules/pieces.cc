#include "scheduler/search/rules/pieces.h"

#include <algorithm>
#include <ranges>

namespace levin::search {

Pieces::Pieces(Split& split)
    : split_(split),
      cons_(split.Role("cons")),
      append_(split.Role("append")),
      element_(split.universe().ElementOf(split.goal().type)) {
  if (cons_ != nullptr || split.Role("list") != nullptr) Collect(element_, true);
  Collect(split.goal().type, false);
}

void Pieces::Collect(TypeId type, bool items) {
  const StepMeter::Allowance allowance(split_.meter(), items ? 0.1 : 0.3);
  // Each path tries every piece, so there must be steps left for some dozens of paths.
  const size_t most =
      stored_.size() + std::clamp<size_t>(split_.meter().remaining() / 200, 20, 4000);
  const int joint = items && cons_ != nullptr ? cons_->cost : joint_cost();
  split_.solver().Scan(type, split_.bound(), 2, [&](const Entry& entry) {
    const Piece piece{
        .entry = &entry, .literal = Value::Empty(), .is_item = items, .cost = entry.cost + joint};
    size_t filled = 0;
    const bool occurs = split_.EveryRow([&](size_t row) {
      if (entry.values[row].failed()) return false;
      const Value part = piece.At(row);
      const Value output = split_.output(row);
      if (part.empty() || part.size() > output.size()) return part.empty();
      ++filled;
      return PlaceOf(part, output, split_.meter()) < output.size();
    });
    // A piece that is empty on most rows is there to patch up the others.
    if (occurs && 3 * filled >= split_.row_count()) stored_.push_back(piece);
    return stored_.size() < most;
  });
}

std::vector<const Piece*> Pieces::LiteralsAt(absl::FunctionRef<Value(size_t row)> rest,
                                             bool at_end) {
  constexpr size_t kLongestLiteral = 64;
  std::vector<const Piece*> found;
  if (!split_.grammar().open_literals() || split_.row_count() < 2) return found;
  const auto end_of = [&](size_t row, size_t size) {
    return rest(row).Slice(at_end ? rest(row).size() - size : 0, size);
  };
  const size_t first = std::countr_zero(split_.goal().rows);
  const Type type = split_.universe().type(split_.goal().type);
  for (size_t size = 1; size <= kLongestLiteral && size <= rest(first).size(); ++size) {
    const Value common = end_of(first, size);
    if (!split_.EveryRow([&](size_t row) {
          return size <= rest(row).size() && Equal(end_of(row, size), common);
        }))
      break;
    split_.meter().Charge(split_.row_count() + size);
    const bool is_item = size == 1 && type != Type::Str();
    const Value literal = is_item ? common[0] : common;
    const int cost = ToCost(LiteralBits(literal, is_item ? type.element() : type)) + joint_cost();
    found.push_back(&literals_.emplace_back(
        Piece{.entry = nullptr, .literal = literal, .is_item = is_item, .cost = cost}));
  }
  return found;
}

Part Pieces::PartOf(const Piece& piece) const {
  if (piece.entry != nullptr) return {split_.solver().ToSolution(*piece.entry), piece.is_item};
  const Type type = split_.universe().type(piece.is_item ? element_ : split_.goal().type);
  return {{Term::Quote(piece.literal, type), piece.cost - joint_cost()}, piece.is_item};
}

std::optional<Solution> Pieces::Singleton(const Solution& item) const {
  if (const Production* list = split_.Role("list")) return Compose(*list, split_.grammar(), {item});
  const Production* nil = split_.Role("nil");
  if (cons_ == nullptr || nil == nullptr) return std::nullopt;
  return Compose(*cons_, split_.grammar(), {item, Compose(*nil, split_.grammar(), {})});
}

std::optional<Solution> Pieces::Assemble(const std::vector<Part>& parts) const {
  std::optional<Solution> whole;
  for (const Part& part : std::views::reverse(parts)) {
    if (whole && part.is_item && cons_ != nullptr) {
      whole = Compose(*cons_, split_.grammar(), {part.solution, *whole});
      continue;
    }
    const std::optional<Solution> list = part.is_item ? Singleton(part.solution) : part.solution;
    if (!list || (whole && append_ == nullptr)) return std::nullopt;
    whole = whole ? Compose(*append_, split_.grammar(), {*list, *whole}) : list;
  }
  return whole;
}

}  // namespace levin::search
