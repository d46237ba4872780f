// `--explain`: each call as the card got it, on stderr, before it runs.
#pragma once

#include "inspect/explain/card_call.h"

namespace brooksim::explain {

std::unique_ptr<Observer> make_observer(bool json);

/// Each gives one line, whose "format" is "brooksim-explain".
std::string to_json(const CardCall& call);
std::string to_json(const AllocationEvent& event);
std::string to_json(const RefusalEvent& event);

/// "input", "gather", "output" or "scatter".
std::string_view role_of(const Resource& resource);

/// "zeros", "the bytes of the freed stream 'a'", ...
std::string what_it_holds(const AllocationEvent& event);

} // namespace brooksim::explain
