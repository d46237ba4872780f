// The entry points for the stream operations of Brook+ before 1.3.
#include "sim/runtime/legacy.h"
#include "sdk/library/process_state.h"
#include "sdk/library/stream_impl.h"

#include <algorithm>

using namespace brooksim;
using namespace brooksim::library;

namespace {

StreamOperation operation_from(const brooksim_kernel* kernel, brooksim_operation operation) {
  if (kernel)
    return &ProcessState::get().load(*kernel);
  switch (operation) {
  case BROOKSIM_SCATTER_ASSIGN: return BuiltInOperation::Assign;
  case BROOKSIM_SCATTER_ADD: return BuiltInOperation::Add;
  case BROOKSIM_SCATTER_MUL: return BuiltInOperation::Multiply;
  case BROOKSIM_GATHER_FETCH: return BuiltInOperation::Fetch;
  case BROOKSIM_GATHER_INC: return BuiltInOperation::Increment;
  }
  throw Error("this program was built for a later libbrook");
}

} // namespace

void brooksim_iterate(StreamImpl* stream, const float* first, const float* last, unsigned width,
                      brooksim_site site) {
  entry_point([&] {
    fill_iterator(stream_of(stream), {first, width}, {last, width},
                  ProcessState::get().locate(site));
  });
}

void brooksim_print(StreamImpl* stream, brooksim_site site) {
  entry_point([&] {
    std::fputs(format_stream(stream_of(stream), ProcessState::get().locate(site)).c_str(), stdout);
  });
}

void brooksim_size(StreamImpl* stream, float* four_sizes, brooksim_site site) {
  entry_point([&] {
    std::ranges::copy(stream_size(stream_of(stream), ProcessState::get().locate(site)), four_sizes);
  });
}

void brooksim_gather_op(StreamImpl* to, StreamImpl* index, StreamImpl* from,
                        const brooksim_kernel* kernel, brooksim_operation operation,
                        brooksim_site site) {
  entry_point([&] {
    gather_op(ProcessState::get().runtime(), stream_of(to), stream_of(index), stream_of(from),
              operation_from(kernel, operation), ProcessState::get().locate(site));
  });
}

void brooksim_scatter_op(StreamImpl* to, StreamImpl* index, StreamImpl* from,
                         const brooksim_kernel* kernel, brooksim_operation operation,
                         brooksim_site site) {
  entry_point([&] {
    scatter_op(ProcessState::get().runtime(), stream_of(to), stream_of(index), stream_of(from),
               operation_from(kernel, operation), ProcessState::get().locate(site));
  });
}

size_t brooksim_create_query() {
  return entry_point([] { return ProcessState::get().runtime().create_query(); });
}

void brooksim_begin_query(size_t query, brooksim_site site) {
  entry_point([&] {
    ProcessState& state = ProcessState::get();
    state.runtime().begin_query(query, state.locate(site));
  });
}

void brooksim_end_query(size_t query, brooksim_site site) {
  entry_point([&] {
    ProcessState& state = ProcessState::get();
    state.runtime().end_query(query, state.locate(site));
  });
}

size_t brooksim_query_count(size_t query, brooksim_site site) {
  return entry_point([&] {
    ProcessState& state = ProcessState::get();
    return state.runtime().query_count(query, state.locate(site));
  });
}
