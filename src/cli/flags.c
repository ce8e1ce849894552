#include "cli/flags.h"

#include "cli/machine.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

typedef enum { TEXT, LIST, SWITCH, COUNT, SIZE, DURATION } flag_type;

typedef struct {
    const char *name;
    size_t field;
    flag_type type;
    const char *default_value;
    double minimum, maximum;
    const char *help;
} flag;

#define FIELD(name) offsetof(settings, name)

/* clang-format off */
static const flag flags[] = {
    {"listen", FIELD(listen), TEXT, "127.0.0.1:8080", 0, 0, "HOST:PORT; port 0 picks a free one"},
    {"db", FIELD(db), TEXT, "faultline.db", 0, 0, "an SQLite file, or postgresql://..."},
    {"to", FIELD(to), TEXT, NULL, 0, 0, "where backup and copy write"},
    {"workers", FIELD(workers), COUNT, NULL, 0, 1024, "jobs at once (half the cores, at least 2)"},
    {"threads", FIELD(threads), COUNT, NULL, 1, 1024, "cores that the jobs share (all)"},
    {"memory", FIELD(memory), SIZE, NULL, 0x1p20, 0x1p50, "for uploads, cache and jobs (60% of all)"},
    {"retention", FIELD(retention), DURATION, "0", 0, 1e9, "delete what is older; 0 keeps all"},
    {"lease", FIELD(lease), DURATION, "15", 1, 86400, "until a silent server loses its jobs"},
    {"no-auth", FIELD(no_auth), SWITCH, NULL, 0, 0, "listen beyond loopback without keys"},
    {"cors-origin", FIELD(cors_origin), LIST, NULL, 0, 0, "origins whose pages may call, or *"},
    {"tls-cert", FIELD(tls_cert), TEXT, NULL, 0, 0, "a PEM certificate chain, to serve HTTPS"},
    {"tls-key", FIELD(tls_key), TEXT, NULL, 0, 0, "its PEM private key"},
    {"max-body", FIELD(max_body), SIZE, "1G", 1, 0x1p40, "of a request, after decompression"},
    {"max-nodes", FIELD(max_nodes), COUNT, "20000000", 1, INT32_MAX, "of a graph"},
    {"max-edges", FIELD(max_edges), COUNT, "100000000", 1, INT32_MAX, "of a graph, as listed"},
    {"max-id-length", FIELD(max_id_length), SIZE, "1K", 1, 0x1p20, "of a node id"},
    {"max-nesting", FIELD(max_nesting), COUNT, "64", 1, 512, "of JSON, XML and GML"},
    {"max-connections", FIELD(max_connections), COUNT, "4096", 1, 1e6, "open at once"},
    {"max-queued", FIELD(max_queued), COUNT, "10000", 1, 1e9, "jobs waiting to run"},
    {"max-wait", FIELD(max_wait), DURATION, "300", 0, 86400, "that a request may ask to wait"},
    {"max-run-time", FIELD(max_run_time), DURATION, "1h", 0.001, 1e8, "of a job"},
    {"max-steps", FIELD(max_steps), COUNT, "1000000", 1, 1e9, "of one run of the dynamics"},
    {"max-runs", FIELD(max_runs), COUNT, "100000", 1, 1e5, "of the dynamics in one round"},
    {"max-result", FIELD(max_result), SIZE, "4G", 1, 0x1p40, "of a job's stored result"},
    {"client-timeout", FIELD(client_timeout), DURATION, "30", 1, 86400, "that a client may be idle"},
    {"min-rate", FIELD(min_rate), SIZE, "1K", 1, 0x1p30, "a second that a client must keep up"},
};
/* clang-format on */

static const char *const type_names[] = {[TEXT] = "TEXT", [LIST] = "LIST", [SWITCH] = "",
                                         [COUNT] = "N",   [SIZE] = "SIZE", [DURATION] = "TIME"};

/* NaN for a suffix that the type does not have. */
static double unit_of(flag_type type, const char *suffix)
{
    static const struct {
        flag_type type;
        const char *suffix;
        double factor;
    } units[] = {{SIZE, "K", 0x1p10},   {SIZE, "M", 0x1p20},   {SIZE, "G", 0x1p30},
                 {SIZE, "T", 0x1p40},   {DURATION, "s", 1},    {DURATION, "m", 60},
                 {DURATION, "h", 3600}, {DURATION, "d", 86400}};
    for (size_t i = 0; i < FL_COUNT(units); i++)
        if (units[i].type == type && strcasecmp(units[i].suffix, suffix) == 0)
            return units[i].factor;
    return *suffix ? NAN : 1;
}

static bool set_number(const flag *spec, const char *text, void *field, fl_error *error)
{
    static const char *const kinds[] = {[COUNT] = "a whole number",
                                        [SIZE] = "bytes (or K, M, G)",
                                        [DURATION] = "seconds (or m, h, d)"};
    char *suffix;
    double value = strtod(text, &suffix);
    value *= unit_of(spec->type, suffix);
    if (suffix == text || !(value >= spec->minimum && value <= spec->maximum) ||
        (spec->type == COUNT && value != floor(value)))
        return fl_fail(error, FL_INVALID, "invalid_flag",
                       "--%s is \"%.40s\"; it must be %s from %.16g to %.16g.", spec->name, text,
                       kinds[spec->type], spec->minimum, spec->maximum);
    if (spec->type == DURATION)
        *(double *)field = value;
    else
        *(uint64_t *)field = (uint64_t)value;
    return true;
}

static bool set_flag(const flag *spec, const char *text, settings *chosen, fl_error *error)
{
    void *field = (char *)chosen + spec->field;
    if (spec->type == TEXT || spec->type == LIST) {
        *(const char **)field = text;
        return true;
    }
    if (spec->type != SWITCH)
        return set_number(spec, text, field, error);
    *(bool *)field = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
    return *(bool *)field || strcmp(text, "false") == 0 || strcmp(text, "0") == 0 ||
           fl_fail(error, FL_INVALID, "invalid_flag",
                   "--%s is \"%.40s\"; it must be true or false.", spec->name, text);
}

static const char *from_environment(const flag *spec)
{
    char name[64];
    snprintf(name, sizeof name, "FAULTLINE_%s", spec->name);
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* The flag that `argument` names, as in "--db" or "--db=FILE". */
static const flag *find_flag(const char *argument, fl_error *error)
{
    char name[64];
    size_t dashes = strspn(argument, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument + dashes, "=:"), argument + dashes);
    const char *known[FL_COUNT(flags) + 1] = {0};
    for (size_t i = 0; i < FL_COUNT(flags); i++) {
        if (dashes == 2 && strcmp(flags[i].name, name) == 0)
            return &flags[i];
        known[i] = flags[i].name;
    }
    if (dashes == 2)
        fl_set_unknown(error, "invalid_flag", "flag", name, known);
    else
        fl_set_error(error, FL_INVALID, "invalid_flag", "Expected a --flag, not \"%s\".", name);
    return NULL;
}

static const char *join(const char *list, const char *item, fl_arena *arena)
{
    size_t size = strlen(list) + strlen(item) + 2;
    char *joined = fl_new(arena, char, size);
    if (joined)
        snprintf(joined, size, "%s,%s", list, item);
    return joined;
}

static bool read_arguments(char **arguments, const char **texts, fl_arena *arena, fl_error *error)
{
    for (; *arguments; arguments++) {
        const flag *spec = find_flag(*arguments, error);
        if (!spec)
            return false;
        const char *equals = strchr(*arguments, '='), *value = equals ? equals + 1 : "true";
        if (!equals && spec->type != SWITCH)
            value = *++arguments;
        if (!value)
            return fl_fail(error, FL_INVALID, "invalid_flag", "--%s needs a value.", spec->name);
        const char **text = &texts[spec - flags];
        *text = spec->type == LIST && *text ? join(*text, value, arena) : value;
    }
    return fl_arena_ok(arena, error);
}

bool flags_read(char **arguments, settings *chosen, fl_arena *arena, fl_error *error)
{
    *chosen = (settings){.threads = machine_cores(),
                         .workers = FL_MAX(2, machine_cores() / 2),
                         .memory = machine_memory() / 10 * 6,
                         /* Never flags, which anybody on the machine can read. */
                         .api_keys = getenv("FAULTLINE_API_KEYS"),
                         .read_keys = getenv("FAULTLINE_READ_KEYS")};
    const char *texts[FL_COUNT(flags)] = {0};
    if (!read_arguments(arguments, texts, arena, error))
        return false;
    for (size_t i = 0; i < FL_COUNT(flags); i++) {
        const char *text = texts[i] ? texts[i] : from_environment(&flags[i]);
        text = text ? text : flags[i].default_value;
        if (text && !set_flag(&flags[i], text, chosen, error))
            return false;
    }
    if (!chosen->tls_cert != !chosen->tls_key)
        return fl_fail(error, FL_INVALID, "invalid_flag", "--tls-cert and --tls-key go together.");
    return true;
}

void flags_print_help(FILE *out)
{
    for (const flag *spec = flags; spec < flags + FL_COUNT(flags); spec++) {
        fprintf(out, "  --%s %-*s %s", spec->name, 21 - (int)strlen(spec->name),
                type_names[spec->type], spec->help);
        if (spec->default_value)
            fprintf(out, " (%s)", spec->default_value);
        fputc('\n', out);
    }
    fputs("\nA SIZE takes K, M or G, and a TIME s, m, h or d. Each flag has a twin in the "
          "environment,"
          "\nsuch as FAULTLINE_MAX_BODY. FAULTLINE_API_KEYS and FAULTLINE_READ_KEYS hold\n"
          "comma-separated keys.\n",
          out);
}
