#include "sim/jit/paths.h"

namespace brooksim::jit {

std::string_view name(Path path) {
  switch (path) {
  case Path::JoinedRows: return "rows joined into one";
  case Path::Flattened: return "components flattened";
  case Path::ShapeAssumed: return "divisors and loop bounds made literals";
  case Path::Unrolled: return "loops unrolled";
  case Path::Jammed: return "rows unrolled and jammed";
  case Path::TestsSettled: return "tests of the position settled";
  case Path::WholeGangs: return "no gang has idle lanes";
  case Path::Streaming: return "stores past the caches";
  case Path::PastTheStreams: return "domain past a stream";
  case Path::GroupsAcrossRows: return "wavefronts across rows";
  case Path::ChecksAssumed: return "range checks proved";
  case Path::ScatterUnordered: return "scatter proved free of collisions";
  case Path::ScatterTransposed: return "scatter of a transpose";
  case Path::ScatterByGangs: return "scatter a gang at a time";
  case Path::ScatterByInstances: return "scatter an instance at a time";
  case Path::ScatterLogged: return "scatter through logs";
  case Path::ScatterInTurn: return "scatter a group at a time";
  case Path::FusedPasses: return "reduction passes fused";
  case Path::LogOverflowed: return "scatter log overflowed";
  case Path::StreamedRuns: return "runs of a transpose stored past the caches";
  case Path::UniformLoad: return "uniform load";
  case Path::StridedLoad: return "strided load";
  case Path::UnshuffledLoad: return "load of elements that stay packed";
  case Path::WindowLoad: return "load by permuting a window";
  case Path::MaskedIndex: return "load of runs at a masked index";
  case Path::ConsecutiveLoad: return "load of cells that turn out consecutive";
  case Path::PairedLoad: return "load shared with its neighbour";
  case Path::HardwareGather: return "gather instruction";
  case Path::UnrolledGather: return "gather by a load for each lane, unrolled";
  case Path::LoadByLanes: return "load a lane at a time";
  case Path::InteriorLoad: return "load proved to need no clamp";
  case Path::EdgeGang: return "gang outside the interior";
  case Path::SpeculativeLoad: return "speculative load";
  case Path::SpeculationFailed: return "speculation failed";
  case Path::Prefetch: return "prefetch";
  case Path::VectorStore: return "scatter as a vector store";
  case Path::StoreByLanes: return "store a lane at a time";
  case Path::PartialGang: return "output of a partial gang";
  case Path::BranchlessArm: return "arm run without a branch";
  case Path::PhaseLoop: return "phase run as a loop over a group";
  case Path::Suspension: return "wavefront suspended at a barrier";
  case Path::Rotation: return "rotation";
  case Path::Extremum: return "min or max by one instruction";
  case Path::RefinedQuotient: return "quotient from an estimate";
  case Path::RefinementFailed: return "estimate given up for the divider";
  case Path::Chunk: return "call of a chunk of a long kernel";
  case Path::VariableInMemory: return "variable kept in memory";
  case Path::LiteralInMemory: return "literal of a long kernel";
  }
  return {};
}

} // namespace brooksim::jit
