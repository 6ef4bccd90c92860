// The C side of fibers.ml.
#include <caml/callback.h>
#include <caml/mlvalues.h>

value spin_in_c(value unit) {
  volatile unsigned x = 0;
  for (unsigned i = 0; i < 200000; i++) x = x * 31 + i;
  return unit;
}

value call_back(value function) {
  return Val_long(Long_val(caml_callback(function, Val_unit)) + 1);
}
