// The files in a zip. libzip is loaded only when one is met: it brings OpenSSL along, which would
// slow the start of every command.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.h"

struct zip;

namespace flamekit {

inline bool starts_like_zip(std::string_view head) {
  return head.starts_with("PK\3\4") || head.starts_with("PK\5\6");  // the second has no files
}

class Zip {
 public:
  struct Member {
    bool is_folder() const { return path.ends_with('/'); }

    std::string path;  // as the zip gives it, but with `/` for Windows' `\`
    uint64_t index = 0;
    uint64_t size = 0;
  };

  // Throws if the zip is damaged, needs a password, or unpacks to more than the limit. `input` must
  // outlive this, and this the members' inputs.
  explicit Zip(Input& input);

  // Without what the Finder and Explorer leave in folders.
  const std::vector<Member>& members() const { return members_; }

  // It is named `ZIP(PATH)`.
  Input open(const Member& member) const;

  // Writes the member under `folder`, as a plain file even if it was a link. Throws if its path
  // leads elsewhere.
  void extract(const Member& member, const std::filesystem::path& folder) const;

 private:
  std::unique_ptr<Source> unpack(const Member& member) const;

  const Input& input_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::vector<Member> members_;
};

}  // namespace flamekit
