// Everything that libbrook.so exports. The other headers are inline code on top of these functions.
//
// Programs should not call them. Built programs depend on them, though: add to this file, but
// change nothing that is in it.
#ifndef BROOKSIM_ABI_H
#define BROOKSIM_ABI_H

#include <stddef.h>

/// A counted reference to a stream. Null is the invalid stream, which every function accepts.
class StreamImpl;

namespace brook {
class Device;
}

#pragma GCC visibility push(default)
extern "C" {

/// Where the host code makes a call, for reports. The file's name is a literal, or null.
struct brooksim_site {
  const char* file;
  int line;
};

/// One numeric part of a struct.
struct brooksim_field {
  const char* path; ///< ".position" or ".inner.mass"
  size_t offset;
};

struct brooksim_element {
  const int* formats; ///< A BRformat for each numeric part.
  unsigned count;
  size_t size;
  const char* name;             ///< Of a struct that brcc has seen; otherwise null.
  const brooksim_field* fields; ///< Null if `name` is: the parts then lie end to end.
};

/// The kernels of one `.br` file.
struct brooksim_module {
  const char* path;
  const char* options;      ///< Those that brcc was given, written as in BROOKSIM_OPTIONS.
  const char* const* lines; ///< The kernels' preprocessed text, up to a null.
};

struct brooksim_kernel {
  const brooksim_module* module;
  const char* name;
};

enum brooksim_argument_kind {
  BROOKSIM_STREAM,   ///< A StreamImpl.
  BROOKSIM_CONSTANT, ///< One value.
  BROOKSIM_ARRAY,    ///< A C array.
  BROOKSIM_RESULT    ///< The variable that a reduction writes.
};

struct brooksim_argument {
  brooksim_argument_kind kind;
  const void* pointer;
};

/// What `domainOffset` and `domainSize` have set for the next call.
struct brooksim_domain {
  bool has_offset, has_size;
  unsigned offset[3], size[3];
};

enum brooksim_operation {
  BROOKSIM_SCATTER_ASSIGN,
  BROOKSIM_SCATTER_ADD,
  BROOKSIM_SCATTER_MUL,
  BROOKSIM_GATHER_FETCH,
  BROOKSIM_GATHER_INC
};

// Kernels. A module registers before any of the program's own constructors run. A program that has
// none may register null.
void brooksim_register(const brooksim_module* module);
void brooksim_call(const brooksim_kernel* kernel, const brooksim_argument* arguments,
                   unsigned count, const brooksim_domain* domain, brooksim_site site);

// Streams. A function that returns one gives the caller a reference.
StreamImpl* brooksim_create(const brooksim_element* element, unsigned rank, const unsigned* sizes,
                            const char* name, brooksim_site site);
void brooksim_retain(StreamImpl* stream);
void brooksim_release(StreamImpl* stream);
void brooksim_read(StreamImpl* stream, const void* from, brooksim_site site);
void brooksim_write(StreamImpl* stream, void* to, brooksim_site site);
void brooksim_assign(StreamImpl* stream, StreamImpl* source, brooksim_site site);
/// `count` is the length of `start` and of `end`, or 0 for "as long as the stream's rank".
StreamImpl* brooksim_subdomain(StreamImpl* stream, const unsigned* start, const unsigned* end,
                               unsigned count, brooksim_site site);
StreamImpl* brooksim_exec_domain(StreamImpl* stream, int instances, brooksim_site site);
void brooksim_finish(StreamImpl* stream);
int brooksim_error(StreamImpl* stream);
const char* brooksim_error_log(StreamImpl* stream);
void brooksim_share(StreamImpl* stream, const char* type);
void brooksim_set_property(StreamImpl* stream, const char* name, void* value);

// Devices.
brook::Device* brooksim_get_devices(const char* type, unsigned* count);
brook::Device* brooksim_use_devices(brook::Device* devices, unsigned count, unsigned* old_count);
/// Those of the stream, or for the invalid stream none.
brook::Device* brooksim_stream_devices(StreamImpl* stream, unsigned* count);
brook::Device* brooksim_current_devices(unsigned* count);

// Brook+ before 1.3. The operation is `kernel`, or `operation` if that is null.
void brooksim_iterate(StreamImpl* stream, const float* first, const float* last, unsigned width,
                      brooksim_site site);
void brooksim_print(StreamImpl* stream, brooksim_site site);
void brooksim_size(StreamImpl* stream, float* four_sizes, brooksim_site site);
void brooksim_gather_op(StreamImpl* to, StreamImpl* index, StreamImpl* from,
                        const brooksim_kernel* kernel, brooksim_operation operation,
                        brooksim_site site);
void brooksim_scatter_op(StreamImpl* to, StreamImpl* index, StreamImpl* from,
                         const brooksim_kernel* kernel, brooksim_operation operation,
                         brooksim_site site);

// Stanford's write queries, by number. Number 0 needs no creating.
size_t brooksim_create_query();
void brooksim_begin_query(size_t query, brooksim_site site);
void brooksim_end_query(size_t query, brooksim_site site);
size_t brooksim_query_count(size_t query, brooksim_site site);

// Habits from Windows. The last stands in for system() in a program linked with `--wrap=system`.
int brooksim_get_key(int shows_it);
int brooksim_key_is_waiting();
int __wrap_system(const char* command);

} // extern "C"
#pragma GCC visibility pop

#endif
