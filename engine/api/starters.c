#include "api/objects.h"

#include "base/resources.h"

const char *rube_starter(const char *kind, const char *format)
{
    char name[64];
    int length = snprintf(name, sizeof name, "library/starters/%s.%s", kind, format);
    return (size_t)length < sizeof name ? resource_find(name).data : NULL;
}
