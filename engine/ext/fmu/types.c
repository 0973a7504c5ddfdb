#include "ext/fmu/types.h"

#include "base/text.h"

#include <limits.h>
#include <math.h>

const struct fmu_type fmu_types[FMU_TYPE_COUNT] = {
    {2, "Real", TYPE_NUMBER, sizeof(double), FMU_FLOATING},
    {2, "Integer", TYPE_NUMBER, sizeof(int), FMU_SIGNED},
    {2, "Boolean", TYPE_BOOLEAN, sizeof(int), FMU_SIGNED},
    {2, "String", TYPE_STRING, sizeof(char *), FMU_POINTER},
    {3, "Float64", TYPE_NUMBER, sizeof(double), FMU_FLOATING},
    {3, "Float32", TYPE_NUMBER, sizeof(float), FMU_FLOATING},
    {3, "Int8", TYPE_NUMBER, 1, FMU_SIGNED},
    {3, "Int16", TYPE_NUMBER, 2, FMU_SIGNED},
    {3, "Int32", TYPE_NUMBER, 4, FMU_SIGNED},
    {3, "Int64", TYPE_NUMBER, 8, FMU_SIGNED},
    {3, "UInt8", TYPE_NUMBER, 1, FMU_UNSIGNED},
    {3, "UInt16", TYPE_NUMBER, 2, FMU_UNSIGNED},
    {3, "UInt32", TYPE_NUMBER, 4, FMU_UNSIGNED},
    {3, "UInt64", TYPE_NUMBER, 8, FMU_UNSIGNED},
    {3, "Boolean", TYPE_BOOLEAN, sizeof(bool), FMU_UNSIGNED},
    {3, "String", TYPE_STRING, sizeof(char *), FMU_POINTER},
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
