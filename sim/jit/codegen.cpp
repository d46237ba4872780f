// Without groups, gangs sweep the rows of a tile. With them, a kernel that has phases runs each as
// a loop over a group's gangs. In any other, a gang is a wavefront. If the wavefronts of a group
// must wait for each other, each is a coroutine that suspends at a barrier, and they are resumed in
// turn. LLVM works out which values a suspended one has to keep.

#include "sim/jit/codegen.h"

#include "base/geometry.h"
#include "sim/ir/walk.h"
#include "sim/jit/arithmetic.h"
#include "sim/jit/body.h"
#include "sim/jit/chunks.h"
#include "sim/jit/outliner.h"
#include "sim/jit/phase_loops.h"

#include <utility>

namespace brooksim::jit {
namespace {

using namespace core;

/// The bytes of one component of a Shared memory. Idle lanes may read a gang's worth past its end,
/// which is never cleared.
std::size_t plane_size(const MemoryInfo& memory) {
  constexpr std::size_t overrun = 5 * max_wavefront_size;
  return round_up((memory.shared_length + overrun) * size_of(memory.format.scalar), cache_line);
}

/// The planes of all Shared memories, laid end to end.
std::size_t shared_size(const Kernel& kernel) {
  std::size_t size = 0;
  for (const MemoryInfo& memory : kernel.memories)
    if (memory.access == Access::Shared)
      size += memory.format.width * plane_size(memory);
  return size;
}

bool has_barrier(const Kernel& kernel) {
  bool found = false;
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    const auto* barrier = std::get_if<Barrier>(&stmt.node);
    found |= barrier && !barrier->is_fence;
  });
  return found;
}

/// A Box, as generated code sees it.
struct IrBox {
  std::array<Ref, 3> origin, extent;
};

/// A function whose first parameter is the Tile, while it is being written.
class Function {
public:
  Function(Ir& ir, const Target& target, unsigned vectors, PathCounts* paths, const char* name,
           IrType result, std::vector<IrType> parameters)
      : ir(ir), value(ir.begin_function(name, result, std::move(parameters))),
        gang{ir, target, vectors, field(ir.i32, offsetof(Tile, zero)), paths} {
    ir.add_attribute(value, "nounwind");
    ir.add_attribute(value, "denormal-fp-math", "preserve-sign,preserve-sign");
    ir.add_attribute(value, "prefer-vector-width", "512");
    // Without a frame pointer LLVM may not align the stack, so spilt vectors straddle cache lines.
    ir.add_attribute(value, "frame-pointer", "all");
  }

  Ref parameter(unsigned position) const { return LLVMGetParam(value, position); }

  Ref field(IrType type, std::size_t offset) const {
    return ir.load(type, ir.advance(parameter(0), offset));
  }

  std::array<Ref, 3> triple(Ref address, std::size_t offset) const {
    const auto at = [&](std::size_t axis) {
      return ir.load(ir.i32, ir.advance(address, offset + 4 * axis));
    };
    return {at(0), at(1), at(2)};
  }

  IrBox box(std::size_t offset) const {
    return {triple(parameter(0), offset + offsetof(Box, origin)),
            triple(parameter(0), offset + offsetof(Box, extent))};
  }

  Ir& ir;
  const Ref value;
  const Gang gang;
};

class Generator {
public:
  Generator(Ir& ir, const Kernel& kernel, const Specialization& specialization,
            const Target& target, PathCounts* paths)
      : ir_(ir), kernel_(kernel), specialization_(specialization), target_(target), paths_(paths),
        variations_(find_variations(kernel, specialization.along_rows)),
        wavefronts_(round_up(kernel.group_size, kernel.wavefront_size) / kernel.wavefront_size) {}

  Generated generate() {
    const bool suspends = !specialization_.has_phases && wavefronts_ > 1 && has_barrier(kernel_);
    Ref coroutine = suspends ? wavefront_coroutine() : nullptr;
    const Function entry = begin("kernel", ir_.i64, {ir_.pointer});
    Outliner outliner(ir_, entry.value);
    Chunker chunker(specialization_.chunk_size, [&](const Ir::Body& body) {
      entry.gang.count(Path::Chunk);
      outliner.outline(body);
    });
    if (specialization_.chunk_size != 0) // Set only now, since a chunk could not suspend.
      chunker_ = &chunker;
    Ref frames_size = ir_.int64(0);
    if (kernel_.group_size == 0)
      rows(entry);
    else if (specialization_.has_phases)
      frames_size = phases(entry);
    else if (coroutine)
      frames_size = interleaved_wavefronts(entry, coroutine);
    else
      wavefronts_in_turn(entry);
    if (specialization_.streaming && target_.vectors != VectorSet::Neon)
      ir_.intrinsic("llvm.x86.sse.sfence", {}, {});
    LLVMBuildRet(ir_.builder(), frames_size);
    return {entry.value,
            outliner.connect([&] { return entry.field(ir_.pointer, offsetof(Tile, storage)); })};
  }

private:
  Function begin(const char* name, IrType result, std::vector<IrType> parameters) {
    return {ir_, target_, specialization_.vectors, paths_, name, result, std::move(parameters)};
  }

  /// Reads all that stays the same throughout a tile. LLVM drops what is not used.
  Surroundings surroundings(const Function& function, Ref shared) const {
    Surroundings result;
    result.chunker = chunker_;
    Ref view = function.field(ir_.pointer, offsetof(Tile, views));
    for (const MemoryInfo& memory : kernel_.memories) {
      Surface& surface = result.surfaces.emplace_back(Surface{memory.format});
      if (memory.access == Access::Shared) {
        surface.extent = {ir_.int32(memory.shared_length), ir_.int32(1), ir_.int32(1)};
        for (unsigned c = 0; c < memory.format.width; ++c)
          surface.planes.push_back(std::exchange(shared, ir_.advance(shared, plane_size(memory))));
        continue;
      }
      surface.planes = {ir_.load(ir_.pointer, ir_.advance(view, offsetof(BufferView, data)))};
      surface.extent = function.triple(view, offsetof(BufferView, extent));
      surface.row_bytes = ir_.load(ir_.i64, ir_.advance(view, offsetof(BufferView, row_bytes)));
      surface.plane_bytes = ir_.load(ir_.i64, ir_.advance(view, offsetof(BufferView, plane_bytes)));
      surface.lookahead = ir_.load(ir_.i64, ir_.advance(view, offsetof(BufferView, lookahead)));
      view = ir_.advance(view, sizeof(BufferView));
    }
    Ref constants = function.field(ir_.pointer, offsetof(Tile, constants));
    for (std::size_t slot = 0; slot < kernel_.constants.size(); ++slot)
      result.constants.push_back(ir_.load(function.gang.type(kernel_.constants[slot]),
                                          ir_.advance(constants, slot * sizeof(Bits))));
    if (specialization_.scattering == Scattering::ToSink)
      result.sink = {function.field(ir_.pointer, offsetof(Tile, sink)),
                     function.field(ir_.pointer, offsetof(Tile, send)), nullptr};
    return result;
  }

  Operand counting_from(const Gang& gang, Ref first) const {
    return {gang.counting_from(first), Progression{first, 1, ir_.truth(true)}};
  }

  Ref at_most(Ref a, Ref b) const { return ir_.intrinsic("llvm.umin", {a, b}); }
  Ref wide(Ref value) const { return ir_.cast(LLVMZExt, value, ir_.i64); }

  void rows(const Function& function) const {
    const Gang& gang = function.gang;
    Surroundings around = surroundings(function, nullptr);
    const auto [origin, extent] = function.box(offsetof(Tile, box));
    const IrBox interior = function.box(offsetof(Tile, interior));
    Ref gang_size = specialization_.whole_gangs
                        ? ir_.int32(gang.size())
                        : function.field(ir_.i32, offsetof(Tile, gang_size));
    ir_.count(extent[1], ir_.int32(1), [&](Ref row) {
      ir_.count(extent[0], gang_size, [&](Ref column) {
        around.position = {counting_from(gang, ir_.add(origin[0], column)),
                           Operand{{ir_.add(origin[1], row)}}, Operand{{origin[2]}}};
        around.position_in_group = counting_from(gang, ir_.int32(0));
        around.count = specialization_.whole_gangs
                           ? gang_size
                           : at_most(gang_size, ir_.subtract(extent[0], column));
        if (around.sink)
          around.sink->first_instance =
              ir_.add(ir_.multiply(wide(row), wide(extent[0])), wide(column));
        if (specialization_.speculative || specialization_.at_edges ||
            !specialization_.interior_loads.empty())
          fast_or_general(gang, around, interior);
        else
          emit_body(gang, kernel_, variations_, specialization_, around);
      });
    });
  }

  /// Emits the body twice: for an interior gang whose speculation holds, and for any other.
  void fast_or_general(const Gang& gang, Surroundings& around, const IrBox& interior) const {
    IrBlock general = ir_.new_block(), done = ir_.new_block();
    const auto way_to_general = [&](Path path) {
      IrBlock way = ir_.new_block(), here = LLVMGetInsertBlock(ir_.builder());
      ir_.enter(way);
      gang.count(path);
      ir_.jump(general);
      ir_.enter(here);
      return way;
    };
    if (specialization_.at_edges)
      ir_.proceed_if(lies_in(interior, around), way_to_general(Path::EdgeGang), Odds::Likely);

    Surroundings fast = around;
    fast.is_interior = !specialization_.interior_loads.empty();
    if (specialization_.speculative)
      fast.bailout = way_to_general(Path::SpeculationFailed);
    emit_body(gang, kernel_, variations_, specialization_, fast);
    ir_.jump(done);
    ir_.enter(general);
    if (const Kernel* original = specialization_.at_edges; original && original != &kernel_)
      emit_body(gang, *original, find_variations(*original, true), specialization_, around);
    else
      emit_body(gang, kernel_, variations_, specialization_, around);
    ir_.continue_in(done);
  }

  Ref lies_in(const IrBox& box, const Surroundings& around) const {
    const auto holds = [&](unsigned axis, Ref position) {
      return ir_.compare(LLVMIntULT, ir_.subtract(position, box.origin[axis]), box.extent[axis]);
    };
    const auto& [x, y, z] = around.position;
    Ref first = x.progression->first;
    Ref last = ir_.add(first, ir_.subtract(around.count, ir_.int32(1)));
    return ir_.both(ir_.both(holds(2, z.lanes[0]), holds(1, y.lanes[0])),
                    ir_.both(holds(0, first), holds(0, last)));
  }

  /// Says in `around` where the gang lies that has this number in its group.
  void locate(const Function& function, Surroundings& around, Ref group, Ref number) const {
    const Gang& gang = function.gang;
    Ref gang_size = ir_.int32(gang.size()), group_size = ir_.int32(kernel_.group_size);
    Ref in_group = ir_.multiply(number, gang_size);
    Ref first = ir_.add(ir_.multiply(group, group_size), in_group);
    around.position_in_group = counting_from(gang, in_group);
    around.count = kernel_.group_size % gang.size() == 0
                       ? gang_size
                       : at_most(gang_size, ir_.subtract(group_size, in_group));
    if (around.sink)
      around.sink->first_instance = wide(first);

    const auto divided = [&](Op op, const Lanes& a, Ref b) {
      return gang.map([&](Ref x, Ref y) { return emit_operation(gang, op, x, y, y); }, a, Lanes{b});
    };
    const std::array extent = function.box(offsetof(Tile, box)).extent;
    const Lanes instance = specialization_.along_rows ? Lanes{first} : gang.counting_from(first);
    const Lanes x = divided(Op::RemainderUnsigned, instance, extent[0]);
    const Lanes row = divided(Op::DivideUnsigned, instance, extent[0]);
    around.position = {specialization_.along_rows ? counting_from(gang, x[0]) : Operand{x},
                       Operand{divided(Op::RemainderUnsigned, row, extent[1])},
                       Operand{divided(Op::DivideUnsigned, row, extent[1])}};
  }

  void wavefront(const Function& function, Surroundings around, Ref group, Ref number) const {
    locate(function, around, group, number);
    emit_body(function.gang, kernel_, variations_, specialization_, around);
  }

  /// Zeroes the Shared memories. A call of memset for each group was measured at a sixth of a scan.
  void clear(const Gang& gang, Ref shared) const {
    Ref zeros = LLVMConstNull(gang.vector_of(ir_.i32));
    const std::size_t step = sizeof(std::uint32_t) * gang.lanes();
    for (const MemoryInfo& memory : kernel_.memories) {
      if (memory.access != Access::Shared)
        continue;
      const std::size_t used = memory.shared_length * size_of(memory.format.scalar);
      ir_.count(ir_.int32(used), ir_.int32(step), [&](Ref offset) {
        for (unsigned c = 0; c < memory.format.width; ++c)
          ir_.store(zeros, ir_.advance(ir_.advance(shared, offset), c * plane_size(memory)));
      });
      shared = ir_.advance(shared, memory.format.width * plane_size(memory));
    }
  }

  void for_each_group(const Function& entry, Ref shared,
                      const std::function<void(Ref)>& body) const {
    Ref first = entry.field(ir_.i32, offsetof(Tile, first_group));
    Ref groups = entry.field(ir_.i32, offsetof(Tile, groups));
    ir_.when(ir_.compare(LLVMIntNE, groups, ir_.int32(0)), Odds::Likely, [&] {
      ir_.count(groups, ir_.int32(1), [&](Ref offset) {
        clear(entry.gang, shared);
        body(ir_.add(first, offset));
      });
    });
  }

  /// Returns the size of the frames.
  Ref phases(const Function& entry) const {
    Ref shared = ir_.local_bytes(shared_size(kernel_));
    Surroundings around = surroundings(entry, shared);
    Ref frames = entry.field(ir_.pointer, offsetof(Tile, frames));
    std::size_t frames_size = 0;
    for_each_group(entry, shared, [&](Ref group) {
      PhaseLoops loops(entry.gang, kernel_, frames,
                       [&](Ref number) { locate(entry, around, group, number); });
      around.count = ir_.int32(entry.gang.size()); // Collective statements run in all lanes.
      around.phase_loops = &loops;
      emit_body(entry.gang, kernel_, variations_, specialization_, around);
      frames_size = loops.frames_size();
    });
    return ir_.int64(frames_size);
  }

  void for_each_wavefront(const std::function<void(Ref)>& body) const {
    ir_.count(ir_.int32(wavefronts_), ir_.int32(1), body);
  }

  void wavefronts_in_turn(const Function& entry) const {
    Ref shared = ir_.local_bytes(shared_size(kernel_));
    const Surroundings around = surroundings(entry, shared);
    for_each_group(entry, shared, [&](Ref group) {
      for_each_wavefront([&](Ref number) { wavefront(entry, around, group, number); });
    });
  }

  /// Writes `size wavefront(tile, shared, group, number, frame)`, which runs to its first barrier.
  /// Given no frame, it only returns the size of one.
  Ref wavefront_coroutine() {
    const Function function =
        begin("wavefront", ir_.i64, {ir_.pointer, ir_.pointer, ir_.i32, ir_.i32, ir_.pointer});
    ir_.add_attribute(function.value, "presplitcoroutine");
    LLVMSetLinkage(function.value, LLVMInternalLinkage);
    Ref null = LLVMConstNull(ir_.pointer);
    Ref no_token = LLVMConstNull(LLVMTokenTypeInContext(ir_.context()));
    Ref id = ir_.intrinsic("llvm.coro.id", {}, {ir_.int32(cache_line), null, null, null});
    Ref frame_size = ir_.intrinsic("llvm.coro.size", {ir_.i64}, {});
    IrBlock finish = ir_.new_block();
    IrBlock suspended = ir_.new_block();
    ir_.proceed_if(ir_.compare(LLVMIntNE, function.parameter(4), null), finish, Odds::Likely);
    Ref handle = ir_.intrinsic("llvm.coro.begin", {}, {id, function.parameter(4)});

    const auto suspend = [&](bool is_final) {
      Ref outcome = ir_.intrinsic("llvm.coro.suspend", {}, {no_token, ir_.truth(is_final)});
      IrBlock resumed = ir_.new_block();
      LLVMAddCase(LLVMBuildSwitch(ir_.builder(), outcome, suspended, 1), LLVMConstNull(ir_.i8),
                  resumed);
      ir_.enter(resumed);
    };
    Surroundings around = surroundings(function, function.parameter(1));
    around.barrier = [&] {
      function.gang.count(Path::Suspension);
      suspend(false);
    };
    wavefront(function, around, function.parameter(2), function.parameter(3));
    suspend(true);
    LLVMBuildUnreachable(ir_.builder());

    ir_.enter(suspended);
    ir_.intrinsic("llvm.coro.end", {}, {handle, ir_.truth(false), no_token});
    ir_.continue_in(finish);
    LLVMBuildRet(ir_.builder(), frame_size);
    return function.value;
  }

  /// Returns the size of all the frames.
  Ref interleaved_wavefronts(const Function& entry, Ref coroutine) const {
    Ref shared = ir_.local_bytes(shared_size(kernel_));
    const auto start = [&](Ref group, Ref number, Ref frame) {
      return ir_.call(ir_.i64, coroutine, {entry.parameter(0), shared, group, number, frame});
    };
    Ref size = start(ir_.int32(0), ir_.int32(0), LLVMConstNull(ir_.pointer));
    size = ir_.both(ir_.add(size, ir_.int64(cache_line - 1)), ir_.int64(-cache_line));
    Ref frames = entry.field(ir_.pointer, offsetof(Tile, frames));
    const auto frame_of = [&](Ref number) {
      return ir_.advance(frames, ir_.multiply(wide(number), size));
    };

    Ref any_resumed = ir_.local(ir_.i1);
    for_each_group(entry, shared, [&](Ref group) {
      for_each_wavefront([&](Ref number) { start(group, number, frame_of(number)); });
      IrBlock round = ir_.new_block();
      ir_.continue_in(round);
      ir_.store(ir_.truth(false), any_resumed);
      for_each_wavefront([&](Ref number) {
        Ref frame = frame_of(number);
        ir_.when(ir_.complement(ir_.intrinsic("llvm.coro.done", {}, {frame})), Odds::Likely, [&] {
          ir_.intrinsic("llvm.coro.resume", {}, {frame});
          ir_.store(ir_.truth(true), any_resumed);
        });
      });
      ir_.proceed_if(ir_.complement(ir_.get(any_resumed)), round);
    });
    return ir_.multiply(size, ir_.int64(wavefronts_));
  }

  Ir& ir_;
  const Kernel& kernel_;
  const Specialization& specialization_;
  const Target& target_;
  PathCounts* const paths_;
  const Variations variations_;
  const std::uint32_t wavefronts_; ///< In a group.
  Chunker* chunker_ = nullptr;
};

} // namespace

Generated generate(Ir& ir, const Kernel& kernel, const Specialization& specialization,
                   const Target& target, PathCounts* paths) {
  return Generator(ir, kernel, specialization, target, paths).generate();
}

} // namespace brooksim::jit
