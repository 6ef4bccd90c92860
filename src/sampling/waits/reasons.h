// What the functions on a stack say about a wait. They are Linux's and its C library's.
#pragma once

#include <span>
#include <string_view>

#include "model/waits.h"

namespace flamekit::sampling {

// Both are symbols, root first. Either may be empty, and the kernel's may be only the innermost.
WaitReason reason_for_wait(std::span<const std::string_view> in_program,
                           std::span<const std::string_view> in_kernel);

// It is under every wait, or under every waker, and so says nothing.
bool is_scheduler(std::string_view kernel_symbol);

// The frames before it are of whatever ran when the interrupt came.
bool enters_interrupt(std::string_view kernel_symbol);

}  // namespace flamekit::sampling
