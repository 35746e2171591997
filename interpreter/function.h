#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "interpreter/term.h"
#include "interpreter/type.h"
#include "interpreter/value.h"

namespace levin {

class CompiledTerm;
class Machine;
struct Builtin;
struct Role;

// Anything that a program can call: a built-in, a user's definition or a library entry. It is
// immutable and addressed by content. Only built-ins have names; a Scope labels the rest.
class Function {
 public:
  // All but kBuiltin and kDefined are families, with a member for each size, field or type.
  enum class Kind : uint8_t {
    kBuiltin,
    kTuple,
    kList,
    kGet,
    kDefined,
    kRecord,
    kMake,
    kCase,
    kFold,
    kItems,
    kDepths
  };

  // Makes a function of the closed term `code`: its lambda's parameters, or none if it is not a
  // lambda. The type is the most general one that fits `declared`. Throws InputError if there is
  // none, or if `code` has a hole.
  static FunctionPtr Define(Term code, std::optional<Type> declared = std::nullopt);
  static FunctionPtr Tuple(uint32_t size);
  static FunctionPtr List(uint32_t size);
  static FunctionPtr Get(uint32_t field);
  // These are for a tuple, a record or, in the case of Constructor, a union.
  static FunctionPtr Field(Type subject, uint32_t field);
  static FunctionPtr Constructor(Type subject, uint32_t variant = 0);
  // These take a value, and then for each constructor a function of its fields, or a value if it
  // has none. Case is for a union, and Fold for any named type.
  static FunctionPtr Case(Type subject);
  static FunctionPtr Fold(Type subject);
  // Lists the nodes of a record that contains itself, or the other fields in such a union. Null for
  // any other type, and for a union whose other fields are not all of one type.
  static FunctionPtr Items(Type subject);
  // The depth of each of those items. Null where Items is.
  static FunctionPtr Depths(Type subject);
  // Any member of a family, from its kind(), field() and subject().
  static FunctionPtr Member(Kind kind, uint32_t number, Type subject);
  // Use FindBuiltin instead, which shares one instance.
  static FunctionPtr FromBuiltin(const Builtin& builtin);

  Function(const Function&) = delete;
  Function& operator=(const Function&) = delete;
  ~Function();

  Kind kind() const { return kind_; }
  bool is_defined() const { return kind_ == Kind::kDefined; }
  // A hash of the code and type, or of a built-in's name. The same in every process.
  uint64_t id() const { return id_; }
  // What prices and weights are kept by: id(), except that a family's members share one.
  uint64_t symbol() const { return symbol_; }
  // `get` on a tuple has the type a -> b here; inference knows better.
  Type type() const { return type_; }
  uint32_t arity() const { return arity_; }

  // Requires !is_defined().
  const Builtin& builtin() const { return *builtin_; }
  // The built-in's name, or empty for a defined function.
  std::string_view builtin_name() const;
  // Whether some arguments may be skipped: `if`, `and` and `or`. The first never is.
  bool is_lazy() const;
  // Whether it is defined with a lambda inside, a call of itself, or a call of one that loops.
  bool loops() const { return loops_; }
  // A member's number: its field, constructor or size.
  uint32_t field() const { return field_; }
  // The record or union that a member is for, with a variable for each argument. A variable for
  // any other function.
  Type subject() const { return subject_; }
  // For kFold, kItems and kDepths, the same function defined by recursion. Otherwise null.
  const FunctionPtr& expansion() const { return expansion_; }
  // Requires is_defined().
  const Term& code() const { return *code_; }

  // Calls the function on arity() values. Only a lazy function may be given failures.
  Value Call(Machine& machine, const Value* arguments) const;

 private:
  friend std::optional<Role> RoleOf(const FunctionPtr& function);

  Function() = default;
  static std::shared_ptr<Function> FamilyMember(Kind kind, const Builtin& family, uint32_t number,
                                                Type type, Type subject = Type());

  Value CallThroughMemo(Machine& machine, Value argument) const;

  Kind kind_ = Kind::kBuiltin;
  bool loops_ = false;
  uint32_t arity_ = 0;
  uint32_t field_ = 0;
  uint64_t id_ = 0;
  uint64_t symbol_ = 0;
  Type type_;
  Type subject_;
  FunctionPtr expansion_;
  const Builtin* builtin_ = nullptr;
  std::optional<Term> code_;
  std::unique_ptr<const CompiledTerm> compiled_;
  // The value of a definition that is plain data, worked out once.
  std::optional<Datum> constant_;
  // What RoleOf found, kept here so that it goes when the function does.
  mutable std::once_flag role_known_;
  mutable std::shared_ptr<const Role> role_;
};

}  // namespace levin
