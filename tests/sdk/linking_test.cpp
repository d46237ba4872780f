// Programs and libraries that a user builds with brcc and links to libbrook.
#include "tests/support/project.h"

using namespace brooksim;

TEST_CASE("a library does not inherit the kernels of one that lay in its place") {
  Project project;
  project.write("plugin.br", R"(kernel void k(out float o<>) { o = VALUE; }
    reduce void sum(float a<>, reduce float s<>) { s += a; }
    extern "C" float launch() { float s<1>, x; k(s); streamWrite(s, &x); return x; }
    extern "C" float fold() { float s<64>, x; k(s); sum(s, x); return x; })");
  // Its exit handler is older than libbrook, and is the first to use the reduction.
  project.write("loader.cpp", R"(#include <dlfcn.h>
    #include <stdio.h>
    #include <stdlib.h>
    static void call(const char* path, const char* name) {
      void* plugin = dlopen(path, RTLD_NOW);
      printf("%g ", ((float (*)())dlsym(plugin, name))());
      dlclose(plugin);
    }
    int main() {
      atexit([] { call("./2.so", "fold"); });
      for (int i = 0; i < 4; ++i) call(i % 2 ? "./2.so" : "./1.so", "launch");
    })");
  const Outcome outcome = project.run_script(R"(
    for n in 1 2; do brcc -DVALUE=$n.0f plugin.br; build -shared -fPIC plugin.cpp -o $n.so; done
    ${CXX:-c++} $CXXFLAGS loader.cpp -ldl
    ./a.out)");
  CAPTURE(outcome.err);
  CHECK(outcome.out == "1 2 1 2 128 ");
  CHECK(outcome.status == 0);
}

TEST_CASE("a kernel can be compiled while the program exits") {
  Project project;
  project.write("late.br", R"(kernel void one(out float o<>) { o = 1.0f; }
    kernel void two(out float o<>) { o = 2.0f; }
    reduce void sum(float a<>, reduce float s<>) { s += a; }
    static Stream<float>* kept;
    static void print_sum() { float x; sum(*kept, x); std::cout << x << ' '; }
    static struct Last { ~Last() { print_sum(); } } last;
    // This one is registered before libbrook starts.
    __attribute__((constructor(100))) static void early() { atexit([] { two(*kept); print_sum(); }); }
    int main() {
      std::ios::sync_with_stdio(false); // Now only the end of the program flushes cout.
      unsigned size = 64;
      one(*(kept = new Stream<float>(1, &size)));
    })");
  REQUIRE(project.run_script("brcc late.br; build -w late.cpp").status == 0);
  project.environment["POCL_CACHE_DIR"] = project.root / "pocl";
  for (const char* options : {"--engine sim", "--engine gpu --device cpu"}) {
    project.environment["BROOKSIM_OPTIONS"] = options;
    const Outcome outcome = project.run_script("./a.out");
    CAPTURE(options, outcome.err);
    CHECK(outcome.out == "64 128 ");
    CHECK(outcome.status == 0);
  }
}

TEST_CASE("brcc lets host code call a kernel that it has only a prototype of") {
  Project project;
  project.write("fill.br", "kernel void fill(int table[2], out int o<>) { o = table[1]; }");
  project.write("fill.brh", "kernel void fill(int table[2], out int o<>);");
  project.write("main.br", R"(#include "fill.brh"
    int main() { int s<1>, table[] = {3, 7}; fill(table, s); streamWrite(s, table); return *table; })");
  const Outcome outcome =
      project.run_script("brcc fill.br; brcc main.br; build fill.cpp main.cpp; ./a.out");
  CAPTURE(outcome.err);
  CHECK(outcome.status == 7);
}
