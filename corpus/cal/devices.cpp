// What a card reports; two cards on two threads; and an end like that of AMD's runtime.
// options: --cards 2
#include "session.h"

#include <CAL/cal.h>
#include <cal/cal_ext.h>
#include <cstddef>
#include <thread>

static_assert(sizeof(CALprogramGrid) == 32 && sizeof(CALdeviceattribs) == 112 &&
                  offsetof(CALdeviceattribs, numberOfUAVs) == 68 && sizeof(CALdevicestatus) == 72 &&
                  sizeof(CALfuncInfo) == 76,
              "the layouts are AMD's");

static void report() {
  CALuint major, minor, imp, count;
  MUST(calGetVersion(&major, &minor, &imp));
  MUST(calDeviceGetCount(&count));
  CALdeviceattribs card = {68}; // The size that it had in the oldest header.
  card.numberOfUAVs = 99;
  MUST(calDeviceGetAttribs(&card, 1));
  printf("%u.%u.%u, %u cards: target %d, %u MB, %u MHz, %u SIMDs, doubles %d, untouched %u\n",
         major, minor, imp, count, card.target, card.localRAM, card.engineClock, card.numberOfSIMD,
         card.doublePrecision, card.numberOfUAVs);
  CALdevicestatus status = {sizeof status};
  local(1024, 1024, CAL_FORMAT_FLOAT_4);
  MUST(calDeviceGetStatus(&status, device));
  printf("free: %u MB\n", status.availLocalRAM);
}

/// Copies a number to the card and back, many times.
static void work(CALdevice card, int* sum) {
  CALcontext own;
  CALresource host, there;
  CALmem near, far;
  CALevent event;
  MUST(calCtxCreate(&own, card));
  MUST(calResAllocRemote1D(&host, &card, 1, 1, CAL_FORMAT_INT_1, CAL_RESALLOC_CACHEABLE));
  MUST(calResAllocLocal1D(&there, card, 1, CAL_FORMAT_INT_1, 0));
  MUST(calCtxGetMem(&near, own, host));
  MUST(calCtxGetMem(&far, own, there));
  for (int i = 1, back; i <= 100; i++) {
    put(host, 0, &i, sizeof i);
    MUST(calMemCopy(&event, own, near, far, 0));
    get(there, 0, &back, sizeof back);
    *sum += back;
  }
  MUST(calCtxDestroy(own));
  MUST(calResFree(there));
}

static struct Runtime {
  CALresource resource;
  ~Runtime() {
    const int shutdown = calShutdown();
    printf("at exit: %d %d %d\n", shutdown, calCtxDestroy(context), calResFree(resource));
  }
} runtime;

int main() {
  start();
  report();
  CALdevice second;
  CALmem mem;
  CALresource theirs;
  MUST(calDeviceOpen(&second, 1));
  MUST(calResAllocLocal1D(&theirs, second, 1, CAL_FORMAT_INT_1, 0));
  printf("another card's memory: %d\n", calCtxGetMem(&mem, context, theirs));
  int sums[2] = {0, 0};
  std::thread other(work, second, &sums[1]);
  work(device, &sums[0]);
  other.join();
  printf("sums: %d %d\n", sums[0], sums[1]);

  MUST(calShutdown());
  start();
  printf("from before: %d\n", calResFree(theirs));
  report();
  runtime.resource = local(1, 1, CAL_FORMAT_INT_1);
  return 0;
}
