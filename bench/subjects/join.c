// join N: a hash join whose index is twice the size of a large cache, so nearly every probe waits
// for memory. Only the work of `join_orders` follows N.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { kSlots = 1 << 22, kCustomers = 1 << 21, kRowsInUnit = 400, kBatches = 20 };

struct Customer {
  uint64_t key;
  uint64_t region;
};

static uint64_t mix(uint64_t x) {
  x = (x ^ (x >> 31)) * 0x9e3779b97f4a7c15;
  return x ^ (x >> 29);
}

static struct Customer* slot_of(struct Customer* index, uint64_t key) {
  uint64_t at = mix(key) % kSlots;
  while (index[at].key != 0 && index[at].key != key) at = (at + 1) % kSlots;
  return &index[at];
}

__attribute__((noipa)) static struct Customer* build_index(void) {
  struct Customer* index = calloc(kSlots, sizeof *index);
  for (uint64_t key = 1; index != NULL && key <= kCustomers; ++key)
    *slot_of(index, key) = (struct Customer){key, key % 97};
  return index;
}

// Each row names the customer of the next, as in a chain of referrals.
static uint64_t join(struct Customer* index, uint64_t seed, long rows) {
  for (long row = 0; row < rows; ++row)
    seed = mix(seed + slot_of(index, seed % kCustomers + 1)->region + row);
  return seed;
}

__attribute__((noipa)) static uint64_t join_orders(struct Customer* index, uint64_t seed,
                                                   double units) {
  return join(index, seed, (long)(units * kRowsInUnit));
}

__attribute__((noipa)) static uint64_t join_returns(struct Customer* index, uint64_t seed) {
  return join(index, seed, 50 * kRowsInUnit);
}

int main(int argc, char** argv) {
  struct Customer* index = build_index();
  if (argc != 2 || index == NULL) return 1;
  uint64_t sum = 1;
  for (int batch = 0; batch < kBatches; ++batch)
    sum = join_returns(index, join_orders(index, sum, atof(argv[1])));
  printf("%llu\n", (unsigned long long)sum);
}
