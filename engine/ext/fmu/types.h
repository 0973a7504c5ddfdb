/* The types of an FMU's variables, and how their values become ours. */
#ifndef RUBE_EXT_FMU_TYPES_H
#define RUBE_EXT_FMU_TYPES_H

#include "base/type.h"

#include <stddef.h>

enum { FMU_TYPE_COUNT = 16, FMU_LARGEST_VALUE = 8 /* in bytes */ };

struct fmu_type {
    const char *name; /* as in the functions that get and set it */
    size_t size;
    int version; /* of FMI: 2 or 3 */
    enum type ours;
    enum { FMU_FLOATING, FMU_SIGNED, FMU_UNSIGNED, FMU_POINTER } form;
};

extern const struct fmu_type fmu_types[FMU_TYPE_COUNT];

/* By its name in a description. NULL for one that we have no values of, such as Binary. */
const struct fmu_type *fmu_type_named(int version, const char *name);

/* These are for all types but strings. */
bool fmu_type_holds(const struct fmu_type *type, double value);
void fmu_type_store(const struct fmu_type *type, void *values, size_t index, double value);
double fmu_type_load(const struct fmu_type *type, const void *values, size_t index);

#endif
