// Until finish(), the tree's Reads and Writes name definitions where they should name variables.
#include "sim/lower/il/registers.h"

#include "grammar/il/tree.h"
#include "sim/ir/walk.h"

#include <algorithm>
#include <utility>

namespace brooksim::il {

Word Registers::add(std::string name) {
  const auto first = static_cast<Word>(contents_.size());
  names_.push_back(std::move(name));
  for (unsigned place = 0; place < place_count; ++place)
    contents_.push_back({define(first + place)});
  effort_ += place_count;
  return first;
}

Expr Registers::read(Word word) {
  if (const auto [definition, value] = contents_[word]; !value) {
    unite_reaching(definition);
    set(word,
        {definition, emitter_.builder.define(Kind::Int, core::Read{core::Variable{definition}})});
  }
  return {&emitter_, *contents_[word].value};
}

void Registers::write(Word word, Expr value) {
  const Definition definition = define(word);
  emitter_.builder.write(core::Variable{definition}, value);
  set(word, {definition, value.value});
}

Registers::Join Registers::open_join() const {
  Join join;
  join.seen_changes_ = changes_.size();
  join.outer_values_ = emitter_.value_count();
  return join;
}

void Registers::arrive(Join& join) {
  catch_up(join);
  for (const Word word : std::exchange(join.changed_, {})) {
    Join::Arrivals& arrivals = join.words_.at(word);
    const auto [definition, value] = contents_[word];
    arrivals.value = arrivals.definitions.empty() || arrivals.value == value ? value : std::nullopt;
    if (arrivals.definitions.empty() || arrivals.definitions.back() != definition)
      arrivals.definitions.push_back(definition);
  }
  join.is_reached_ = true;
}

void Registers::rewind(Join& join) {
  catch_up(join);
  for (const auto& [word, arrivals] : join.words_)
    set(word, arrivals.at_start);
}

bool Registers::close(Join& join) {
  if (!join.is_reached_)
    return false;
  catch_up(join);
  for (auto& [word, arrivals] : join.words_) {
    auto& [at_start, definitions, value] = arrivals;
    if (value && core::index(*value) >= join.outer_values_ && !emitter_.is_in_prologue(*value))
      value.reset();
    set(word,
        {definitions.size() == 1 ? definitions[0] : define(word, std::move(definitions)), value});
  }
  return true;
}

Registers::LoopHead Registers::enter_loop(const std::vector<Word>& written) {
  LoopHead head;
  for (const Word word : written) {
    head.emplace_back(word, define(word, {contents_[word].definition}));
    set(word, {head.back().second});
  }
  return head;
}

void Registers::repeat_loop(const LoopHead& head) {
  for (const auto& [word, join] : head) {
    nodes_[join].joined.push_back(contents_[word].definition);
    if (nodes_[join].is_read)
      unite_reaching(join);
  }
}

std::vector<Word> Registers::finish() {
  core::Kernel& kernel = emitter_.builder.kernel();
  std::vector<Word> words;
  std::vector<std::optional<core::Variable>> variables(nodes_.size());
  const auto rename = [&](core::Variable& variable, Location location) {
    const Definition web = web_of(core::index(variable));
    if (!variables[web]) {
      variables[web] = static_cast<core::Variable>(words.size());
      const Word word = words.emplace_back(nodes_[web].word);
      const std::string& name = names_[word / place_count];
      kernel.variables.push_back(
          {name.empty() ? name : name + '.' + "xyzw"[word % place_count], Scalar::Int, location});
    }
    variable = *variables[web];
  };
  core::for_each_statement(kernel.body, [&](core::Stmt& stmt) {
    if (auto* write = std::get_if<core::Write>(&stmt.node))
      rename(write->variable, stmt.location);
    else if (auto* let = std::get_if<core::Let>(&stmt.node))
      if (auto* read = std::get_if<core::Read>(&let->definition))
        rename(read->variable, stmt.location);
  });
  return words;
}

Registers::Definition Registers::define(Word word, std::vector<Definition> joined) {
  const auto definition = static_cast<Definition>(nodes_.size());
  nodes_.push_back({word, definition, false, std::move(joined)});
  return definition;
}

Registers::Definition Registers::web_of(Definition definition) {
  while (nodes_[definition].parent != definition) {
    Definition& parent = nodes_[definition].parent;
    parent = nodes_[parent].parent;
    definition = parent;
  }
  return definition;
}

void Registers::unite_reaching(Definition definition) {
  const Definition web = web_of(definition);
  for (std::vector pending{definition}; !pending.empty();) {
    const Definition next = pending.back();
    pending.pop_back();
    nodes_[web_of(next)].parent = web;
    nodes_[next].is_read = true;
    for (const Definition joined : std::exchange(nodes_[next].joined, {}))
      pending.push_back(joined);
  }
}

void Registers::set(Word word, Content content) {
  changes_.emplace_back(word, std::exchange(contents_[word], content));
  ++effort_;
}

/// The paths that arrived before a word first changed brought what it held at the start.
void Registers::catch_up(Join& join) {
  effort_ += (changes_.size() - join.seen_changes_) / 8; // A look is cheaper than a change.
  for (; join.seen_changes_ < changes_.size(); ++join.seen_changes_) {
    const auto& [word, replaced] = changes_[join.seen_changes_];
    const auto [entry, is_new] = join.words_.try_emplace(word, Join::Arrivals{replaced});
    if (is_new && join.is_reached_)
      entry->second = {replaced, {replaced.definition}, replaced.value};
    join.changed_.push_back(word);
  }
}

} // namespace brooksim::il
