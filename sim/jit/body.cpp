// Control flow. Where all lanes agree, it is ordinary branches. Where they may not, the construct
// is *divergent*: the gang runs each part that any lane needs, under a mask, and lanes that are
// done with it wait at its end. No block is entered with an empty mask, but for the small harmless
// ones that cost less than a branch.

#include "sim/jit/body.h"

#include "base/match.h"
#include "sim/ir/analysis/symmetry.h"
#include "sim/ir/walk.h"
#include "sim/jit/chunks.h"
#include "sim/jit/phase_loops.h"
#include "sim/jit/statements.h"
#include "sim/jit/traits.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace brooksim::jit {
namespace {

using namespace core;

/// In operations on vectors. An estimate: 16 cycles for a mispredicted branch, at two a cycle.
constexpr std::size_t branchless_limit = 32;

bool ends_in_leave(const Block& block) {
  return !block.empty() && std::holds_alternative<Leave>(block.back().node);
}

/// Marks the elements of a symmetric kernel to stay packed. That does not pay if their scalars are
/// small enough to be parted by shifts, or if a strided load must shuffle anyway.
void spare_shuffles(std::vector<Surface>& surfaces, const Kernel& kernel,
                    const Variations& variations) {
  const std::optional<unsigned> width = symmetric_width(kernel, variations);
  bool pays = std::ranges::none_of(surfaces, [&](const Surface& surface) {
    return surface.format.width == width && size_of(surface.format.scalar) < 4;
  });
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    const auto* load = std::get_if<Load>(&stmt.node);
    if (load && load->results.size() == width && !load->coordinates.empty())
      pays &= variations[load->coordinates[0]].stride.value_or(1) <= 1;
  });
  for (Surface& surface : surfaces)
    surface.is_unshuffled = pays && surface.format.width == width;
}

class ControlFlow {
public:
  ControlFlow(const Gang& gang, const Kernel& kernel, const Variations& variations,
              Statements& statements, const Surroundings& surroundings)
      : gang_(gang), ir_(gang.ir), variations_(variations), statements_(statements),
        mask_(statements.mask), phase_loops_(surroundings.phase_loops),
        chunker_(surroundings.chunker), exits_(kernel.label_count) {}

  void block(std::span<const Stmt> block) {
    if (phase_loops_)
      collective_block(block);
    else if (chunker_)
      chunker_->block(block, [&](std::span<const Stmt> some) { in_turn(some); });
    else
      in_turn(block);
  }

private:
  struct Exit {
    IrBlock block;
    unsigned depth;              ///< The regions around this one.
    std::optional<Slot> arrived; ///< The lanes that wait there, if the region is divergent.
  };

  static constexpr unsigned no_escape = std::numeric_limits<unsigned>::max();

  /// A block that the whole group takes as one. Phases share only what their loops save, so in a
  /// long kernel each can be a chunk at little cost.
  void collective_block(std::span<const Stmt> statements) {
    for (auto next = statements.begin(); next != statements.end();) {
      const Phase phase = phase_loops_->phase_starting_at(*next);
      if (phase.empty()) {
        statement(*next++);
        continue;
      }
      PhaseLoops* loops = std::exchange(phase_loops_, nullptr);
      const auto emit_loop = [&] { loops->emit(phase, statements_, [&] { block(phase); }); };
      chunker_ ? chunker_->chunk(emit_loop) : emit_loop();
      phase_loops_ = loops;
      next += std::ssize(phase);
    }
  }

  void in_turn(std::span<const Stmt> statements) {
    for (const Stmt& stmt : statements)
      statement(stmt);
  }

  void statement(const Stmt& stmt) {
    match(
        stmt.node,
        [&](const If& branch) {
          if (variations_[branch.condition].is_uniform())
            uniform_if(branch);
          else
            divergent_if(branch);
        },
        [&](const Region& inner) { region(inner); },
        [&](const Leave& leave) {
          ir_.jump(depart(leave).arrived ? when_empty_ : exits_[index(leave.label)].block);
          ir_.enter(ir_.new_block());
        },
        [&](const auto& simple) { statements_.emit(simple); });
  }

  void uniform_if(const If& branch) {
    ir_.when(
        statements_.lanes(branch.condition)[0], Odds::Unknown, [&] { block(branch.then_block); },
        [&] { block(branch.else_block); });
  }

  void divergent_if(const If& branch) {
    const Lanes& condition = statements_.lanes(branch.condition);
    divergent([&](const Lanes& entry, const Slot& arrived) {
      arm(branch.then_block, gang_.both(entry, condition), arrived);
      arm(branch.else_block, gang_.both(entry, gang_.complement(condition)), arrived);
    });
  }

  void arm(const Block& body, const Lanes& mask, const Slot& arrived) {
    mask_.set(mask);
    if (branchless_cost(body) * gang_.vectors <= branchless_limit) {
      gang_.count(Path::BranchlessArm);
      const bool leaves = ends_in_leave(body);
      in_turn({body.begin(), body.end() - leaves});
      if (leaves)
        depart(std::get<Leave>(body.back().node));
      else
        join(arrived);
      return;
    }
    IrBlock end = ir_.new_block();
    IrBlock outer = std::exchange(when_empty_, end);
    ir_.proceed_if(gang_.any(mask), end);
    block(body);
    join(arrived);
    ir_.continue_in(end);
    when_empty_ = outer;
  }

  void region(const Region& region) {
    Exit& exit = exits_[index(region.label)] = {ir_.new_block(), depth_};
    const auto run = [&] {
      IrBlock top = ir_.new_block();
      ir_.continue_in(top);
      ++depth_;
      statements_.loops += region.repeats;
      block(region.body);
      statements_.loops -= region.repeats;
      --depth_;
      if (!region.repeats && exit.arrived)
        join(*exit.arrived);
      ir_.jump(region.repeats ? top : exit.block);
      ir_.enter(exit.block);
    };
    if (!variations_.divergent_regions[index(region.label)])
      return run();
    divergent([&](const Lanes& /*entry*/, const Slot& arrived) {
      exit.arrived = arrived;
      IrBlock outer = std::exchange(when_empty_, exit.block);
      run();
      when_empty_ = outer;
    });
  }

  /// Emits a divergent construct, whose lanes gather in `arrived`, and goes on with them.
  template <class Body>
  void divergent(const Body& body) {
    const Lanes entry = mask_.get();
    const Slot arrived(gang_, Kind::Bool, false);
    arrived.clear();
    const unsigned earlier = std::exchange(outermost_left_, no_escape);
    body(entry, arrived);
    const bool lanes_escape = outermost_left_ < depth_;
    outermost_left_ = std::min(earlier, outermost_left_);
    mask_.set(lanes_escape ? arrived.get() : entry);
    if (lanes_escape)
      ir_.proceed_if(gang_.any(mask_.get()), when_empty_);
  }

  void join(const Slot& arrived) const { arrived.set(gang_.either(arrived.get(), mask_.get())); }

  /// Notes that the running lanes leave.
  const Exit& depart(const Leave& leave) {
    const Exit& exit = exits_[index(leave.label)];
    outermost_left_ = std::min(outermost_left_, exit.depth);
    if (exit.arrived)
      join(*exit.arrived);
    return exit;
  }

  /// What it costs to run a block whatever the mask; more than the limit if that cannot be done.
  static std::size_t branchless_cost(const Block& block) {
    static constexpr std::size_t never = branchless_limit + 1;
    std::size_t cost = 0;
    for (auto stmt = block.begin(); stmt != block.end() && cost < never; ++stmt)
      cost += match(
          stmt->node,
          [](const Let& let) -> std::size_t {
            const auto* apply = std::get_if<Apply>(&let.definition);
            return apply ? cost_of(apply->op) : 0;
          },
          [](const If& branch) {
            const bool leaves =
                ends_in_leave(branch.then_block) || ends_in_leave(branch.else_block);
            return leaves ? never
                          : branchless_cost(branch.then_block) + branchless_cost(branch.else_block);
          },
          [](const Write&) -> std::size_t { return 1; },
          [](const Declare&) -> std::size_t { return 0; },
          [](const Leave&) -> std::size_t { return 0; }, [](const auto&) { return never; });
    return cost;
  }

  const Gang& gang_;
  const Ir& ir_;
  const Variations& variations_;
  Statements& statements_;
  const Slot& mask_;
  PhaseLoops* phase_loops_; ///< Null inside a phase, whose blocks are a gang's own.
  Chunker* const chunker_;
  std::vector<Exit> exits_;      ///< By label.
  IrBlock when_empty_ = nullptr; ///< The end of the innermost divergent arm or region.
  unsigned depth_ = 0;
  unsigned outermost_left_ = no_escape; ///< The least depth of a region that has been left.
};

} // namespace

void emit_body(const Gang& gang, const Kernel& kernel, const Variations& variations,
               const Specialization& specialization, Surroundings& surroundings) {
  if (specialization.contained)
    spare_shuffles(surroundings.surfaces, kernel, variations);
  Statements statements(gang, kernel, variations, specialization, surroundings);
  ControlFlow(gang, kernel, variations, statements, surroundings).block(kernel.body);
}

} // namespace brooksim::jit
