#include "ext/fmu/types.h"

#include "base/text.h"

#include <limits.h>
#include <math.h>

const struct fmu_type fmu_types[FMU_TYPE_COUNT] = {
    {"Real", sizeof(double), 2, TYPE_NUMBER, FMU_FLOATING},
    {"Integer", sizeof(int), 2, TYPE_NUMBER, FMU_SIGNED},
    {"Boolean", sizeof(int), 2, TYPE_BOOLEAN, FMU_SIGNED},
    {"String", sizeof(char *), 2, TYPE_STRING, FMU_POINTER},
    {"Float64", sizeof(double), 3, TYPE_NUMBER, FMU_FLOATING},
    {"Float32", sizeof(float), 3, TYPE_NUMBER, FMU_FLOATING},
    {"Int8", 1, 3, TYPE_NUMBER, FMU_SIGNED},
    {"Int16", 2, 3, TYPE_NUMBER, FMU_SIGNED},
    {"Int32", 4, 3, TYPE_NUMBER, FMU_SIGNED},
    {"Int64", 8, 3, TYPE_NUMBER, FMU_SIGNED},
    {"UInt8", 1, 3, TYPE_NUMBER, FMU_UNSIGNED},
    {"UInt16", 2, 3, TYPE_NUMBER, FMU_UNSIGNED},
    {"UInt32", 4, 3, TYPE_NUMBER, FMU_UNSIGNED},
    {"UInt64", 8, 3, TYPE_NUMBER, FMU_UNSIGNED},
    {"Boolean", sizeof(bool), 3, TYPE_BOOLEAN, FMU_UNSIGNED},
    {"String", sizeof(char *), 3, TYPE_STRING, FMU_POINTER},
};

const struct fmu_type *fmu_type_named(int version, const char *name)
{
    if (same(name, "Enumeration"))
        name = version == 2 ? "Integer" : "Int64";
    for (const struct fmu_type *type = fmu_types; type < fmu_types + FMU_TYPE_COUNT; type++)
        if (type->version == version && same(type->name, name))
            return type;
    return NULL;
}

/* How many values a whole type has. */
static double span_of(const struct fmu_type *type)
{
    return ldexp(1, (int)type->size * CHAR_BIT);
}

bool fmu_type_holds(const struct fmu_type *type, double value)
{
    if (type->form == FMU_FLOATING)
        return !isnan(value);
    double least = type->form == FMU_SIGNED ? -span_of(type) / 2 : 0;
    return value == floor(value) && value >= least && value < least + span_of(type);
}

void fmu_type_store(const struct fmu_type *type, void *values, size_t index, double value)
{
    if (type->form == FMU_FLOATING) {
        if (type->size == sizeof(double))
            ((double *)values)[index] = value;
        else
            ((float *)values)[index] = (float)value;
        return;
    }
    uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    if (type->size == sizeof(uint8_t))
        ((uint8_t *)values)[index] = (uint8_t)bits;
    else if (type->size == sizeof(uint16_t))
        ((uint16_t *)values)[index] = (uint16_t)bits;
    else if (type->size == sizeof(uint32_t))
        ((uint32_t *)values)[index] = (uint32_t)bits;
    else
        ((uint64_t *)values)[index] = bits;
}

double fmu_type_load(const struct fmu_type *type, const void *values, size_t index)
{
    if (type->form == FMU_FLOATING)
        return type->size == sizeof(double) ? ((const double *)values)[index]
                                            : ((const float *)values)[index];
    uint64_t bits = type->size == sizeof(uint8_t)    ? ((const uint8_t *)values)[index]
                    : type->size == sizeof(uint16_t) ? ((const uint16_t *)values)[index]
                    : type->size == sizeof(uint32_t) ? ((const uint32_t *)values)[index]
                                                     : ((const uint64_t *)values)[index];
    uint64_t sign = (uint64_t)1 << (type->size * CHAR_BIT - 1);
    if (type->ours == TYPE_BOOLEAN)
        return bits != 0;
    return type->form == FMU_SIGNED ? (double)(int64_t)((bits ^ sign) - sign) : (double)bits;
}
