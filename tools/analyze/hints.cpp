// The thresholds here are our choice. They only decide when a hint is worth a reader's time.
#include "sim/cost/passes/allocate_registers.h"
#include "tools/analyze/analysis.h"
#include "tools/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace brooksim::analyze {
namespace {

using cost::Bottleneck;

class Hinter {
public:
  /// The time is taken to go into the dearest innermost loop, if there is one.
  Hinter(const Analysis& analysis, const BoardAnalysis& on)
      : analysis_(analysis), on_(on), figures_(&on.whole), lines_(&on.lines) {
    for (const LoopFigures& loop : on.loops)
      if (loop.is_innermost &&
          (figures_ == &on.whole ||
           loop.iteration.estimate.threads_per_second < figures_->estimate.threads_per_second)) {
        figures_ = &loop.iteration;
        lines_ = &loop.lines;
      }
  }

  std::vector<Hint> give() && {
    bottleneck();
    registers();
    translation();
    for (const auto& [opcode, location] : on_.assumed)
      add("assumed-sequence", location,
          fmt::format("AMD's instructions for {} are unknown, so its cost is assumed", opcode),
          opcode == "ddiv" ? "a division by a literal counts as one multiplication; for any other "
                             "divisor that is known beforehand, pass its reciprocal and multiply"
                           : "");
    return std::move(hints_);
  }

private:
  void add(std::string_view kind, Location location, std::string message, std::string remedy) {
    hints_.push_back({kind,
                      {Severity::Note, location.file ? location : analysis_.location,
                       std::move(message), std::move(remedy)}});
  }

  LineCost dearest(double LineCost::* measure) const {
    const auto line =
        std::ranges::max_element(*lines_, {}, [&](const auto& one) { return one.second.*measure; });
    return line == lines_->end() ? LineCost{} : line->second;
  }

  std::string_view scope() const { return figures_ == &on_.whole ? "the" : "the loop's"; }

  void bottleneck() {
    const cost::Work& work = figures_->work;
    switch (figures_->estimate.bottleneck) {
    case Bottleneck::Alu: return alu();
    case Bottleneck::Fetch: {
      const LineCost line = dearest(&LineCost::fetches);
      return add("fetch-bound", line.location,
                 fmt::format("bound by fetches: this line has {} of {} {}", line.fetches, scope(),
                             work.fetches),
                 "a fetch of four components costs no more than one of one, so pack the data in "
                 "float4, or let each thread use what it fetches for several results");
    }
    case Bottleneck::Export:
      return add("export-bound", {},
                 fmt::format("bound by its {}", counted(work.exports, "export")),
                 "an export of four components costs no more than one of one, so pack the results "
                 "in float4");
    case Bottleneck::Memory:
      return add(
          "memory-bound", dearest(&LineCost::fetches).location,
          fmt::format("bound by memory: {} moves {:.3g} bytes, and has only {}",
                      figures_ == &on_.whole ? "a thread" : "an iteration", work.bytes,
                      counted(work.bundles, "bundle")),
          "more arithmetic is free here: merge the kernel with the one before or after it, or "
          "use smaller elements");
    }
  }

  void alu() {
    const cost::Work& work = figures_->work;
    if (work.t_operations >= 0.6 * work.bundles && work.t_operations > 1) {
      const LineCost line = dearest(&LineCost::t_operations);
      return add(
          "slot-t", line.location,
          fmt::format("bound by slot t, which {} of {} {} need; this line has {} of them",
                      work.t_operations, scope(), counted(work.bundles, "bundle"),
                      line.t_operations),
          "only slot t divides, takes roots, computes exp, log, sin and cos, converts between "
          "int and float, and multiplies ints; keep indices in floats, and reuse a reciprocal");
    }
    const LineCost line = dearest(&LineCost::bundles);
    const std::string share = fmt::format("this line takes {:.3g} of {} {}", line.bundles, scope(),
                                          counted(work.bundles, "bundle"));
    if (work.double_operations >= 0.6 * work.operations && work.operations > 0)
      add("doubles", line.location, "bound by arithmetic on doubles; " + share,
          "a multiplication of doubles fills four slots, so double2 does no more of them in a "
          "bundle than double does; it saves only fetches and exports");
    else if (figures_->slot_use() < 0.6)
      add("empty-slots", line.location,
          fmt::format("only {:.1f} slots in five are used; {}",
                      figures_->slot_use() * cost::slot_count, share),
          "most operations wait for the one before; give each thread independent work, such as "
          "four elements in a float4");
    else
      add("alu-bound", line.location, "bound by arithmetic, with well filled bundles; " + share,
          "only fewer operations would make it faster");
  }

  void registers() {
    const unsigned held = figures_->estimate.wavefronts,
                   most = cost::wavefronts_in_flight(1, *on_.board);
    const double needed = std::ceil(wavefronts_to_hide_fetch(figures_->work));
    const std::string remedy = "keep fewer values alive at once, or split the kernel";
    if (on_.registers > cost::max_registers)
      add("registers", {},
          fmt::format(
              "it needs {} registers, and a thread has {}; the rest would go to memory, which "
              "this estimate leaves out",
              on_.registers, cost::max_registers),
          remedy);
    else if (held < most && held < needed)
      add("registers", dearest(&LineCost::fetches).location,
          fmt::format("too many registers to hide a fetch: {} leave room for {}, and it would take "
                      "about {}; the card may fall short of this estimate",
                      on_.registers, counted(held, "wavefront"), needed),
          remedy);
  }

  void translation() {
    if (!on_.translated || on_.translated->work.bundles <= on_.whole.work.bundles)
      return;
    const double slowdown =
        on_.whole.estimate.threads_per_second / on_.translated->estimate.threads_per_second;
    add("address-translation", {},
        fmt::format("address translation would add {} to its {}, {}",
                    counted(on_.translated->work.bundles - on_.whole.work.bundles, "bundle"),
                    on_.whole.work.bundles,
                    on_.loops.empty() ? fmt::format("and make it {:.1f} times as slow", slowdown)
                                      : "with each loop counted once"),
        "a launch pays that if a 1D stream is longer than 8192, or a stream has three dimensions "
        "or more; use 2D streams, and -r removes it");
  }

  const Analysis& analysis_;
  const BoardAnalysis& on_;
  const Figures* figures_;
  const LineCosts* lines_;
  std::vector<Hint> hints_;
};

} // namespace

std::vector<Hint> hints_for(const Analysis& analysis, const BoardAnalysis& on) {
  return Hinter(analysis, on).give();
}

} // namespace brooksim::analyze
