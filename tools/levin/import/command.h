#pragma once

#include <filesystem>
#include <iosfwd>

namespace levin {

struct ImportOptions {
  // DreamCoder tasks, a SyGuS problem, Metagol or Popper examples, or OEIS sequences. The contents
  // tell which.
  std::filesystem::path file;
  std::filesystem::path bank;  // Made if need be.
  // Ground facts for examples in Prolog, or empty.
  std::filesystem::path background;
  bool json = false;
};

// Writes a problem file for each problem in `options.file`, never over another file. Lists the
// files on `out`, and what could not be carried over on `notes`. Throws InputError if the file is
// malformed or gave no problem.
void RunImport(const ImportOptions& options, std::ostream& out, std::ostream& notes);

}  // namespace levin
