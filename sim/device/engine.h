// The seam between the device and an engine, which computes for it.
//
// An engine owns its buffers, and is handed a whole launch or a whole reduction. It knows nothing
// of resources, limits or observers. It is called from one thread at a time. A call may return
// before the work is done, but later calls see its effect. Failures throw Error.
#pragma once

#include "base/geometry.h"
#include "sim/ir/core.h"

#include <memory>
#include <span>

namespace brooksim {

/// Elements of one numeric type. Outside the engine they are packed, row after row.
class Buffer {
public:
  Buffer(Numeric format, Extent extent) : format(format), extent(extent) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  virtual ~Buffer() = default;

  std::size_t size_in_bytes() const { return size_of(format) * volume(extent); }

  const Numeric format;
  const Extent extent;
};

/// A kernel made ready for one engine.
class Executable {
public:
  virtual ~Executable() = default;
};

struct Launch {
  Executable* executable;
  std::span<Buffer* const> buffers; ///< One for each memory of the kernel but the Shared ones.
  std::span<const core::Bits> constants;
  Box domain; ///< One instance runs at each point. It may reach past the buffers.
  /// For a kernel with groups, this many whole groups run instead. Instance t of them is at
  /// (t % w, t / w % h, t / (w * h)), where w and h are the domain's width and height.
  std::uint32_t groups = 0;
  Location call_site; ///< For reports; nowhere if the host is not known.
};

/// Whether one buffer is bound to both an Input and an Output.
bool updates_in_place(const core::Kernel& kernel, const Launch& launch);

/// Output element p of a pass folds the block of its input that starts at p * factor.
struct ReductionPass {
  Extent factor;
  Extent output;
  Box domain; ///< The part of the output to compute.
};

/// Each pass but the last writes a temporary that no program can see, so an engine may fuse them.
struct Reduction {
  Executable* executable;          ///< Compiled from the reduction's step.
  std::span<Buffer* const> input;  ///< One for each leaf of the element type.
  std::span<Buffer* const> output; ///< Likewise.
  std::span<const core::Bits> constants;
  std::span<const ReductionPass> passes; ///< At least one.
  Location call_site;
  std::span<Buffer* const> gathers; ///< One for each Gather of the step.
};

class Engine {
public:
  virtual ~Engine() = default;

  /// The engine and what it runs on, for reports.
  virtual std::string describe() const = 0;

  /// A buffer of zeros. It must not outlive the engine, and nor must an executable.
  virtual std::unique_ptr<Buffer> allocate(Numeric format, Extent extent) = 0;
  virtual void upload(std::span<const std::byte> from, Buffer& to) = 0;
  virtual void download(const Buffer& from, std::span<std::byte> to) = 0;

  /// For a field of an array of structs, whose elements are `stride` bytes apart on the host. By
  /// default they go through a packed copy.
  virtual void upload_field(const std::byte* from, std::size_t stride, Buffer& to);
  virtual void download_field(const Buffer& from, std::byte* to, std::size_t stride);

  /// Copies between boxes that lie inside two buffers of one format. Where their extents differ,
  /// element i of `target` comes from element floor(i * source / target) of `source`.
  virtual void copy(const Buffer& from, Box source, Buffer& to, Box target) = 0;

  /// `kernel` still has its intrinsics, and outlives the result.
  virtual std::unique_ptr<Executable> compile(const core::Kernel& kernel) = 0;
  virtual void launch(const Launch& launch) = 0;
  virtual void reduce(const Reduction& reduction) = 0;
};

/// Transfers whose elements are `stride` bytes apart on the host, packed or not.
void upload_strided(Engine& engine, const std::byte* from, std::size_t stride, Buffer& to);
void download_strided(Engine& engine, const Buffer& from, std::byte* to, std::size_t stride);

/// Runs a reduction as the card did, one launch a pass. `pass` is compiled from fold_blocks(step).
void reduce_by_passes(Engine& engine, Executable& pass, const Reduction& reduction);

} // namespace brooksim
