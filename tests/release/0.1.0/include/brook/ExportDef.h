// AMD's headers marked a DLL's exports with EXPORT. On Linux it means nothing.
#ifndef EXPORT
#define EXPORT
#endif
