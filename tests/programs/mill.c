// The native method of Mill.java.
#include <jni.h>

static volatile long sink;

__attribute__((noinline)) static void spin_in_c(void) {
  for (int i = 0; i < 200000; i++) sink = (sink * 31 + i) % 1000003;
}

JNIEXPORT void JNICALL Java_Mill_throughC(JNIEnv* java, jclass mill) {
  spin_in_c();
  (*java)->CallStaticVoidMethod(java, mill,
                                (*java)->GetStaticMethodID(java, mill, "calledBack", "()V"));
  sink++;  // so that the call above is no jump
}
