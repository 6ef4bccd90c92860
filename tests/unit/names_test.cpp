// From symbols to the names that are shown, and their shorter forms.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "base/module_kind.h"
#include "base/text.h"
#include "base/unicode.h"
#include "names/dotnet.h"
#include "names/mono.h"
#include "names/ocaml.h"
#include "names/script_place.h"
#include "names/shorten.h"
#include "names/swift.h"
#include "names/tidy.h"

namespace flamekit::test {
namespace {

using Case = std::pair<std::string_view, std::string_view>;

std::string tidy(std::string_view symbol) { return styled_name(symbol, "", NameStyle::tidy); }

TEST(TidyName, DemanglesAndDropsWhatIsNotTheName) {
  constexpr Case kCases[] = {
      // C and C++
      {"main+0x1f", "main"},
      {"read@@GLIBC_2.2.5", "read"},
      {"_ZN5audio3mixEif", "audio::mix"},
      {"__ZN5audio3mixEif", "audio::mix"},
      {"_ZNK5audio6FilterclEi+0x2b", "audio::Filter::operator()"},
      {"_ZN5audio3mixEif$0123456789abcdef0123456789abcdef", "audio::mix"},
      {"_ZN5audio3mixEif.cold", "audio::mix"},
      {"_ZN5audio3mixEif@plt", "audio::mix@plt"},
      {"_ZN12_GLOBAL__N_14stepEv", "(anonymous namespace)::step"},
      {"Slot<void (int)>::fire(int) const &", "Slot<void (int)>::fire"},
      {"run()::{lambda(int)#2}::operator()(int) const", "run()::{lambda(int)#2}::operator()"},
      {"apply(void (*)(int), int)", "apply"},
      {"operator new[](unsigned long)", "operator new[]"},
      {"Log::operator<<(char const*)", "Log::operator<<"},
      {"mix(int, float) (.llvm.87155)", "mix"},
      // Rust
      {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
      {"_ZN4core3fmt5write17h0123456789abcdefE.llvm.42", "core::fmt::write"},
      {"core::fmt::write::h0123456789abcdef", "core::fmt::write"},
      {"_ZN3app4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE", "app::main::{{closure}}"},
      {"_$LT$a..B$u20$as$u20$c..D$GT$::go::h0123456789abcdef", "<a::B as c::D>::go"},
      {"_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar"},
      {"__RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar"},
      {"app::run::h0123456789abcdef (.llvm.155164)+0x25", "app::run"},
      {"app::run::h0123456789a", "app::run"},
      {"_$LT$a..B$LT$T$GT$$GT$::go::h01", "<a::B<T>>::go"},
      {"_$LT$a..B$LT$T$GT$$GT$::head", "<a::B<T>>::head"},
      // module`function
      {"rg`_$LT$a..B$GT$::go::h0123456789abcdef (.llvm.17)+0x15", "rg`<a::B>::go"},
      {"libmix.so.1`_ZN5audio3mixEif+0x4", "libmix.so.1`audio::mix"},
      {"libmix.so.1`mix(int)", "libmix.so.1`mix"},
      // OCaml
      {"camlStdlib__List__map_236", "Stdlib.List.map"},
      {"camlStdlib__List.map_123", "Stdlib.List.map"},
      {"_camlStdlib__List$map_123", "Stdlib.List.map"},
      {"Stdlib.List.map_236", "Stdlib.List.map"},
      {"camlStdlib__list__map_123", "Stdlib.List.map"},
      {"Stdlib.list.map_123", "Stdlib.List.map"},
      {"camlStdlib__print_int_123", "Stdlib.print_int"},
      {"camlDune__exe__Main.step_2_271", "Dune.exe.Main.step_2"},
      {"camlMy_app__run$27_81", "My_app.run'"},
      {"camlMy_app__$2b$21_83", "My_app.+!"},
      {"camlMy_app___hid_238", "My_app._hid"},
      {"camlMy_app__a__b_169", "My_app.a__b"},
      {"camlFoo$add_1", "Foo.add"},
      {"camlFoo$run$$27_1", "Foo.run'"},
      {"camlFoo.map_12_34_code", "Foo.map"},
      {"camlFoo__entry", "Foo.entry"},
      {"camlFoo__fun_251", "Foo.fun_251"},
      {"camlFoo__anon_fn$5bfoo$2eml$3a3$2c4$2d$2d20$5d_57", "Foo.anon_fn[foo.ml:3,4--20]_57"},
      // MSVC
      {"?grow@Pool@app@@QEBAH_K@Z", "app::Pool::grow"},
      {"??2@YAPEAX_K@Z", "operator new"},
      {"??0Pool@@QAE@XZ", "Pool::Pool"},
      {"public: virtual int __cdecl Pool::grow(int)const __ptr64", "Pool::grow"},
      {"class Fn<void __cdecl(int)> __stdcall make<int>(void)", "make<int>"},
      {"public: bool __thiscall Key::operator<(class Key const &)", "Key::operator<"},
      {"`void __cdecl run(void)'::`2'::Local::go", "`void __cdecl run(void)'::`2'::Local::go"},
      // Java
      {"Lnet/Loop;.run(Ljava/nio/Key;Lnet/Chan", "Lnet/Loop;.run"},
      {"Ljava/lang/String;.indexOf(II)I", "Ljava/lang/String;.indexOf"},
      {"java/util/Map.get(Ljava/lang/Object;)[Ljava/lang/Object;", "java/util/Map.get"},
  };
  for (const auto& [symbol, expected] : kCases) EXPECT_EQ(tidy(symbol), expected) << symbol;
}

TEST(TidyName, DropsReturnTypes) {
  constexpr Case kCases[] = {
      {"_ZSt3maxIiERKT_S2_S2_", "std::max<int>"},
      {"unsigned long io::put<char, 2>(char) const", "io::put<char, 2>"},
      {"void io::put<int>", "io::put<int>"},
      {"void io::put<int>(int)@plt", "io::put<int>@plt"},
      {"std::enable_if<(2 > 1), Box<int> >::type make<2>()", "make<2>"},
      {"std::enable_if<(2) < (3), void>::type make<2>()", "make<2>"},
      {"decltype ({parm#1}.size()) count<Bag>(Bag const&)", "count<Bag>"},
      {"(anonymous namespace)::Key (anonymous namespace)::key<1>()",
       "(anonymous namespace)::key<1>"},
      {"char const* constant<1>()", "constant<1>"},
      {"Log& operator<< <int>(Log&, int)", "operator<< <int>"},
      {"void* operator new<Pool>(unsigned long, Pool&)", "operator new<Pool>"},
      {"auto operator\"\" ms<(char)53>()", "operator\"\" ms<(char)53>"},
      {"auto Job::run() const::{lambda(auto:1)#1}::operator()<int>(int) const",
       "Job::run() const::{lambda(auto:1)#1}::operator()<int>"},
      {"void each<int>(int)::'lambda'()::operator()() const",
       "each<int>(int)::'lambda'()::operator()"},
      {"void (*pick<int>(long))(char)", "pick<int>"},
      {"bool (Job::*&&pick<int>(long))() const", "pick<int>"},
      {"char const (&pick<7>(long)) [7]", "pick<7>"},
  };
  for (const auto& [symbol, expected] : kCases) EXPECT_EQ(tidy(symbol), expected) << symbol;
}

TEST(TidyName, TakesNoOtherWordsForAReturnType) {
  for (const std::string_view name :
       {"non-virtual thunk to Box<int>::get", "guard variable for make<int>()::box",
        "Box<int>::operator unsigned long", "Box::operator List<int>", "specialized sort<A>(_:)",
        "static Cart.add<A>(_:)", "block in <main>", "RegExp: a<b>", "new Box<T>",
        "<Box<T> as Drop>::drop", "main.Map[go.shape.struct { a int }]"}) {
    EXPECT_EQ(tidy(name), name);
  }
}

TEST(TidyName, CountsAnOptimizersClonesAsTheirFunction) {
  constexpr Case kCases[] = {
      {"sort.constprop.0.isra.0", "sort"},
      {"sort.part.0.cold", "sort"},
      {"sort.cold", "sort"},
      {"sort.lto_priv.3", "sort"},
      {"sort.__uniq.1234.llvm.5678", "sort"},
      {"a::sort(int) [clone .isra.0] [clone .cold]", "a::sort"},
      {"a::sort(int) (.cold.1)", "a::sort"},
      {"_ZN1a4sortIiEEvT_.constprop.0", "a::sort<int>"},
      {"_ZN1a5splitB5cxx11Ei.cold", "a::split"},
      // These stand for other code, or are the function's own name.
      {"main._omp_fn.0.cold", "main._omp_fn.0"},
      {"a::sort(int) [clone ._omp_fn.1]", "a::sort._omp_fn.1"},
      {"main.part", "main.part"},
      {"app/cache.cold", "app/cache.cold"},
  };
  for (const auto& [symbol, expected] : kCases) EXPECT_EQ(tidy(symbol), expected) << symbol;
  EXPECT_EQ(styled_name("Cache.cold", "/srv/job.py", NameStyle::tidy), "Cache.cold");
}

TEST(NameStyles, FullKeepsWhatTheCompilerAdded) {
  EXPECT_EQ(styled_name("_ZN1a5splitB5cxx11IiEEvT_.cold", "", NameStyle::full),
            "void a::split[abi:cxx11]<int>(int) [clone .cold]");
}

TEST(OcamlName, FromDebugInformationIsLikeThatFromASymbol) {
  constexpr Case kCases[] = {{"Stdlib__list.map", "Stdlib.List.map"},
                             {"Stdlib.print_int", "Stdlib.print_int"},
                             {"Dune__exe__Main.a__b.(fun)", "Dune.exe.Main.a__b.(fun)"},
                             {"Base__", "Base"}};
  for (const auto& [name, expected] : kCases) EXPECT_EQ(dotted_ocaml_name(name), expected);
}

TEST(ScriptPlace, IsFoundOnlyBesideASourceFile) {
  constexpr Case kCases[] = {
      {"run (jobs/a (2).py:12)", "run|jobs/a (2).py|12"},
      {"<module> (a.py)", "<module>|a.py|0"},
      {"_load (<frozen importlib._bootstrap>:7)", "_load|<frozen importlib._bootstrap>|7"},
      {"block (2 levels) in run - /app/a.rb:12", "block (2 levels) in run|/app/a.rb|12"},
      {"run - a.rb line 12", "run|a.rb|12"},
      {"<main> - /app/bin/rails:4", "<main>|/app/bin/rails|4"},
      {"sleep [c function] - (unknown):0", "sleep [c function]||0"},
      {"C:\\app\\a.py:<module>:3", "<module>|C:\\app\\a.py|3"},
      {"GET (example.com:80)", ""},
      {"thread (0x7f01)", ""},
      {"process 7:\"python a.py\"", ""},
      {"lane - 2:30", ""},
      {" (a.py:1)", ""},
  };
  for (const auto& [name, expected] : kCases) {
    const auto place = parse_script_place(name);
    EXPECT_EQ(place ? fmt::format("{}|{}|{}", place->function, place->file, place->line) : "",
              expected)
        << name;
  }
}

TEST(TidyName, KeepsParenthesesAndSignsThatBelongToTheName) {
  for (const std::string_view name :
       {"Filter::operator()", "operator+", "read@plt", "_Zebra", "_Random", "_ZN9truncate",
        "net/http.(*Server).Serve", "core::ptr::drop_in_place<(u8, u8)>", "work (job.py:12)",
        "JS:*parse /srv/app.js:12:3", "RegExp:^(a|b)", "(garbage collector)", "View.draw(in:)",
        "com.example.Cart.add(int)", "-[NSView draw:]"}) {
    EXPECT_EQ(tidy(name), name);
  }
}

TEST(TidyName, LeavesLookalikesAlone) {
  for (const std::string_view name :
       {"caml_call_gc", "caml_apply2", "camlidl_malloc", "camlInit", "camlFoo_stub.0",
        "Form.button_Click_1", "main.step_12", "codec::h264", "list::head", "?", "?what@",
        "closure #1 in run()", "-[NSString(Paths) stem]"}) {
    EXPECT_EQ(tidy(name), name);
  }
  EXPECT_EQ(styled_name("Main.step_12", "/tmp/perf-7.map", NameStyle::tidy), "Main.step_12");
}

TEST(NameStyles, FullKeepsStampsAndDeclarations) {
  EXPECT_EQ(styled_name("camlFoo__bar_12", "", NameStyle::full), "Foo.bar_12");
  EXPECT_EQ(styled_name("?mix@@YAHH@Z", "", NameStyle::full), "int __cdecl mix(int)");
}

TEST(MonoName, IsGuessedFromConventions) {
  constexpr Case kCases[] = {
      {"My_App_Foo__ctor", "My.App.Foo..ctor"},
      {"My_App_Foo_Run_string___int_", "My.App.Foo.Run"},
      {"My_App_Foo_Add_My_App_Line", "My.App.Foo.Add"},
      {"My_App_Foo_get_Total", "My.App.Foo.get_Total"},
      {"My_App_Foo_sort_lines", "My.App.Foo.sort_lines"},
      {"My_App_Foo__Sortm__0_int_int", "My.App.Foo.<Sort>m__0"},
      {"My_App_Foo__Loadd__3_MoveNext", "My.App.Foo.<Load>d__3.MoveNext"},
      {"My_App_Box_1_T_REF_Put_T_REF", "My.App.Box`1<T_REF>.Put"},
      {"My_App_Foo_Make_T_REF_T_REF", "My.App.Foo.Make<T_REF>"},
      {"My_App_Foo_System_IDisposable_Dispose", "My.App.Foo.System.IDisposable.Dispose"},
      {"int_CompareTo_int", "int.CompareTo"},
      {"wrapper_managed_to_native_My_Io_Read_intptr", "(wrapper managed-to-native) My.Io.Read"},
      {"aot_inflated_gens_gens_00gshared_colon_System_dot_RuntimeTypeHandle_declared_by_Shop_Shop_"
       "My_dot_App_My_dot_App_dot_Box_bt_1___dot_ctor_void_this_",
       "My.App.Box`1..ctor"},
      {"aot_wrapper_del_inv_i__System_System_dot_Action_bt_1_le_My_dot_App_dot_Cart_sl_Line_gt__"
       "void_this_cl16_My_2eApp_2eCart_2fLine_",
       "(wrapper) System.Action`1<My.App.Cart.Line>"},
  };
  for (const auto& [symbol, expected] : kCases) {
    EXPECT_EQ(guess_mono_method(symbol, MonoOrigin::unknown).value_or(MonoMethod()).name, expected);
  }
}

TEST(MonoName, IsNotGuessedForC) {
  for (const std::string_view symbol :
       {"mono_metadata_type_hash", "_int_malloc", "int_sqrt", "string_get_size", "GC_malloc",
        "SDL_PollEvent", "FT_Get_Char_Index", "SSL_get_SSL_CTX", "SystemNative_Read", "aot_init",
        "wrapper_alloc_page", "Java_com_app_Main_run", ""}) {
    EXPECT_FALSE(guess_mono_method(symbol, MonoOrigin::unknown)) << symbol;
  }
  EXPECT_FALSE(guess_mono_method("method_addresses", MonoOrigin::mono_module));
}

TEST(MonoName, TakesASourceNameOnlyIfTheSymbolHasItsLetters) {
  const MonoMethod method = match_mono_method("A_B_c_D_int", "A/B_c:D").value_or(MonoMethod());
  EXPECT_EQ(method.name, "A.B_c.D");
  EXPECT_EQ(method.arguments, "int");
  EXPECT_FALSE(match_mono_method("A_Load", "A:Lo"));
  EXPECT_FALSE(match_mono_method("A_Load", "A:Save"));
}

TEST(DotnetName, IsTheSameInEveryTier) {
  constexpr Case kCases[] = {
      {"instance void [Shop] Shop.Cart+Line::Add(string)[OptimizedTier1]", "Shop.Cart.Line.Add"},
      {"instance void [Shop] Shop.Cart+Line::Add(string)[QuickJitted]+0x1c", "Shop.Cart.Line.Add"},
      {"instance void [Shop] Shop.Cart+Line::Add(string)", "Shop.Cart.Line.Add"},
      {"class [Core]System.Text.Rune[] [Shop] Shop.Box`1[System.__Canon]::Open(!0[])[Optimized]",
       "Shop.Box`1.Open"},
      {"stub<12> GenerateResolveStub<GenerateResolveStub>", "(stub) ResolveStub"},
      {"void shop::Cart::add(int)", ""},
      {"void [Shop] ::Add()", ""},
  };
  for (const auto& [symbol, name] : kCases) {
    EXPECT_EQ(styled_dotnet_name(symbol, NameStyle::tidy).value_or(""), name) << symbol;
  }
  EXPECT_EQ(styled_dotnet_name(kCases[0].first, NameStyle::full), "Shop.Cart.Line.Add(string)");
}

TEST(MonoJitName, IsToldFromAScriptsAndAPatterns) {
  constexpr Case kCases[] = {
      {"Shop.Cart/Line:Add (string)", "Shop.Cart.Line.Add"},
      {"(wrapper alloc) object:AllocSmall (intptr,intptr)", "(wrapper alloc) object.AllocSmall"},
      {"Shop.Map`2<int, long>:.ctor ()", "Shop.Map`2<int,long>..ctor"},
      {"parse (app.js:12)", ""},
      {"RegExp:a (b)", ""},
  };
  for (const auto& [symbol, name] : kCases) {
    EXPECT_EQ(styled_mono_jit_name(symbol, NameStyle::tidy).value_or(""), name) << symbol;
  }
}

TEST(SwiftName, IsToldFromOtherNamesWithADollar) {
  for (const std::string_view symbol :
       {"$s3App3runyyF", "_$sSa6appendyyxnF", "$S3App3runyyF", "_T03App3runyyF", "$ss5printyyF"}) {
    EXPECT_TRUE(is_mangled_swift(symbol)) << symbol;
  }
  for (const std::string_view name : {"$scope", "$setViewValue", "$ServerHandler", "$s", "_T0"}) {
    EXPECT_FALSE(is_mangled_swift(name)) << name;
  }
}

TEST(CompactName, DropsAbiTagsAndAnOperatorsTemplateArguments) {
  EXPECT_EQ(compact_name("text::tokenize[abi:cxx11]"), "text::tokenize");
  for (const NameStyle style : {NameStyle::tidy, NameStyle::compact}) {
    EXPECT_EQ(styled_name("[abi:cxx11]", "", style), "[abi:cxx11]");
  }
  EXPECT_EQ(compact_name("std::operator<< <char, std::char_traits<char> >"), "std::operator<<");
  EXPECT_EQ(compact_name("Fn::operator()<int>"), "Fn::operator()");
}

TEST(TidyName, NamesAnUnknownSymbolAfterItsModule) {
  constexpr Case kCases[] = {{"/usr/lib/libc.so.6", "[libc.so.6]"},
                             {"/opt/demo/demo (deleted)", "[demo]"},
                             {"[vdso]", "[vdso]"},
                             {"", "[unknown]"}};
  for (const auto& [module, expected] : kCases) {
    EXPECT_EQ(styled_name("[unknown]", module, NameStyle::tidy), expected);
  }
}

TEST(NameStyles, EachDropsMoreThanTheLast) {
  constexpr std::string_view kSymbol = "_ZN5audio3BusIfE3mixEi+0x10";
  EXPECT_EQ(styled_name(kSymbol, "", NameStyle::raw), kSymbol);
  EXPECT_EQ(styled_name(kSymbol, "", NameStyle::full), "audio::Bus<float>::mix(int)");
  EXPECT_EQ(styled_name(kSymbol, "", NameStyle::tidy), "audio::Bus<float>::mix");
  EXPECT_EQ(styled_name(kSymbol, "", NameStyle::compact), "Bus::mix");
}

TEST(ShorterNames, LoseScopesAndArgumentsButNoLetters) {
  constexpr Case kCases[] = {
      {"main", ""},
      {"[libc.so.6]", ""},
      {"libxul.so[+1f2e7a0]", ""},
      {"/usr/lib/libc.so.6", "lib/libc.so.6 | libc.so.6"},
      {"job.py", ""},
      {"load app.config:12", "load"},
      {"a::Bus<float>::mix", "a::Bus<…>::mix | Bus<…>::mix | Bus::mix | mix"},
      {"void io::put<int>", "io::put<…> | io::put | put"},
      {"a::b::Log::operator<<", "Log::operator<< | operator<<"},
      {"bool a::operator<<int, b<c> >", "a::operator<<…> | a::operator< | operator<"},
      {"a::merge [clone .isra.0]", "merge [clone .isra.0] | merge"},
      {"a::b::Filter::operator()", "b::Filter::operator() | Filter::operator()"},
      {"a::b::step.isra.0", "b::step.isra.0 | step.isra.0"},
      {"<alloc::Vec<T> as core::Drop>::drop",
       "alloc::Vec<…>::drop | Vec<…>::drop | Vec::drop | drop"},
      {"app::main::{{closure}}", "main::{{closure}}"},
      {"app::main::_{{closure}}", "main::_{{closure}}"},
      {"vec::reserve::h0123456789abcdef", "reserve::h0123456789abcdef"},
      {"net/http.(*Server).Serve.func1", "(*Server).Serve.func1 | Serve.func1"},
      {"java/io/Writer:::flush", "Writer:::flush | flush"},
      {"app.Cart$$Lambda$47.3995.run", "Cart$$Lambda$47.3995.run | run"},
      {"App.Scene..ctor(int32)", "App.Scene..ctor(…) | Scene..ctor(…) | Scene..ctor | .ctor"},
      {"JS:*parse /srv/app.js:12:3", "parse (app.js:12:3) | parse"},
      {"work (jobs/run.py:12)", "work (run.py:12) | work"},
      {"-[NSView draw:]", "NSView draw: | draw:"},
      {"kernel32.dll`Sleep", "Sleep"},
      {"rg`<Dir as Iterator>::next", "<Dir as Iterator>::next | Dir::next | next"},
      {"Stdlib.List.map", "List.map | map"},
      {"Stdlib.List.fun_995", "List.fun_995"},
      {"Lwt.>>=", ">>="},
      {"My.Box`1<T_REF>.Put", "My.Box`1<…>.Put | Box`1<…>.Put | Box`1.Put | Put"},
      {"(wrapper alloc) My.Io.Read", "My.Io.Read | Io.Read | Read"},
      {"`anonymous namespace'::Bus::mix", "Bus::mix | mix"},
      {"closure #1 in Cart.add(_:)", "Cart.add(…) | Cart.add | add"},
      {"App.Cart.total.getter", "Cart.total.getter | total.getter"},
      {"<Unnamed Thread> 0x155005", ""},
  };
  for (const auto& [name, expected] : kCases) {
    EXPECT_EQ(join(shorter_names(name), " | "), expected) << name;
  }
}

TEST(ShorterNames, GetNarrowerWhateverThePunctuation) {
  constexpr std::string_view kPieces[] = {
      "a", "1", "é", "::", ":", ".",  "/",    ";",   " ",        "<",   ">", "(", ")",  "[",
      "]", "{", "}", "`",  "-", "->", " as ", "JS:", "operator", "_ZN", "$", "@", "+0x"};
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string name;
    for (size_t count = random() % 8; count > 0; --count) {
      name += kPieces[random() % std::size(kPieces)];
    }
    size_t width = column_width(name);
    for (const std::string& form : shorter_names(name)) {
      ASSERT_LT(column_width(form), width) << name;
      width = column_width(form);
    }
    ASSERT_NE(styled_name(name, "", NameStyle::compact), "") << name;
    ASSERT_LE(package_of(name).size(), name.size()) << name;
  }
}

TEST(CompactName, KeepsTheInnermostScope) {
  constexpr Case kCases[] = {
      {"main", "main"},
      {"void io::put<int>", "io::put"},
      {"std::vector<std::pair<int, int> >::push_back", "vector::push_back"},
      {"<alloc::Vec<T> as core::Drop>::drop", "Vec::drop"},
      {"core::mem::swap::<u8>", "mem::swap"},
      {"net/http.(*Server).Serve", "(*Server).Serve"},
      {"java.util.HashMap.resize", "HashMap.resize"},
      {"System.List`1.Add", "List`1.Add"},
      {"libc.so.1`read", "read"},
  };
  for (const auto& [name, expected] : kCases) EXPECT_EQ(compact_name(name), expected) << name;
}

TEST(PackageOf, IsTheSameForAllCodeOfOneOwner) {
  constexpr Case kCases[] = {
      {"main", ""},
      {"step.isra.0", ""},
      {"v8::internal::Heap::Scavenge", "v8"},
      {"void v8::internal::Run<v8::Phase>", "v8"},
      {"Bus<float>::mix", "Bus"},
      {"<alloc::Vec<T> as core::Drop>::drop", "alloc"},
      {"runtime.mallocgc", "runtime"},
      {"go.uber.org/zap.(*Logger).Debug", "go.uber.org/zap"},
      {"java.util.HashMap.resize", "java"},
      {"java/util/HashMap:::resize", "java"},
      {"org.apache.kafka.Log.append", "org.apache"},
      {"JS:*parse /srv/app.js:12:3", "/srv/app.js"},
      {"JS:~open node:fs:12:3", "node:fs"},
      {"work (jobs/run.py:12)", "jobs/run.py"},
      {"app.exe`std::rt::lang_start", "std"},
      {"libc.so.1`read", "libc.so.1"},
      {"Stdlib.List.map", "Stdlib"},
      {"(wrapper alloc) System.IO.Read", "System"},
      {"specialized Cart.add(_:)", "Cart"},
  };
  for (const auto& [name, expected] : kCases) EXPECT_EQ(package_of(name), expected) << name;
}

TEST(ModuleKind, TellsTheKernelFromAProcessesSpecialMappings) {
  for (const std::string_view path :
       {"[kernel.kallsyms]", "[nf_tables]", "/boot/vmlinux-6.1", "/lib/modules/ext4.ko.zst"}) {
    EXPECT_TRUE(is_kernel_module(path)) << path;
  }
  for (const std::string_view path :
       {"", "[unknown]", "[vdso]", "[stack]", "[uprobes]", "[JIT] tid 7", "/usr/lib/libc.so.6"}) {
    EXPECT_FALSE(is_kernel_module(path)) << path;
  }
}

TEST(ModuleKind, KnowsWhereJitsPutTheirSymbols) {
  EXPECT_TRUE(is_jit_module("/tmp/perf-4100.map"));
  EXPECT_TRUE(is_jit_module("/opt/demo/jitted-4100-7.so"));
  EXPECT_FALSE(is_jit_module("/usr/bin/perf"));
}

}  // namespace
}  // namespace flamekit::test
