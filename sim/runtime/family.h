// Keeping a stream and its domain() children in step.
//
// On the card a child is a buffer of its own. AMD's runtime fills it when it is first read, and
// after every write copies the written stream to its parent and on to all its relatives. Here the
// copies down to children wait until they are needed, which no program can tell.
#pragma once

#include "sim/runtime/state.h"

namespace brooksim {

/// Before the stream is read: fills it from its parent, if it has one and is new or behind.
void prepare_to_read(Storage& storage, Location site);

/// Before a kernel writes the stream. A new child is not filled, so the elements that the kernel
/// skips will overwrite the parent's with garbage, as they did on the card.
void prepare_to_write(Storage& storage, Location site);

/// After the stream is written: marks it so, and passes its contents on to its relatives.
void publish(Storage& storage, Location site);

} // namespace brooksim
