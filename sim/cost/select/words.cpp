#include "sim/cost/select/words.h"

#include <set>

namespace brooksim::cost {

Operand Words::read(Name name) const {
  const auto word = words_.find(name);
  if (word == words_.end())
    return integer(0);
  const Content& content = word->second;
  return content.value && builder_.version_of(*content.value) == content.version ? *content.value
                                                                                 : content.variable;
}

Words::Content& Words::content_of(Name name) {
  const auto [word, is_new] = words_.try_emplace(name);
  if (is_new)
    word->second.variable = builder_.add_variable();
  return word->second;
}

void Words::write(Name name, const Operand& value) {
  Content& content = content_of(name);
  content.value = value;
  content.version = builder_.version_of(value);
  if (!std::exchange(content.has_changed, true))
    changed_.push_back(&content);
}

void Words::save(std::span<Operand> kept) {
  // The copies happen at once, so a variable that is both read and written is read first.
  std::set<Word> written;
  for (const Content* content : changed_)
    if (content->value != content->variable)
      written.insert(content->variable.number);
  const auto read_first = [&](Operand& operand) {
    if (operand.is(Operand::Kind::Virtual) && written.contains(operand.number))
      operand = builder_.perform({Opcode::Mov, {operand}}, 1)[0];
  };
  for (Content* content : changed_)
    read_first(*content->value);
  for (Operand& operand : kept)
    read_first(operand);

  // What was computed in this block is then found in its variable, and need not live beside it.
  std::map<Operand, Operand> homes;
  for (Content* content : changed_) {
    if (content->value != content->variable)
      builder_.write(content->variable, *content->value);
    if (builder_.definition_of(*content->value))
      content->value = homes.try_emplace(*content->value, content->variable).first->second;
    content->version = builder_.version_of(*content->value);
    content->has_changed = false;
    saved_.push_back(content);
  }
  changed_.clear();
  for (Operand& operand : kept)
    if (const auto home = homes.find(operand); home != homes.end())
      operand = home->second;
}

void Words::forget(Name name) {
  Content& content = content_of(name);
  content.value.reset();
  builder_.invalidate(content.variable);
}

void Words::forget_since(std::size_t mark) {
  for (Content* content : std::span(saved_).subspan(mark)) {
    content->value.reset();
    builder_.invalidate(content->variable);
  }
}

} // namespace brooksim::cost
