#include "config/io/destination.h"

#include <fmt/format.h>

#include <cerrno>
#include <iostream>
#include <system_error>
#include <utility>

namespace levin {

template <typename Action>
void Destination::Attempt(Action action) const {
  try {
    action();
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot write {}: {}",
                                 path_.empty() ? "to standard output" : path_.string(),
                                 error.code().message()));
  }
}

Destination::Destination(std::filesystem::path path, Encoding encoding)
    : path_(std::move(path)), encoding_(encoding) {
  if (path_.empty()) return;
  Attempt([&] {
    if (exists(path_) && !is_regular_file(path_)) {
      device_.open(path_);
      if (!device_) throw std::system_error(errno, std::generic_category());
    } else {
      // Only a trial, so that nothing lies about while levin searches.
      const AtomicFile trial(weakly_canonical(path_));
    }
  });
}

void Destination::Write(std::string_view text) {
  constexpr size_t kBatchBytes = size_t{1} << 18;
  pending_ += text;
  if (pending_.size() >= kBatchBytes) Flush();
}

void Destination::Flush() {
  const std::string bytes = Encode(pending_, encoding_);
  pending_.clear();
  Attempt([&] {
    if (!path_.empty() && !device_.is_open()) {
      if (!file_) file_.emplace(weakly_canonical(path_));
      file_->Write(bytes);
    } else if (!((path_.empty() ? std::cout : device_) << bytes << std::flush)) {
      throw std::system_error(errno, std::generic_category());
    }
  });
}

void Destination::Finish() {
  Flush();
  if (!file_) return;
  Attempt([&] {
    file_->Sync();
    file_->Replace();
  });
}

void WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  Destination destination(path);
  destination.Write(bytes);
  destination.Finish();
}

}  // namespace levin
