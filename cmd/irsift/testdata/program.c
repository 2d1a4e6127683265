// Exercises the C library, and the loops that -O2 turns into intrinsics.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct flags { unsigned low : 3; signed middle : 11; unsigned long long high : 45; };
struct node { struct node *next; double weight; char name[8]; };

static int twice(int x) { return 2 * x; }
static int negate(int x) { return -x; }
int (*operations[])(int) = {twice, negate};
volatile int count = 100;

const char *spell(int n) {
  switch (n) { case 0: return "zero"; case 1: return "one"; case 2: return "two"; case 3: return "three"; }
  return "many";
}

int main(int argc, char **argv) {
  int n = count;
  short *values = calloc(n, sizeof *values);
  for (int i = 0; i < n; i++) values[i] = operations[i & 1](i * i - 500);
  values = realloc(values, 2 * n * sizeof *values);
  for (int i = 0; i < n; i++) values[n + i] = values[n - 1 - i] / 3;
  long sum = 0; int least = 0, last = -1; unsigned mixed = 1;
  for (int i = 0; i < 2 * n; i++) { sum += abs(values[i]); least = values[i] < least ? values[i] : least; }
  for (int i = 0; i < n; i++) if (values[i] > 99) last = i;
  for (int i = 0; i < n; i++) mixed = (mixed << 5 | mixed >> 27) ^ __builtin_bswap32(i) ^ __builtin_popcount(mixed);
  printf("%ld %-6d|%d %08X %#o %c %zu %d\n", sum, least, last, mixed, 8, 'a' + argc, strlen(argv[0]) > 0 ? sizeof sum : 0, argv[1] == 0);
  free(values);

  struct flags f; f.low = n; f.middle = -n; f.high = (unsigned __int128)mixed * mixed * mixed >> 40;
  printf("%u %+d %llu\n", f.low, f.middle, (unsigned long long)f.high);

  struct node *list = 0;
  for (int i = 0; i < n / 20; i++) {
    struct node *head = malloc(sizeof *head);
    *head = (struct node){list, 1.0 / (i + 3)};
    strcat(strcpy(head->name, spell(i)), "!");
    list = head;
  }
  for (; list; list = list->next)
    printf("%8s %.3f %e %g %d %td\n", list->name, list->weight, -list->weight, list->weight * 1e-4,
           strcmp(list->name, "one!") == 0, strchr(list->name, '!') - list->name);
  char text[16];
  memmove(strncpy(text, "overlap", sizeof text) + 2, text, n / 20);
  puts(text);
  putchar(memcmp(text, "ovov", n / 25) ? 'n' : 'y');
  exit(0);
}
