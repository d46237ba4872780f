// An output counts as written if any of its places is, since only the resource that is bound to it
// says how many matter.
#include "grammar/il/lint.h"

#include "base/match.h"
#include "grammar/assigned.h"

#include <fmt/format.h>

#include <utility>

namespace brooksim::il {
namespace {

/// A cell is the N of `oN`.
using Paths = Assigned<unsigned>;

bool writes_nothing(const Destination& destination) {
  return std::ranges::count(destination.mask, Pick::Keep) == place_count;
}

class Linter {
public:
  explicit Linter(const Shader& shader) : shader_(shader) {}

  Diagnostics run() && {
    const Paths paths = routine(shader_.main);
    for (const auto& [number, location] : shader_.outputs) {
      if (paths.has(number))
        continue;
      const auto parting = paths.partings.find(number);
      const bool is_partial = parting != paths.partings.end();
      warnings_.push_back(
          {Severity::Warning, location,
           fmt::format("o{} is {}", number,
                       is_partial ? "not written on every path" : "never written"),
           "every output is stored, written or not; write it at the top, or discard the pixel"});
      if (is_partial)
        warnings_.back().notes.push_back(
            {parting->second, "one way through this writes it, and another does not"});
    }
    return std::move(warnings_);
  }

private:
  /// Where the paths through one routine have got to.
  struct Walk {
    Paths here, broken = Paths::nowhere(), returned = Paths::nowhere();
    Location last_return;
  };

  /// What it writes before it returns.
  Paths routine(const Block& body) {
    Walk walk;
    block(body, walk);
    walk.here.meet(walk.returned, walk.last_return);
    return walk.here;
  }

  void block(const Block& statements, Walk& walk) {
    for (const auto& [node, location] : statements) {
      const Location& place = location;
      match(
          node, [&](const Instruction& it) { instruction(it, place, walk.here); },
          [&](const If& it) {
            Paths other = walk.here;
            block(it.then_block, walk);
            std::swap(walk.here, other);
            block(it.else_block, walk);
            walk.here.meet(other, place);
          },
          [&](const Loop& it) {
            Paths outer = std::exchange(walk.broken, Paths::nowhere());
            block(it.body, walk);
            walk.here = std::exchange(walk.broken, std::move(outer));
          },
          [&](const Switch& it) { cases(it, place, walk); },
          [&](const Call& it) { call(it, walk.here); },
          [&](Jump jump) {
            const Paths leaving = std::exchange(walk.here, Paths::nowhere());
            if (jump == Jump::Break)
              walk.broken.meet(leaving, place);
            else if (jump == Jump::Return)
              walk.returned.meet(leaving, walk.last_return = place);
          });
    }
  }

  void instruction(const Instruction& instruction, const Location& place, Paths& here) {
    const Destination& destination = instruction.destination;
    if (destination.to.file == File::Temporary && writes_nothing(destination))
      warnings_.push_back({Severity::Warning, place, "this instruction has no effect",
                           "its mask writes none of the four places"});
    else if (destination.to.file == File::Output && !writes_nothing(destination))
      here.cells.insert(destination.to.number);
  }

  void cases(const Switch& choice, const Location& place, Walk& walk) {
    const Paths entry = std::exchange(walk.here, Paths::nowhere());
    const bool has_default =
        std::ranges::any_of(choice.cases, [](const Case& it) { return !it.value; });
    Paths outer = std::exchange(walk.broken, has_default ? Paths::nowhere() : entry);
    for (const Case& one : choice.cases) {
      walk.here.meet(entry, one.location);
      block(one.body, walk);
    }
    walk.here.meet(std::exchange(walk.broken, std::move(outer)), place);
  }

  /// A call that is too deep, or that leads back to its caller, is taken to write all that is
  /// needed.
  void call(const Call& call, Paths& here) {
    const auto [summary, is_new] = functions_.try_emplace(call.function, Paths::nowhere());
    if (is_new && depth_ < max_call_depth) {
      ++depth_;
      summary->second = routine(shader_.functions.at(call.function));
      --depth_;
    }
    here.is_reached &= summary->second.is_reached;
    here.cells.insert(summary->second.cells.begin(), summary->second.cells.end());
    here.partings.insert(summary->second.partings.begin(), summary->second.partings.end());
  }

  const Shader& shader_;
  std::map<std::uint32_t, Paths> functions_;
  std::size_t depth_ = 0;
  Diagnostics warnings_;
};

} // namespace

Diagnostics lint(const Shader& shader) { return Linter(shader).run(); }

} // namespace brooksim::il
