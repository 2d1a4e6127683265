// A stand-in for a compiler. Each argument is a program, whose first letter says what to do with it.
#ifdef LIBRARY
extern "C" int dprintf(int, const char *, ...);
extern "C" int raise(int);

namespace llvm {
struct LICMPass {
  int run(char);
};
int rareFold(int);

int LICMPass::run(char program) {
  if (program == 'r')
    return rareFold(program);
  if (program == 't')
    raise(5); // SIGTRAP
  if (program == 'd')
    __builtin_debugtrap();
  while (program == 'h') {
  }
  return 1;
}

int rareFold(int x) { return x + 1; }

int compile(const char *program) {
  dprintf(2, "BISECT: running pass (1) licm on %s\n", program);
  return LICMPass().run(program[0]);
}
} // namespace llvm
#endif

#ifdef TOOL
extern "C" int printf(const char *, ...);
extern "C" void (*signal(int, void (*)(int)))(int);
namespace llvm {
int compile(const char *);
}

int main(int count, char **programs) {
  signal(5, nullptr); // sets the action of SIGTRAP, as LLVM does
  for (int i = 1; i < count && programs[i][0] != '-'; i++)
    printf("%d ", llvm::compile(programs[i]));
}
#endif
