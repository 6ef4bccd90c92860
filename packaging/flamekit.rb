# A Homebrew formula. It builds the checkout that it lies in; a tap gives `url` the address of a
# release's source archive instead, adds its `sha256`, and needs no Node.
class Flamekit < Formula
  desc "Record, draw, compare and convert profiles"
  url "file://#{File.expand_path("..", File.dirname(File.realpath(__FILE__)))}", using: :git, branch: "main"
  version "0.2.0"
  license "MIT"

  depends_on "cli11" => :build
  depends_on "cmake" => :build
  depends_on "fast_float" => :build
  depends_on "llvm" => :build
  depends_on "node" => :build
  depends_on "pkgconf" => :build
  depends_on "protozero" => :build
  depends_on "robin-map" => :build
  depends_on "fmt"
  depends_on "libzip"
  depends_on "ncurses"
  depends_on "re2"
  depends_on "utf8proc"
  depends_on "xxhash"
  depends_on "xz"
  depends_on "zstd"

  uses_from_macos "libedit"
  uses_from_macos "sqlite"
  uses_from_macos "zlib"

  on_linux do
    depends_on "elfutils"
    depends_on "libdeflate"
  end

  def install
    system "cmake", "-S", ".", "-B", "build", "-DCMAKE_PREFIX_PATH=#{Formula["llvm"].opt_prefix}", *std_cmake_args
    system "cmake", "--build", "build"
    system "cmake", "--install", "build"
  end

  def caveats
    <<~END
      To stand in for FlameGraph's scripts, put #{opt_libexec}/flamekit on your PATH.
      This build reads no generic CTF. For that, install libbabeltrace2 from babeltrace.org,
      and run ./dev install in flamekit's source.
    END
  end

  test do
    assert_equal "main;work 3\n", pipe_output("#{bin}/flamekit --to folded", "main;work 1\nmain;work 2\n")
  end
end
