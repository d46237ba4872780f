// libaticalrt's state: what each handle stands for, between calInit and calShutdown.
#pragma once

#include "sdk/cal/library/entry_point.h"
#include "sdk/cal/loaded_shader.h"
#include "sdk/process/process_session.h"

namespace brooksim::cal {

/// The objects of one kind, by their handles.
template <class T>
class Handles {
public:
  explicit Handles(const char* noun) : noun_(noun) {}

  T& operator[](CALuint handle) {
    const auto found = all.find(handle);
    if (found == all.end())
      fail(CAL_RESULT_BAD_HANDLE, "{} is not the handle of a live {}", handle, noun_);
    return found->second;
  }

  void erase(CALuint handle) {
    (*this)[handle];
    all.erase(handle);
  }

  std::map<CALuint, T> all;

private:
  const char* noun_;
};

struct OwnedResource {
  OwnedResource(CALdevice owner, Device& device, Allocation::Description description)
      : owner(owner), allocation(device, std::move(description)) {}

  CALdevice owner;
  Allocation allocation;
  unsigned mems = 0; ///< The contexts' handles for it. It cannot be freed while there are any.
};

struct LoadedModule {
  LoadedShader* shader;
  CALfunc main;
  std::map<Binding, CALname> names;
  std::map<Binding, CALmem> bound;
};

struct ModuleName {
  CALmodule module;
  Binding binding;
};

enum class CounterState { Made, Running, Ended };

/// A CALcontext. What is made in one means nothing in another.
struct CommandContext {
  CALdevice device;
  Handles<CALresource> mems{"mem in this context"};
  Handles<LoadedModule> modules{"module in this context"};
  Handles<CALmodule> funcs{"func in this context"};
  Handles<ModuleName> names{"name in this context"};
  Handles<CounterState> counters{"counter in this context"};
};

struct Driver {
  /// One numbering serves all kinds, so that a handle of the wrong kind is refused.
  CALuint new_handle() { return ++last_handle; }

  Session& session;
  bool is_initialized = false;
  CALuint last_handle = 0, resources_made = 0;
  CALevent last_event = 0;
  Handles<unsigned> devices{"device"}; ///< Each one's ordinal.
  Handles<OwnedResource> resources{"resource"};
  Handles<CommandContext> contexts{"context"};
  /// They outlast their modules, since the tools point to them.
  std::map<const il::Shader*, LoadedShader> shaders;
};

/// The first call starts the session. It is never destroyed.
Driver& driver();

/// Drops a context's mems and modules with it.
void destroy_context(Driver& driver, CALcontext context);

/// Throws CallError unless the card has so many more bytes, of those that it reports.
void require_local_memory(Driver& driver, unsigned card, std::uint64_t bytes);

/// Under `--explain`, shows this thread's last error.
void explain_failure(const Driver& driver);

/// As checked_call, for a function that takes the Driver. The device is locked meanwhile.
template <class Body>
CALresult driver_call(const char* function, const Body& body, bool needs_init = true) {
  Driver& state = *entry_point([] { return &driver(); });
  const std::scoped_lock lock(state.session.device().mutex());
  const CALresult result = checked_call(function, [&] {
    if (needs_init && !state.is_initialized)
      fail(CAL_RESULT_NOT_INITIALIZED, "calInit has not been called, or calShutdown has");
    body(state);
  });
  if (result != CAL_RESULT_OK)
    explain_failure(state);
  return result;
}

// The procedures of extensions that have no declaration in the headers.

CALresult create_resource_1d(CALresource* resource, CALdevice device, CALvoid* memory,
                             CALuint width, CALformat format, CALuint bytes, CALuint flags);
CALresult create_resource_2d(CALresource* resource, CALdevice device, CALvoid* memory,
                             CALuint width, CALuint height, CALformat format, CALuint bytes,
                             CALuint flags);
CALresult wait_for_events(CALcontext context, CALevent* events, CALuint count, CALuint flags);

} // namespace brooksim::cal
