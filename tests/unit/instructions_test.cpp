#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "model/builder.h"
#include "render/listing/arrows.h"
#include "render/listing/instructions.h"
#include "symbols/objdump.h"

namespace flamekit {
namespace {

std::string reparsed(std::string_view output) {
  std::string text;
  for (const auto& [address, words, branch, reference] : parse_objdump(output)) {
    text += fmt::format("{:x} {}", address, words);
    if (branch) text += fmt::format("→{:x}", *branch);
    if (reference) text += fmt::format(" #{:x}", *reference);
    text += "\n";
  }
  return text;
}

TEST(Objdump, ReadsWhatBinutilsPrintsForX86) {
  EXPECT_EQ(reparsed("\ncode:     file format elf64-x86-64\n\n\nDisassembly of section .text:\n\n"
                     "0000000000001130 <.text>:\n"
                     "    1130:\tpush   %rbp\n"
                     "    1131:\tjne    0x1130\n"
                     "    1133:\tbnd call 0x1030\n"
                     "    1139:\tcall   *0x2ed5(%rip)        # 0x4014\n"
                     "    113f:\tbt     eax,0x3\n"
                     "    1143:\tjmp    *0x402000(,%rax,8)\n"
                     "    114a:\tmov    %fs:0x28,%rax\n"
                     "    1153:\tret\n"),
            "1130 push    %rbp\n"
            "1131 jne     →1130\n"
            "1133 bnd     call →1030\n"
            "1139 call    *0x2ed5(%rip) #4014\n"
            "113f bt      eax,0x3\n"
            "1143 jmp     *0x402000(,%rax,8)\n"
            "114a mov     %fs:0x28,%rax\n"
            "1153 ret\n");
}

TEST(Objdump, ReadsWhatLlvmPrintsForArm64) {
  EXPECT_EQ(reparsed("0000000000210190 <.text>:\n"
                     "  210190:      \tcbz\tx0, 0x2101a0 <.text+0x10>\n"
                     "  210194:      \ttbnz\tw0, #0, 0x210190 <.text>\n"
                     "  210198:      \tb.ne\t0x210194 <.text+0x4>\n"
                     "  21019c:      \tadrp\tx8, 0x230000 <.text+0x1fe70>\n"
                     "  2101a0:      \tbic\tw8, w8, #0x3 // =3\n"),
            "210190 cbz     x0, →2101a0\n"
            "210194 tbnz    w0, #0, →210190\n"
            "210198 b.ne    →210194\n"
            "21019c adrp    x8, 0x230000\n"
            "2101a0 bic     w8, w8, #0x3\n");
}

std::string arrows_for(size_t rows, const std::vector<RowJump>& jumps) {
  return join(draw_arrows(rows, jumps), "|");
}

TEST(Arrows, PutAnInnerLoopInsideItsOuterOne) {
  EXPECT_EQ(arrows_for(5, {{4, 0}, {3, 1}}), "┌─→|│┌→|││ |│└─|└──");
}

TEST(Arrows, ShareALineToOnePlace) { EXPECT_EQ(arrows_for(3, {{0, 2}, {1, 2}}), "┌─|├─|└→"); }

TEST(Arrows, OnlyPointWhereThereIsNoRoom) {
  const std::vector<RowJump> nested{{4, 5}, {3, 6}, {2, 7}, {1, 8}, {0, 9}};
  const std::vector<std::string> margins = draw_arrows(10, nested);
  EXPECT_EQ(margins.front(), "    ↓");
  EXPECT_EQ(margins.back(), "    →");
  EXPECT_EQ(margins[1], "┌────");
}

// `work` has thirty instructions of four bytes from 0x100. Those from 0x110 to 0x118 are of `peek`,
// and the one at 0x114 calls `work` again.
class MadeUpCode final : public MachineCode {
 public:
  std::variant<CodePlace, CodeAbsence> find(const FrameInfo& frame) override {
    if (frame.module != "/bin/app") return CodeAbsence{"it is not here"};
    return CodePlace{RoutineId{}, frame.address};
  }

  void disassemble(std::span<const RoutineId> routines) override {
    for (uint64_t at = 0x100; !routines.empty() && routine_.instructions.size() < 30; at += 4) {
      Instruction& instruction = routine_.instructions.emplace_back(Instruction{at, "nop"});
      instruction.places = {{"work", "/src/app.c", 7}};
      if (at >= 0x110 && at <= 0x118) instruction.places.push_back({"peek", "/src/peek.h", 2});
      if (at == 0x114) instruction = {at, "call ", {}, "_Z4worki", instruction.places};
      if (at == 0x11c) instruction = {at, "jne 110", 0x110, "", instruction.places};
    }
  }

  const Routine& operator[](RoutineId /*routine*/) const override { return routine_; }

 private:
  Routine routine_{"/bin/app", "work"};
};

class InstructionCostsTest : public testing::Test {
 protected:
  InstructionCostsTest() {
    ProfileBuilder builder({.locations = true});
    const TableId table = builder.table({builder.metric("samples", "samples")});
    const auto at = [&](StackId caller, uint64_t address) {
      StackId stack = builder.stack(
          caller, builder.frame({.name = "work", .module = "/bin/app", .address = address}));
      if (address < 0x110 || address >= 0x11c) return stack;
      return builder.stack(
          stack, builder.frame(
                     {.name = "peek", .module = "/bin/app", .address = address, .inlined = true}));
    };
    const StackId in_call = at(kEmptyStack, 0x117);  // a caller's address is its call's last byte
    builder.add(table, {at(kEmptyStack, 0x110)}, Weight(500));
    builder.add(table, {at(at(in_call, 0x117), 0x114)}, Weight(30));
    builder.add(table, {at(in_call, 0x11c)}, Weight(100));
    builder.add(table, {at(kEmptyStack, 0x170)}, Weight(1));
    const FrameId elsewhere = builder.frame({.name = "work", .module = "/bin/gone", .address = 1});
    builder.add(table, {builder.stack(kEmptyStack, elsewhere)}, Weight(9));
    profile_ = std::move(builder).finish();
  }

  InstructionCosts costs_of(std::string_view name) {
    const Pattern pattern(name);
    return instruction_costs(profile_, WeighedStacks(profile_, MetricId{}),
                             match_frames(profile_, {&pattern, 1}, MatchIn::name), code_, 10);
  }

  static std::string listed(const RoutineCosts& costs, const Folding& folding = {}) {
    SourceTexts none({});
    std::string text;
    for (const ListingRow& row : list_instructions(costs, folding, none)) {
      text +=
          fmt::format("{:>3} {:>3} {:>3} {} {}\n", row.cost.self.weight.to_string(),
                      row.cost.total.weight.to_string(), row.address, row.arrows, row.whole_text());
    }
    return text;
  }

  Profile profile_;
  MadeUpCode code_;
};

TEST_F(InstructionCostsTest, CountsARecursiveCallOnceAndFoldsWhatIsCold) {
  const InstructionCosts costs = costs_of("work");
  ASSERT_EQ(costs.routines.size(), 1U);
  EXPECT_EQ(costs.routines.front().whole.total.weight, Weight(631));
  EXPECT_EQ(listed(costs.routines.front()),
            "  0   0        app.c:7\n"
            "  0   0 100      nop\n"
            "  0   0 104      nop\n"
            "  0   0 108      nop\n"
            "  0   0 10c      nop\n"
            "  0   0        ↳ peek at peek.h:2\n"
            "500 500 110 ┌→   nop\n"
            " 30 130 114 │    call work\n"
            "  0   0 118 │    nop\n"
            "  0   0     │  app.c:7\n"
            "100 100 11c └─   jne 110\n"
            "  0   0 120      nop\n"
            "  0   0 124      nop\n"
            "  0   0 128      nop\n"
            "  1   1          … 19 instructions\n");
  ASSERT_EQ(costs.absences.size(), 1U);
  EXPECT_EQ(costs.absences.front().second.cause_and_cure, "it is not here");
}

TEST(Folding, KeepsBothEndsOfAHotLoop) {
  Routine routine;
  for (uint64_t at = 0; at < 60; ++at) routine.instructions.push_back({at, "nop"});
  routine.instructions[50].jump = 10;
  routine.instructions[59].jump = 0;
  RoutineCosts costs{.routine = &routine, .instructions = std::vector<SelfAndTotal>(60)};
  costs.instructions[30] = {{Weight(1)}, {Weight(1)}};
  SourceTexts none({});
  std::vector<size_t> shown;
  for (const ListingRow& row : list_instructions(costs, {}, none)) {
    if (row.kind == ListedAs::instruction) shown.push_back(row.first);
  }
  EXPECT_EQ(shown, (std::vector<size_t>{10, 26, 27, 28, 29, 30, 31, 32, 33, 50}));
}

TEST_F(InstructionCostsTest, OpensAFoldOrAll) {
  const InstructionCosts costs = costs_of("work");
  const std::string unfolded = listed(costs.routines.front(), {.least_share = 0});
  EXPECT_TRUE(contains(unfolded, "  1   1 170      nop\n")) << unfolded;
  EXPECT_EQ(listed(costs.routines.front(), {.opened = {11}}), unfolded);
}

TEST_F(InstructionCostsTest, GivesAnInlinedFunctionItsPartOfTheRoutine) {
  const InstructionCosts costs = costs_of("peek");
  ASSERT_EQ(costs.routines.size(), 1U);
  const RoutineCosts& routine = costs.routines.front();
  EXPECT_EQ(describe_routine(profile_, routine, 20), "peek, inlined into work in app");
  EXPECT_EQ(routine.whole.self.weight, Weight(530));
  EXPECT_EQ(routine.whole.total.weight, Weight(630));
}

}  // namespace
}  // namespace flamekit
