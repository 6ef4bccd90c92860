// The smallest library with namespaces, templates, inlined calls and a stack frame to unwind.
namespace tiny {

void outside(char* buffer);

template <int Size>
struct Buffer {
  [[gnu::always_inline]] static void pass() {
    char bytes[Size];
    outside(bytes);
  }
};

void twice() {
  Buffer<16>::pass();
  Buffer<64>::pass();
}

}  // namespace tiny
