#include "sim/lower/il/emitter.h"

#include "sim/ir/primitives.h"
#include "sim/lower/il/fold.h"

namespace brooksim::il {

Kind Expr::kind() const { return emitter->builder.kernel().kind(value); }

Expr Expr::like(double number) const {
  return emitter->literal(kind(), kind() == Kind::Double ? core::to_bits(number)
                                  : kind() == Kind::Float
                                      ? core::to_bits(static_cast<float>(number))
                                      : static_cast<std::uint32_t>(std::llround(number)));
}

std::optional<core::Bits> Expr::literal() const {
  const auto* found = std::get_if<core::Literal>(emitter->definition(value));
  return found ? std::optional(found->bits) : std::nullopt;
}

bool Expr::is_position() const {
  return std::get_if<core::Position>(emitter->definition(value)) != nullptr;
}

bool Expr::is(Op op) const {
  const auto* found = std::get_if<core::Apply>(emitter->definition(value));
  return found && found->op == op;
}

Expr Expr::operand(unsigned number) const {
  return {emitter, std::get<core::Apply>(*emitter->definition(value)).operands[number]};
}

Expr Emitter::literal(Kind kind, core::Bits bits) {
  return define_once(kind, core::Literal{bits}, bits);
}

Expr Emitter::position(unsigned axis) { return define_once(Kind::Int, core::Position{axis}, axis); }
Expr Emitter::position_in_group() { return define_once(Kind::Int, core::PositionInGroup{}, 0); }

Expr Emitter::size(core::Memory memory, unsigned axis) {
  return define_once(Kind::Int, core::Size{memory, axis}, 3 * core::index(memory) + axis);
}

Expr Emitter::add_constant() {
  std::vector<Kind>& constants = builder.kernel().constants;
  constants.push_back(Kind::Int);
  return define_in_prologue(Kind::Int,
                            core::Constant{static_cast<std::uint32_t>(constants.size() - 1)});
}

std::vector<Expr> Emitter::load_input(core::Memory memory) {
  std::vector<Expr> components;
  prologue_.push_back(builder.block([&] { components = load(memory, {}); }).front());
  for (const Expr component : components)
    note(component, {.is_in_prologue = true});
  return components;
}

Expr Emitter::apply(Op op, Expr a, Expr b, Expr c) {
  if (const std::optional<Expr> simpler = fold(op, a, b, c))
    return *simpler;
  const core::Apply operation{op, {a, b, c}};
  const auto [entry, is_new] = recent_.try_emplace({op, operation.operands});
  if (is_new)
    entry->second = note(builder.apply(op, a, b, c), {operation});
  return {this, entry->second};
}

std::vector<Expr> Emitter::load(core::Memory memory, std::vector<core::Value> coordinates) {
  std::vector<Expr> components;
  for (const core::Term component : builder.load(memory, std::move(coordinates)))
    components.push_back({this, component});
  return components;
}

core::Block Emitter::block(const core::Builder::Body& body) {
  core::Block result = builder.block(body);
  forget_operations();
  return result;
}

const core::Let::Definition* Emitter::definition(core::Value value) const {
  const Facts& known = facts(value);
  return known.definition ? &*known.definition : nullptr;
}

void Emitter::finish() {
  core::Block& body = builder.kernel().body;
  body.insert(body.begin(), prologue_.begin(), prologue_.end());
}

const Emitter::Facts& Emitter::facts(core::Value value) const {
  static constexpr Facts none;
  return core::index(value) < facts_.size() ? facts_[core::index(value)] : none;
}

Expr Emitter::note(core::Value value, Facts facts) {
  facts_.resize(value_count());
  facts_[core::index(value)] = facts;
  return {this, value};
}

Expr Emitter::define_in_prologue(Kind kind, const core::Let::Definition& definition) {
  const core::Value value = builder.add_value(kind);
  prologue_.push_back({core::Let{value, definition}, builder.location});
  return note(value, {definition, true});
}

Expr Emitter::define_once(Kind kind, const core::Let::Definition& definition, core::Bits key) {
  const auto [entry, is_new] = invariants_.try_emplace({definition.index(), kind, key});
  if (is_new)
    entry->second = define_in_prologue(kind, definition);
  return {this, entry->second};
}

} // namespace brooksim::il
