// The small wrappers around POSIX threads that came with Brook+.
//
// AMD's samples have a header of their own with the same classes. They count on it having the same
// guard as this one, so that only the first of the two is read.
#ifndef _CPU_THREAD_H_
#define _CPU_THREAD_H_

#include "ExportDef.h"

#include <pthread.h>

namespace brook {

typedef void* (*threadFunc)(void*);

class ThreadLock {
public:
  ThreadLock() { pthread_mutex_init(&_mutex, NULL); }
  ~ThreadLock() { pthread_mutex_destroy(&_mutex); }

  void lock() { pthread_mutex_lock(&_mutex); }
  bool tryLock() { return pthread_mutex_trylock(&_mutex) == 0; }
  void unlock() { pthread_mutex_unlock(&_mutex); }

  bool isLocked() {
    if (!tryLock())
      return true;
    unlock();
    return false;
  }

private:
  pthread_mutex_t _mutex;
};

/// In spite of its name, a barrier.
class CondVar {
public:
  bool init(unsigned int maxThreadCount) {
    return pthread_barrier_init(&_barrier, NULL, maxThreadCount) == 0;
  }
  bool destroy() { return pthread_barrier_destroy(&_barrier) == 0; }
  void syncThreads() { pthread_barrier_wait(&_barrier); }

private:
  pthread_barrier_t _barrier;
};

class CPUThread {
public:
  CPUThread() : _thread(), _running(false), _data(NULL) {}

  bool create(threadFunc function, void* data) {
    _data = data;
    _running = pthread_create(&_thread, NULL, function, data) == 0;
    return _running;
  }

  bool join() {
    const bool joined = !_running || pthread_join(_thread, NULL) == 0;
    _running = false;
    return joined;
  }

  void* getData() { return _data; }
  unsigned int getID() { return _running ? static_cast<unsigned int>(_thread) : 0; }

private:
  pthread_t _thread;
  bool _running;
  void* _data;
};

} // namespace brook

#endif
