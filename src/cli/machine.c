#include "cli/machine.h"

#include <faultline/memory.h>
#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* The limit in one file: a number, or a quota over its period. Infinite where there is none. */
static double read_limit(const char *folder, const char *file_name)
{
    char path[1024];
    snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", folder, file_name);
    FILE *file = fopen(path, "re");
    double limit = INFINITY, period = 1;
    if (file) {
        if (fscanf(file, "%lf %lf", &limit, &period) < 1)
            limit = INFINITY;
        fclose(file);
    }
    return limit / period;
}

/* The tightest limit of our cgroup and those above it. */
static double cgroup_limit(const char *file_name)
{
    char folder[512] = "";
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (file) {
        if (fscanf(file, "0::%511[^\n]", folder) != 1)
            folder[0] = '\0';
        fclose(file);
    }
    double limit = read_limit(folder, file_name);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        limit = fmin(limit, read_limit(folder, file_name));
    }
    return limit;
}

uint64_t machine_cores(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (uint64_t)fmin(cores, ceil(cgroup_limit("cpu.max")));
}

uint64_t machine_memory(void)
{
    double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double version_one = read_limit("/memory", "memory.limit_in_bytes");
    return (uint64_t)fmin(physical, fmin(cgroup_limit("memory.max"), version_one));
}

void machine_prepare(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }

    /* Left alone, the threshold creeps up and freed graphs stay in each thread's heap. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);

    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is just a full disk */
}
