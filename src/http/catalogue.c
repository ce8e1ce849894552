/* What this server can do, as data. */
#include "http/handlers.h"

#include "jobs/params_json.h"
#include "samples/samples.h"
#include "support/embed.h"
#include "support/json.h"

#include <faultline/algorithm.h>

EMBED(contract_text, "api/openapi.yaml");

static json_t *tables_of(const fl_algorithm *algorithm)
{
    json_t *names = json_array();
    fl_error absent;
    for (const char *const *name = table_names; *name; name++)
        if (results_check_table(algorithm->name, *name, &absent))
            json_array_append_new(names, json_string(*name));
    return names;
}

bool list_algorithms(exchange *call)
{
    json_t *list = json_array();
    for (const fl_algorithm *const *each = fl_algorithms; *each; each++)
        json_array_append_new(list, json_pack("{s:s, s:s, s:o, s:o}", "name", (*each)->name,
                                              "description", (*each)->description, "params",
                                              params_describe((*each)->params), "outputs",
                                              tables_of(*each)));
    return reply_json(call, MHD_HTTP_OK, json_pack("{s:o}", "algorithms", list));
}

static json_t *settings_of(const sample *source)
{
    json_t *list = json_array();
    for (const sample_setting *each = source->settings; each->name; each++)
        json_array_append_new(list, json_pack("{s:s, s:s, s:o}", "name", each->name, "algorithm",
                                              each->algorithm, "params",
                                              json_loads(each->params, 0, NULL)));
    return list;
}

bool list_samples(exchange *call)
{
    json_t *list = json_array();
    for (const sample *const *each = samples; *each; each++)
        json_array_append_new(
            list, json_pack("{s:s, s:s, s:s?, s:o, s:o}", "name", (*each)->name, "description",
                            (*each)->description, "credit", (*each)->credit, "params",
                            params_describe((*each)->params), "settings", settings_of(*each)));
    return reply_json(call, MHD_HTTP_OK, json_pack("{s:o}", "samples", list));
}

bool get_contract(exchange *call)
{
    return reply_text(call, MHD_HTTP_OK, "application/yaml", contract_text);
}
