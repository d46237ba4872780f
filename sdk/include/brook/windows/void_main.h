// Visual C++ allowed `void main()`. Included first, this turns such a function into one that a
// proper `main` calls.
#ifndef BROOKSIM_VOID_MAIN_H
#define BROOKSIM_VOID_MAIN_H

inline void brooksim_enter(void (*body)(), int, char**) { body(); }
inline void brooksim_enter(void (*body)(int, char**), int argc, char** argv) { body(argc, argv); }

#define main(...)                                                                                  \
  brooksim_main(__VA_ARGS__);                                                                      \
  int main(int argc, char** argv) { brooksim_enter(brooksim_main, argc, argv); }                   \
  void brooksim_main(__VA_ARGS__)

#endif
