#include "support/telemetry.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const double bucket_bounds[] = {0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300, 3600};

typedef struct {
    char labels[128];
    uint64_t count, buckets[FL_COUNT(bucket_bounds)];
    double seconds;
} series;

static series *series_at(const tally *self, size_t index)
{
    return index < self->series.length / sizeof(series) ? (series *)self->series.bytes + index
                                                        : NULL;
}

static series *find_or_add(tally *self, const series *wanted)
{
    size_t index = 0;
    for (series *each; (each = series_at(self, index)); index++)
        if (strcmp(each->labels, wanted->labels) == 0)
            return each;
    fl_buffer_append(&self->series, wanted, sizeof *wanted);
    return series_at(self, index);
}

void tally_add(tally *self, double seconds, const char *labels, ...)
{
    series wanted = {0};
    va_list arguments;
    va_start(arguments, labels);
    vsnprintf(wanted.labels, sizeof wanted.labels, labels, arguments);
    va_end(arguments);

    pthread_mutex_lock(&self->lock);
    series *found = find_or_add(self, &wanted);
    if (found) {
        found->count++;
        found->seconds += seconds;
        for (size_t i = 0; i < FL_COUNT(bucket_bounds); i++)
            found->buckets[i] += seconds <= bucket_bounds[i];
    }
    pthread_mutex_unlock(&self->lock);
}

static void print_heading(fl_buffer *out, const char *name, const char *help, const char *type)
{
    fl_buffer_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void print_histogram(fl_buffer *out, const char *name, const series *one)
{
    for (size_t i = 0; i < FL_COUNT(bucket_bounds); i++)
        fl_buffer_format(out, "%s_bucket{%s,le=\"%g\"} %" PRIu64 "\n", name, one->labels,
                         bucket_bounds[i], one->buckets[i]);
    fl_buffer_format(out, "%s_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", name, one->labels, one->count);
    fl_buffer_format(out, "%s_sum{%s} %.6f\n", name, one->labels, one->seconds);
    fl_buffer_format(out, "%s_count{%s} %" PRIu64 "\n", name, one->labels, one->count);
}

void tally_print(tally *self, fl_buffer *out)
{
    const series *each;
    pthread_mutex_lock(&self->lock);
    print_heading(out, self->counter_name, self->counter_help, "counter");
    for (size_t i = 0; (each = series_at(self, i)); i++)
        fl_buffer_format(out, "%s{%s} %" PRIu64 "\n", self->counter_name, each->labels,
                         each->count);
    print_heading(out, self->histogram_name, self->histogram_help, "histogram");
    for (size_t i = 0; (each = series_at(self, i)); i++)
        print_histogram(out, self->histogram_name, each);
    pthread_mutex_unlock(&self->lock);
}

void tally_release(tally *self)
{
    fl_buffer_release(&self->series);
}

void gauge_print(fl_buffer *out, const char *name, const char *help, double value)
{
    print_heading(out, name, help, "gauge");
    fl_buffer_format(out, "%s %.16g\n", name, value);
}
