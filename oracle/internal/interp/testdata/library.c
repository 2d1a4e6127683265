#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int isdigit(int), isascii(int), toascii(int);
void *__memcpy_chk(void *, const void *, size_t, size_t);
char *__stpcpy_chk(char *, const char *, size_t);

static long at(const void *found, const void *start) { return found ? (const char *)found - (const char *)start : -1; }

static void number(const char *text, int base) {
  char *end;
  long n = strtol(text, &end, base);
  printf("%ld %ld %lu\n", n, at(end, text), strtoul(text, 0, base));
}

static double sum(int n, ...) {
  va_list list;
  va_start(list, n);
  double total = va_arg(list, int);
  total += va_arg(list, double);
  total += *va_arg(list, const char *);
  va_end(list);
  return total;
}

int main(void) {
  static const char text[] = "one two one";
  char b[32] = {0};
  printf("%d ", sprintf(b, "%s-%03d", "ab", 7));
  printf("%s %d ", b, 0);
  printf("%d ", snprintf(b, 4, "%s", text));
  printf("%s %d\n", b, snprintf(0, 0, "%x", 4096));
  printf("%ld %ld %ld\n", at(strstr(text, "two"), text), at(strstr(text, "ten"), text), at(strstr(text, ""), text));
  printf("%zu %zu %ld %ld\n", strspn(text, "eno"), strcspn(text, "tw"), at(strpbrk(text, "wt"), text), at(strpbrk(text, "z"), text));
  printf("%ld %ld\n", at(memrchr(text, 'o', 8), text), at(memrchr(text, 'z', 8), text));
  printf("%ld ", at(mempcpy(b, text, 5), b));
  printf("%ld ", at(memccpy(b, text, ' ', 9), b));
  printf("%ld ", at(memccpy(b, text, 'z', 9), b));
  printf("%ld ", at(stpncpy(b, "xy", 6), b));
  printf("%s\n", strncat(b, text, 3));
  bcopy(b, b + 1, 4);
  bzero(b + 4, 2);
  printf("%s ", b);
  printf("%s ", (char *)__memcpy_chk(b, "abc", 4, sizeof b));
  printf("%ld\n", at(__stpcpy_chk(b, "de", sizeof b), b));
  char *copy = strdup(text), *part = strndup(text, 5);
  printf("%s|%s %d\n", copy, part, (int)((size_t)aligned_alloc(64, 64) % 64));
  free(copy);
  free(part);
  printf("%d %ld %d\n", atoi(" -12x"), atol("+7"), atoi("x"));
  number("  0x1fg", 0);
  number("-017 ", 0);
  number("zz!", 36);
  number("1012", 2);
  number(" +", 10);
  printf("%d %ld %d %d %d\n", abs(-3), labs(4), ffs(0), ffs(40), ffsll(1LL << 40));
  printf("%d %d %d %d %d\n", !!isdigit('7'), !!isdigit('/'), !!isascii(127), !!isascii(-1), toascii(200));
  printf("%g\n", sum(3, 1, 0.5, "A"));
  return 0;
}
