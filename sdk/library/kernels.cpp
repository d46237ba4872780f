// The entry point for calling a kernel.
#include "sdk/library/process_state.h"
#include "sdk/library/stream_impl.h"

#include <algorithm>

using namespace brooksim;
using namespace brooksim::library;

namespace {

Argument argument_from(const brooksim_argument& argument) {
  switch (argument.kind) {
  case BROOKSIM_STREAM: return &stream_of(static_cast<const StreamImpl*>(argument.pointer));
  case BROOKSIM_CONSTANT: return ConstantArgument{argument.pointer};
  case BROOKSIM_ARRAY: return ArrayArgument{argument.pointer};
  case BROOKSIM_RESULT: return ResultArgument{const_cast<void*>(argument.pointer)};
  }
  throw Error("this program was built for a later libbrook");
}

} // namespace

void brooksim_call(const brooksim_kernel* kernel, const brooksim_argument* arguments,
                   unsigned count, const brooksim_domain* domain, brooksim_site site) {
  entry_point([&] {
    ProcessState& state = ProcessState::get();
    std::vector<Argument> converted(count);
    std::transform(arguments, arguments + count, converted.begin(), argument_from);

    Call call{.arguments = converted,
              .card = brooksim_current_devices(nullptr)->_card,
              .site = state.locate(site)};
    if (domain->has_offset)
      call.domain_offset = std::to_array(domain->offset);
    if (domain->has_size)
      call.domain_size = std::to_array(domain->size);
    state.runtime().call(state.load(*kernel), call);
  });
}
