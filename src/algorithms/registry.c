#include <faultline/algorithm.h>

const fl_algorithm *const fl_algorithms[] = {
    &fl_algorithm_auto,     &fl_algorithm_leiden,
    &fl_algorithm_ser,      &fl_algorithm_rnp,
    &fl_algorithm_rnp_dc,   &fl_algorithm_information_dynamics,
    &fl_algorithm_dynamics, &fl_algorithm_spectrum,
    &fl_algorithm_evaluate, NULL,
};

const fl_algorithm *fl_algorithm_find(const char *name, fl_error *error)
{
    const char *known[FL_COUNT(fl_algorithms)] = {0};
    for (size_t i = 0; fl_algorithms[i]; i++) {
        if (strcmp(fl_algorithms[i]->name, name) == 0)
            return fl_algorithms[i];
        known[i] = fl_algorithms[i]->name;
    }
    fl_set_unknown(error, "unknown_algorithm", "algorithm", name, known);
    return NULL;
}
