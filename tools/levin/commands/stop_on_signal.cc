#include "tools/levin/commands/stop_on_signal.h"

#include <semaphore.h>

#include <csignal>

namespace levin {
namespace {

// Posting to a semaphore is among the few things that a signal handler may do.
sem_t stop_signalled;

void PostStop(int) { sem_post(&stop_signalled); }

}  // namespace

StopOnSignal::StopOnSignal() {
  sem_init(&stop_signalled, 0, 0);
  struct sigaction action = {};
  action.sa_handler = PostStop;
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  waiter_ = std::jthread([this](const std::stop_token& unneeded) {
    while (sem_wait(&stop_signalled) != 0) {
    }
    if (!unneeded.stop_requested()) source_.request_stop();
  });
}

StopOnSignal::~StopOnSignal() {
  waiter_.request_stop();
  PostStop(0);
}

}  // namespace levin
