// A stream, as host code sees it. The operations and their errors are those of `brook::Stream`.
#pragma once

#include "sim/runtime/stream_info.h"

#include <memory>

namespace brooksim {

/// The values of Brook+'s `BRerror`.
enum class ErrorCode : std::uint8_t {
  None,
  Declaration,
  Read,
  Write,
  Kernel,
  Domain,
  Assign,
  InvalidParameter,
  NotSupported,
  Warning,
};

/// "BR_ERROR_KERNEL"
std::string_view name(ErrorCode code);

struct StreamState;

/// A counted reference: copies share one stream, and compare equal. A failure sets the stream's
/// error code and throws nothing; only the engine's own failures throw Error.
///
/// A `site` is where the host code makes the call, for reports. Streams are made by
/// Runtime::create, and must not outlive their runtime.
class Stream {
public:
  /// The invalid stream, which ignores every operation and always reports InvalidParameter.
  Stream() = default;
  explicit Stream(std::shared_ptr<StreamState> state) : state_(std::move(state)) {}

  bool valid() const { return state_ != nullptr; }
  bool operator==(const Stream&) const = default;

  /// Only for a valid stream.
  const StreamInfo& info() const;

  /// The bytes of host memory that read() and write() touch. 0 if the stream is invalid or past
  /// the card's limits.
  std::size_t size_in_bytes() const;

  /// Host to stream. A null pointer sets the error code, and is reported.
  void read(const void* from, Location site = {}) const;
  /// Stream to host.
  void write(void* to, Location site = {}) const;
  /// Copies the contents of a stream of the same shape, which may be on another card.
  void assign(const Stream& source, Location site = {}) const;

  /// The part from `start` up to but excluding `end`, x first. Both hold one number for each axis;
  /// an empty span stands for a null pointer. On failure the result is invalid.
  Stream domain(std::span<const std::uint32_t> start, std::span<const std::uint32_t> end,
                Location site = {}) const;
  /// The same stream, but a kernel that has it as its first output runs `instances` times.
  Stream exec_domain(int instances, Location site = {}) const;

  /// Allocates the stream, if nothing has yet.
  void finish() const;
  /// Returns the first error since the last call.
  ErrorCode take_error() const;
  /// Returns the messages since the last call. The text lasts until the next.
  const char* take_error_log() const;
  /// Records an error that the host's own part of the API has found.
  void set_error(ErrorCode code, std::string_view message) const;

  /// For the runtime's own use.
  StreamState* state() const { return state_.get(); }

private:
  std::shared_ptr<StreamState> state_;
};

} // namespace brooksim
