#include "kernel/graph.h"

#include "base/text.h"

const struct attribute *item_attribute(const struct item *item, const char *name)
{
    vec_each (const struct attribute, attribute, &item->attributes)
        if (same(attribute->name, name))
            return attribute;
    return NULL;
}

struct source item_source(const struct item *item, const char *name)
{
    const struct attribute *attribute = item_attribute(item, name);
    return attribute ? attribute->source : (struct source){NULL, item->origin};
}

bool item_says(const struct item *item, const char *name, const char *value)
{
    const char *text = item_text(item, name);
    return text && same(text, value);
}
