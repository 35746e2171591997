#include "scheduler/engine/parsed_file.h"

#include <cstring>
#include <fstream>
#include <memory>
#include <system_error>

#include "bank/listing.h"
#include "bank/store/files.h"
#include "interpreter/hash.h"
#include "scheduler/cluster/codec.h"

namespace levin {
namespace {

// The file is a word for its context, and then each problem's header and bytes.
struct RecordHeader {
  uint64_t key = 0;
  uint64_t checksum = 0;
  uint64_t size = 0;
};

// The codec has no versions, so only the program that wrote the file may read it.
uint64_t ForThisBuild(uint64_t context) {
  const Stamp program = StampOf("/proc/self/exe").value_or(Stamp());
  return Mix(Mix(context, program.size), program.modified);
}

// Seven bits to a byte, since nearly all words are small.
constexpr unsigned kMoreBytes = 0x80;

std::string Pack(const Words& words) {
  std::string bytes;
  for (uint64_t word : words) {
    for (; word >= kMoreBytes; word >>= 7) bytes += static_cast<char>(word | kMoreBytes);
    bytes += static_cast<char>(word);
  }
  return bytes;
}

Words Unpack(std::string_view bytes) {
  Words words;
  words.reserve(bytes.size());
  uint64_t word = 0;
  int shift = 0;
  for (const unsigned char byte : bytes) {
    word |= uint64_t{byte % kMoreBytes} << shift;
    shift += 7;
    if (byte >= kMoreBytes) continue;
    words.push_back(word);
    word = 0;
    shift = 0;
  }
  return words;
}

void WriteRaw(std::ostream& file, const auto& plain) {
  file.write(reinterpret_cast<const char*>(&plain), sizeof plain);
}

}  // namespace

ParsedFile::ParsedFile(std::filesystem::path state_directory, Access access)
    : directory_(std::move(state_directory)), access_(access) {}

size_t ParsedFile::Open(uint64_t context) {
  std::ifstream file(directory_ / kParsedFile, std::ios::binary);
  uint64_t saved_context = 0;
  file.read(reinterpret_cast<char*>(&saved_context), sizeof saved_context);
  if (!file || saved_context != ForThisBuild(context)) return 0;
  bytes_.resize(static_cast<size_t>(file.seekg(0, std::ios::end).tellg()) - sizeof saved_context);
  file.seekg(sizeof saved_context).read(bytes_.data(), std::ssize(bytes_));
  RecordHeader header;
  for (std::string_view rest = bytes_; rest.size() >= sizeof header;) {
    std::memcpy(&header, rest.data(), sizeof header);
    const std::string_view bytes = rest.substr(sizeof header, header.size);
    records_[header.key] = {header.checksum, bytes};
    rest.remove_prefix(sizeof header + bytes.size());
  }
  return records_.size();
}

ProblemPtr ParsedFile::Find(uint64_t key) const {
  const auto found = records_.find(key);
  if (found == records_.end()) return nullptr;
  const auto [checksum, bytes] = found->second;
  if (checksum != Mix(key, HashBytes(bytes))) return nullptr;
  return std::make_shared<const Problem>(Codec().ReadProblem(Unpack(bytes)));
}

void ParsedFile::Close() {
  decltype(records_)().swap(records_);
  std::string().swap(bytes_);
}

void ParsedFile::Save(uint64_t context, std::span<const Item> items) {
  if (access_ == Access::kRead) return;
  Delete(directory_);
  if (items.size() < kLeastProblems) return;
  const std::filesystem::path path = directory_ / kParsedFile;
  std::ofstream file(path, std::ios::binary);
  std::error_code error;
  permissions(path, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write,
              error);
  if (error) return;
  WriteRaw(file, ForThisBuild(context));
  for (const auto& [key, problem] : items) {
    Words words;
    Codec().Write(*problem, words);
    const std::string bytes = Pack(words);
    WriteRaw(file, RecordHeader{key, Mix(key, HashBytes(bytes)), bytes.size()});
    file << bytes;
  }
  // The store has more need of a full disk's last room.
  if (!file.flush()) Delete(directory_);
}

void ParsedFile::Delete(const std::filesystem::path& state_directory) {
  std::error_code ignored;
  std::filesystem::remove(state_directory / kParsedFile, ignored);
}

}  // namespace levin
