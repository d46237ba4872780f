// The host side of a benchmark program, for Brook+ and for OpenCL.
//
// A program keeps its data in Arrays. Each host makes its own copy of one when a kernel is first
// given it, so a timed run, which is never the first, moves no data.
#pragma once

#include "grammar/module.h"
#include "sdk/session.h"

#include <map>

namespace brooksim::bench {

/// Elements whose scalars have 32 bits.
struct Array {
  /// For a result. Hosts do not copy its contents.
  Array(Numeric format, Shape shape)
      : format(format), shape(shape), scalars(shape.count() * format.width) {}

  float* floats() { return scalars.data(); }
  std::uint32_t* words() { return reinterpret_cast<std::uint32_t*>(scalars.data()); }

  Numeric format;
  Shape shape;
  std::vector<float> scalars;
  bool is_input = false;
};

using Parameter = std::variant<const Array*, float, int>;
using Parameters = std::vector<Parameter>;

/// Runs the kernels of one `.br` file.
class BrookHost {
public:
  BrookHost(const std::filesystem::path& file, const Options& options);

  void run(const std::string& kernel, const Parameters& parameters);
  std::vector<float> fetch(const Array& array);
  /// Gives the reports that the options ask for, and returns the exit status.
  int finish() { return session_.finish(0); }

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
