// Smooths a sensor's log with a moving median, and prints the highest value that is left. It is
// slower than it should be, and docs/tutorial.md finds out why.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kReadings = 40000, kLongestLine = 32, kWindow = 21 };

// Stands in for a file: one reading on each line.
char* make_log(void) {
  char* text = malloc(kReadings * kLongestLine);
  char* end = text;
  for (int i = 0; i < kReadings; ++i) end += sprintf(end, "%.12f\n", 1000 + rand() % 9973 / 97.0);
  return text;
}

int parse_log(const char* text, double* readings) {
  int count = 0;
  for (;;) {
    int length = 0;
    if (sscanf(text, "%lf%n", &readings[count], &length) != 1) return count;
    text += length;
    ++count;
  }
}

int by_value(const void* left, const void* right) {
  const double a = *(const double*)left, b = *(const double*)right;
  return (a > b) - (a < b);
}

double median(const double* readings) {
  double window[kWindow];
  memcpy(window, readings, sizeof window);
  qsort(window, kWindow, sizeof *window, by_value);
  return window[kWindow / 2];
}

double highest_median(const double* readings, int count) {
  double highest = 0;
  for (int i = 0; i + kWindow <= count; ++i) {
    const double value = median(readings + i);
    if (value > highest) highest = value;
  }
  return highest;
}

int main(void) {
  static double readings[kReadings + 1];
  char* text = make_log();
  const int count = parse_log(text, readings);
  printf("%d readings, highest median %.3f\n", count, highest_median(readings, count));
  free(text);
}
