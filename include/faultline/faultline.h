/* libfaultline: community detection for any C program. Build a graph, choose an algorithm, run. */
#ifndef FAULTLINE_H
#define FAULTLINE_H

#include <faultline/algorithm.h>
#include <faultline/builder.h>
#include <faultline/partition.h>
#include <faultline/reliability.h>

#define FL_VERSION "1.0.0"

#endif
