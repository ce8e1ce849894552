#include <faultline/context.h>

static double overall(const fl_context *context, double done)
{
    return context->progress_start + context->progress_span * FL_MIN(done, 1);
}

fl_context fl_phase(const fl_context *context, double start, double end)
{
    fl_context phase = *context;
    phase.progress_start = overall(context, start);
    phase.progress_span = overall(context, end) - phase.progress_start;
    return phase;
}

void fl_report_progress(const fl_context *context, double done)
{
    if (!context->monitor)
        return;
    double reached = overall(context, done), shown = context->monitor->progress;
    while (shown < reached &&
           !atomic_compare_exchange_weak(&context->monitor->progress, &shown, reached))
        continue;
}

bool fl_is_cancelled(const fl_context *context)
{
    return context->monitor && context->monitor->cancelled;
}

bool fl_checkpoint(const fl_context *context, double done)
{
    fl_report_progress(context, done);
    if (fl_is_cancelled(context))
        return fl_fail(context->error, FL_CANCELLED, "cancelled", "The run was cancelled.");
    return true;
}
