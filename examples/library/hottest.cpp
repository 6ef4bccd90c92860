// Prints a profile's hottest function and draws the stacks that pass through it. Then makes a
// profile of its own.
#include <flamekit/flamekit.h>

#include <iostream>

namespace fk = flamekit::api;

namespace {

void draw_hottest(const std::string& path) {
  const fk::Profile profile = fk::Profile::read({path});
  for (const fk::Message& message : profile.messages()) std::cerr << message.text << '\n';
  const std::vector<fk::Function> functions = profile.functions();
  if (functions.empty()) return;

  const std::string& name = functions.front().name;
  std::cout << name << ": " << 100 * functions.front().self / profile.metrics().front().total
            << "%\n";
  profile.filtered({.focus = {"^\\Q" + name + "\\E$"}}).write("hottest.svg", {.title = name});
}

void print_own_profile() {
  fk::Builder builder("size", "bytes");
  builder.add({.stack = {{"home"}, {"photos"}}, .weight = 3000});
  builder.add({.stack = {{"home"}, {"mail"}}, .weight = 200});
  std::cout << std::move(builder).finish().render("folded").bytes;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    draw_hottest(argc > 1 ? argv[1] : "perf.data");
    print_own_profile();
  } catch (const fk::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
