#include "record/runtimes/python/plumbing.h"

#include "base/text.h"

namespace flamekit::runtimes::python {
namespace {

bool is_evaluation(std::string_view name) {
  return starts_with_any(
      name, {"PyEval_Eval", "PyEval_Vector", "PyEvalFramePushAndInit", "PyEval_MakeFrameVector",
             "TAIL_CALL_", "py_trampoline_evaluator", "builtin_exec", "builtin_eval"});
}

bool is_start(std::string_view name) {
  return starts_with_any(
      name, {"Py_BytesMain", "Py_Main", "Py_RunMain", "pymain_", "PyRun_", "pyrun_", "run_mod",
             "run_eval_code_obj", "run_pyc_file", "pythread_wrapper", "thread_run", "t_bootstrap"});
}

bool is_call(std::string_view name) {
  return name == "call_function" || name == "call_method" || name == "type_call" ||
         starts_with_any(name,
                         {"PyObject_Call",        "PyObject_Vectorcall", "PyObject_FastCall",
                          "PyObject_MakeTpCall",  "PyVectorcall_",       "PyFunction_Vectorcall",
                          "PyCFunction_Call",     "Py_VectorCall",       "cfunction_call",
                          "cfunction_vectorcall", "method_vectorcall",   "vectorcall_",
                          "do_call_core",         "trace_call_function", "object_vacall",
                          "callmethod",           "call_unbound",        "context_run",
                          "partial_call",         "partial_vectorcall"});
}

// From an operator or an attribute to the special method that a class defines for it.
bool is_special_method(std::string_view name) {
  return name == "call_attribute" || name == "property_descr_get" || name == "property_descr_set" ||
         starts_with_any(name, {"slot_", "Py_slot_", "wrapper_call", "wrapperdescr_", "wrap_"});
}

bool is_resumption(std::string_view name) {
  return starts_with_any(name, {"gen_send", "gen_iternext", "gen_throw", "PyGen_am_send",
                                "PyIter_Send", "PyIter_Next", "async_gen_asend_send",
                                "async_gen_asend_iternext", "coro_wrapper_"}) ||
         name == "iternext";
}

}  // namespace

bool is_plumbing(std::string_view symbol) {
  // A compiler names its copies and parts of a function as in `_PyEval_Vector.cold`.
  std::string_view name = take_until(symbol, '.');
  take_prefix(name, "_");
  return is_evaluation(name) || is_start(name) || is_call(name) || is_special_method(name) ||
         is_resumption(name);
}

}  // namespace flamekit::runtimes::python
