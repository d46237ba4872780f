#include "sim/ir/builder.h"

#include "sim/ir/primitives.h"

#include <algorithm>
#include <utility>

namespace brooksim::core {

Kind Term::kind() const { return builder->kernel().kind(value); }
Term Term::like(double number) const { return builder->literal(kind(), number); }

Value Builder::add_value(Kind kind) {
  kernel_.values.push_back(kind);
  return static_cast<Value>(kernel_.values.size() - 1);
}

Term Builder::define(Kind kind, const Let::Definition& definition) {
  const Value result = add_value(kind);
  append({Let{result, definition}, location});
  return term(result);
}

Term Builder::literal(Kind kind, double number) {
  const Bits bits = kind == Kind::Double  ? to_bits(number)
                    : kind == Kind::Float ? to_bits(static_cast<float>(number))
                                          : static_cast<std::uint32_t>(std::llround(number));
  return define(kind, Literal{bits});
}

Term Builder::apply(Op op, Value a, Value b, Value c) {
  const std::array operands{a, b, c};
  return define(result_kind(op, kernel_.kind(operands[arity(op) - 1])), Apply{op, operands});
}

Term Builder::add_constant(Kind kind) {
  kernel_.constants.push_back(kind);
  return define(kind, Constant{static_cast<std::uint32_t>(kernel_.constants.size() - 1)});
}

Memory Builder::add_memory(MemoryInfo info) {
  kernel_.memories.push_back(std::move(info));
  return static_cast<Memory>(kernel_.memories.size() - 1);
}

Variable Builder::declare(Scalar scalar, std::string name) {
  const auto variable = static_cast<Variable>(kernel_.variables.size());
  kernel_.variables.push_back({std::move(name), scalar, location});
  append({Declare{variable}, location});
  return variable;
}

std::vector<Term> Builder::load(Memory memory, std::vector<Value> coordinates) {
  const Numeric format = kernel_.memories[index(memory)].format;
  std::vector<Term> results;
  results.reserve(format.width);
  for (unsigned component = 0; component < format.width; ++component)
    results.push_back(term(add_value(kind_of(format.scalar))));
  append({Load{memory, std::move(coordinates), {results.begin(), results.end()}}, location});
  return results;
}

void Builder::store(Memory memory, std::vector<Value> coordinates,
                    std::vector<std::optional<Value>> values) {
  append({Store{memory, std::move(coordinates), std::move(values)}, location});
}

void Builder::branch(Value condition, const Body& then_body, const Body& else_body) {
  append({If{condition, block(then_body), block(else_body)}, location});
}

void Builder::artificial_unless(Value condition, const Body& body) {
  append({If{.condition = condition, .else_block = block(body), .is_artificial = true}, location});
}

void Builder::region(bool repeats, const std::function<void(Label)>& body) {
  const auto label = static_cast<Label>(kernel_.label_count++);
  append({Region{label, repeats, block([&] { body(label); })}, location});
}

void Builder::hazard(HazardInfo info, Value condition) {
  std::vector<HazardInfo>& hazards = kernel_.hazards;
  const auto number = static_cast<std::uint32_t>(
      std::ranges::find(hazards, info.name, &HazardInfo::name) - hazards.begin());
  if (number == hazards.size())
    hazards.push_back(std::move(info));
  append({Hazard{number, condition}, location});
}

Block Builder::block(const Body& body) {
  Block result;
  if (body) {
    const Location outer_location = location;
    Block* const outer = std::exchange(block_, &result);
    body();
    block_ = outer;
    location = outer_location;
  }
  return result;
}

Block Builder::take_from(std::size_t length) {
  const auto first = block_->begin() + length;
  Block taken(std::make_move_iterator(first), std::make_move_iterator(block_->end()));
  block_->erase(first, block_->end());
  return taken;
}

void Builder::append(Stmt stmt) {
  if (block_->empty() || !std::holds_alternative<Leave>(block_->back().node))
    block_->push_back(std::move(stmt));
}

} // namespace brooksim::core
