// Compresses blocks of bytes one by one, for a format that packs its own parts.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;

namespace flamekit {

class ZstdBlocks {
 public:
  ZstdBlocks();

  // A whole zstd frame. The view holds until the next call.
  std::string_view compress(std::string_view bytes);

 private:
  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> context_;
  std::string packed_;
};

}  // namespace flamekit
