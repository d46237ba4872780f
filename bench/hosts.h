// The host side of a benchmark program, for Brook+ and for OpenCL.
//
// A program keeps its data in Arrays. Each host makes its own copy of one when a kernel is first
// given it, so a timed run, which is never the first, moves no data.
#pragma once

#include "grammar/brook/module.h"
#include "session/session.h"
#include "sim/device/host_engine.h"

#include <map>

namespace brooksim::bench {

/// Gives the peers memory of the kind that holds a stream: aligned, and on huge pages if it is
/// large.
struct Array {
  /// For a result. Hosts do not copy its contents.
  Array(Numeric format, Shape shape)
      : format(format), shape(shape), memory(std::make_unique<HostBuffer>(format, shape.extent())),
        scalars(floats(), memory->size_in_bytes() / sizeof(float)) {}

  float* floats() const { return reinterpret_cast<float*>(memory->data()); }
  double* doubles() const { return reinterpret_cast<double*>(memory->data()); }
  std::uint32_t* words() const { return reinterpret_cast<std::uint32_t*>(memory->data()); }

  Numeric format;
  Shape shape;
  std::unique_ptr<HostBuffer> memory;
  std::span<float> scalars; ///< Its words, whatever they hold.
  bool is_input = false;
};

using Parameter = std::variant<const Array*, float, int>;
using Parameters = std::vector<Parameter>;

/// Runs the kernels of one `.br` file.
class KernelHost {
public:
  virtual ~KernelHost() = default;

  virtual void run(const std::string& kernel, const Parameters& parameters) = 0;
};

/// From their source, by our runtime.
class BrookHost : public KernelHost {
public:
  BrookHost(const std::filesystem::path& file, const Options& options);

  void run(const std::string& kernel, const Parameters& parameters) override;
  std::vector<float> fetch(const Array& array);
  /// Gives the reports that the options ask for, and returns the exit status.
  int finish() { return session_.finish(0); }
  Session& session() { return session_; }

private:
  const Stream& stream_of(const Array& array);

  Module module_;
  Session session_;
  std::map<const Array*, Stream> streams_;
  std::map<std::string, LoadedKernel*> kernels_;
};

/// Runs the kernels of one `.cl` file on the first OpenCL device that is a CPU.
class OpenClHost {
public:
  using Sizes = std::vector<std::size_t>;

  explicit OpenClHost(const std::filesystem::path& file);
  ~OpenClHost();

  /// Without a `group`, the driver chooses one.
  void run(const std::string& kernel, const Sizes& items, const Parameters& parameters,
           const Sizes& group = {});
  void finish();
  std::vector<float> fetch(const Array& array);

  static std::string describe_device();

private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

} // namespace brooksim::bench
