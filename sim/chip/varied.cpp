#include "sim/chip/varied.h"

#include "sim/chip/arithmetic.h"
#include "sim/chip/other_chip.h"
#include "sim/ir/walk.h"

#include <fmt/format.h>

#include <map>

namespace brooksim {
namespace {

using namespace core;
using Choice = OtherChip::Choice;

std::string_view describe(Choice choice) {
  switch (choice) {
  case Choice::NanBits: return "the bits of a NaN";
  case Choice::OutOfRange: return "a conversion to an integer that is out of range";
  case Choice::LongShift: return "a shift by 32 or more";
  case Choice::DivisionByZero: return "an integer division by zero";
  case Choice::ZeroProductSign: return "the sign of a product with zero";
  case Choice::NarrowStore: return "a store of an integer that its type cannot hold";
  case Choice::FirstProduct: break;
  }
  return "a multiply that is merged into an add, with one rounding";
}

/// Whether the operation may make a Float NaN, as opposed to passing on one's bits.
bool makes_nans(Op op) { return op <= Op::Fma || is_intrinsic(op); }

class Varier {
public:
  Varier(VariedKernel& result, std::uint32_t seed, std::size_t limit)
      : departures_(result.departures), builder_(result.kernel), chip_(seed), limit_(limit) {}

  Block rewrite(const Block& block) {
    return builder_.block([&] {
      for (const Stmt& stmt : block)
        statement(stmt);
    });
  }

private:
  struct Product {
    Op merged; ///< What it becomes with an addend.
    Term a, b;
  };

  /// What is known of a value of the source.
  struct Known {
    Value value; ///< Its replacement.
    std::optional<Product> product;
    bool may_be_new_nan = false;
    std::optional<Value> as_subscript; ///< The sampler clamps, whatever a conversion does.
  };

  Known known(Value value) const {
    const auto found = known_.find(value);
    return found == known_.end() ? Known{value} : found->second;
  }

  bool depart(std::string_view description) {
    departures_.push_back({builder_.location, std::string(description)});
    return departures_.size() <= limit_;
  }

  bool depart(Choice choice) { return chip_.departs(choice) && depart(describe(choice)); }

  /// The replacement of a value, for a user that keeps its bits.
  Value copied(Value value) {
    const Known it = known(value);
    return it.may_be_new_nan && depart(Choice::NanBits)
               ? OtherChip::with_other_nan(builder_.term(it.value))
               : it.value;
  }

  void statement(const Stmt& source) {
    builder_.location = source.location;
    if (const auto* apply = definition_in<Apply>(source)) {
      known_.insert_or_assign(std::get<Let>(source.node).result, operation(*apply));
    } else if (const auto* branch = std::get_if<If>(&source.node)) {
      builder_.append({If{known(branch->condition).value, scope(branch->then_block),
                          scope(branch->else_block), branch->is_artificial},
                       source.location});
    } else if (const auto* region = std::get_if<Region>(&source.node)) {
      if (region->repeats)
        forget_writes(region->body);
      builder_.append(
          {Region{region->label, region->repeats, scope(region->body)}, source.location});
    } else {
      simple(source);
    }
  }

  void simple(Stmt stmt) {
    if (const auto* write = std::get_if<Write>(&stmt.node)) {
      products_.insert_or_assign(write->variable, known(write->value).product);
    } else if (const auto* read = definition_in<Read>(stmt)) {
      const Value result = std::get<Let>(stmt.node).result;
      known_.insert_or_assign(result, Known{result, products_[read->variable]});
    }
    const bool is_load = std::holds_alternative<Load>(stmt.node);
    for_each_operand(stmt, [&](Value& value) {
      value = is_load ? known(value).as_subscript.value_or(known(value).value) : copied(value);
    });
    if (auto* store = std::get_if<Store>(&stmt.node)) {
      const Scalar scalar = builder_.kernel().memories[index(store->memory)].format.scalar;
      if (size_of(scalar) < 4 && depart(Choice::NarrowStore))
        for (std::optional<Value>& value : store->values)
          if (value)
            value = OtherChip::saturated(builder_.term(*value), scalar);
    }
    builder_.append(std::move(stmt));
  }

  Block scope(const Block& block) {
    Block result = rewrite(block);
    forget_writes(block);
    return result;
  }

  void forget_writes(const Block& block) {
    for_each_statement(block, [&](const Stmt& stmt) {
      if (const auto* write = std::get_if<Write>(&stmt.node))
        products_.erase(write->variable);
    });
  }

  Known operation(const Apply& source) {
    const Op op = source.op;
    std::array<Value, 3> operands{};
    for (unsigned i = 0; i < arity(op); ++i)
      operands[i] = op == Op::Select || op == Op::ToBits ? copied(source.operands[i])
                                                         : known(source.operands[i]).value;
    const Term a = builder_.term(operands[0]), b = builder_.term(operands[arity(op) > 1 ? 1 : 0]);

    Known result{};
    if (const std::optional<Term> sum = merged(source, a, b)) {
      result.value = *sum;
    } else if (op == Op::Divide) {
      const Term reciprocal = approximate(Op::Reciprocal, b, op);
      result = {a * reciprocal, Product{Op::MultiplyAdd, a, reciprocal}};
    } else if (const auto formula =
                   compose(op, a, b, [&](Op step, Term x) { return approximate(step, x, op); })) {
      result.value = *formula;
    } else if (OtherChip::approximates(op)) {
      result.value = approximate(op, a, op);
    } else if (const auto choice = OtherChip::choice_in(op); choice && depart(*choice)) {
      result.value = OtherChip::otherwise(op, a, b);
      if (choice == Choice::OutOfRange)
        result.as_subscript = apply(op, a);
    } else {
      result.value = builder_.apply(op, a, b, operands[2]);
    }
    if (builder_.kernel().kind(result.value) != Kind::Float)
      return result;
    if (op == Op::Multiply || op == Op::MultiplyLegacy)
      result.product = {op == Op::Multiply ? Op::MultiplyAdd : Op::MultiplyAddLegacy, a, b};
    result.may_be_new_nan = makes_nans(op);
    return result;
  }

  /// `whole` is the operation that the source has.
  Term approximate(Op op, Term x, Op whole) {
    const std::string within = op == whole           ? ""
                               : whole == Op::Divide ? " in a division"
                                                     : fmt::format(" in {}", name(whole));
    return depart(fmt::format("the last bits of {}{}",
                              op == Op::Reciprocal ? "the reciprocal" : name(op), within))
               ? chip_.approximate(op, x)
               : apply(op, x);
  }

  std::optional<Term> merged(const Apply& sum, Term a, Term b) {
    if (sum.op != Op::Add && sum.op != Op::Subtract)
      return std::nullopt;
    const std::optional<Product> first = known(sum.operands[0]).product,
                                 second = known(sum.operands[1]).product;
    if ((!first && !second) || !depart(describe(Choice::FirstProduct)))
      return std::nullopt;
    const auto signed_as_b = [&](Term x) { return sum.op == Op::Add ? x : -x; };
    if (first && (!second || chip_.departs(Choice::FirstProduct)))
      return builder_.apply(first->merged, first->a, first->b, signed_as_b(b));
    return builder_.apply(second->merged, signed_as_b(second->a), second->b, a);
  }

  std::vector<Departure>& departures_;
  Builder builder_;
  const OtherChip chip_;
  const std::size_t limit_;
  std::map<Value, Known> known_;
  std::map<Variable, std::optional<Product>> products_; ///< What a variable is known to hold.
};

} // namespace

VariedKernel vary_arithmetic(const Kernel& kernel, std::uint32_t seed, std::size_t limit) {
  VariedKernel result{kernel};
  result.kernel.body = Varier(result, seed, limit).rewrite(kernel.body);
  return result;
}

} // namespace brooksim
