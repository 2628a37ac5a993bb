// Preloaded into vpt, this breaks its FAULT_AT'th call that changes a file. FAULT says how:
//   kill     SIGKILL
//   ENOSPC   that call alone fails
//   EROFS    that call and all later ones fail, so cleaning up fails too
//   EBUSY    that call and the next fail, as while another program has the file open
//   stop     SIGSTOP, and the call goes ahead on SIGCONT
//   none     none is broken
//   trace    none is broken, and each is printed
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static int calls;

static int is(const char *fault) { return !strcmp(getenv("FAULT"), fault); }
static int target(void) { return atoi(getenv("FAULT_AT")); }

static int error_at(int number) {
  if (is("EROFS")) return number >= target() ? EROFS : 0;
  if (is("EBUSY")) return number == target() || number == target() + 1 ? EBUSY : 0;
  return is("ENOSPC") && number == target() ? ENOSPC : 0;
}

static int fails(const char *call, const char *path) {
  int number = __atomic_add_fetch(&calls, 1, __ATOMIC_SEQ_CST);
  if (is("trace")) dprintf(STDERR_FILENO, "call: %s %s\n", call, path);
  if (number == target()) {
    dprintf(STDERR_FILENO, "fault: %s %s\n", call, path);
    if (is("kill")) kill(getpid(), SIGKILL);
    if (is("stop")) raise(SIGSTOP);
  }
  if (!error_at(number)) return 0;
  errno = error_at(number);
  return 1;
}

#define WRAP(name, parameters, arguments) \
  int name parameters { return fails(#name, path) ? -1 : REAL(name) arguments; }

WRAP(mkdir, (const char *path, mode_t mode), (path, mode))
WRAP(rmdir, (const char *path), (path))
WRAP(unlink, (const char *path), (path))
WRAP(unlinkat, (int dir, const char *path, int flags), (dir, path, flags))
WRAP(rename, (const char *from, const char *path), (from, path))

// Nothing is really flushed, since no test cuts the power, and thousands of runs would wait for the disk.
int fsync(int file) {
  if (is("kill") || is("EROFS")) return 0; // The same fault at the next call leaves the same files.
  char link[32], path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof path - 1) < 0) return -1;
  return fails("fsync", path) ? -1 : 0;
}

int open64(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return (flags & O_ACCMODE) != O_RDONLY && fails("open", path) ? -1 : REAL(open64)(path, flags, mode);
}

ssize_t write(int file, const void *bytes, size_t size) {
  struct stat found;
  if (file <= STDERR_FILENO || fstat(file, &found) || !S_ISREG(found.st_mode)) return REAL(write)(file, bytes, size);
  // A real fault leaves a torn file.
  if (calls + 1 == target() && !is("stop") && REAL(write)(file, bytes, size / 2) < 0) return -1;
  return fails("write", "") ? -1 : REAL(write)(file, bytes, size);
}
