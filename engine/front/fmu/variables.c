#include "front/fmu/variables.h"

#include "base/map.h"
#include "base/names.h"
#include "base/number.h"
#include "base/text.h"
#include "ext/fmu/types.h"
#include "front/data.h"
#include "front/identifier.h"

#include <math.h>

enum { MOST_VALUES = 100 * 1000, MOST_DIMENSIONS = 16 };

/* A variable as it is described. */
struct declared {
    const xmlNode *element;
    const xmlNode *typed; /* that names its type and has its start: in FMI 2, a child */
    const char *name;
    const struct fmu_type *type; /* or NULL */
    uint32_t sizes[MOST_DIMENSIONS], rank, length;
    string_vec starts; /* as expressions: none, one for all items, or one for each */
};

/* A port or a parameter. */
struct value {
    const struct declared *declared;
    const char *role, *label;
    const char *wish; /* for its name */
    const char *name;
    const char *start;
    bool continues;     /* the array of the one before */
    uint32_t start_for; /* the input whose start value it is, from 1; or 0 */
};

struct listing {
    struct arena *arena;
    int version;
    struct map by_reference; /* to one more than a structural size */
    VEC(struct value) values;
    struct text lost;
};

static bool says(const xmlNode *element, const char *name, const char *value)
{
    return xml_get(element, name) && same(xml_get(element, name), value);
}

bool fmu_is_true(const char *text)
{
    return text && (same(text, "true") || same(text, "1"));
}

static bool read_count(const xmlNode *element, const char *name, double most, uint32_t *count)
{
    double number = xml_number(element, name, -1);
    bool is_count = number >= 0 && number <= most && number == floor(number);
    *count = is_count ? (uint32_t)number : 0;
    return is_count;
}

/* ---- One variable --------------------------------------------------------------------------- */

static void note_sizes(struct listing *listing, const xmlNode *variables)
{
    uint32_t reference, size;
    xml_each_child (variable, variables)
        if (xml_is(variable, "UInt64") &&
            read_count(variable, "valueReference", UINT32_MAX, &reference) &&
            read_count(variable, "start", MOST_VALUES, &size) &&
            !map_get(&listing->by_reference, reference))
            map_add(&listing->by_reference, listing->arena, reference, size + 1);
}

static bool read_size(const struct listing *listing, const xmlNode *dimension, uint32_t *size)
{
    uint32_t reference;
    if (!read_count(dimension, "valueReference", UINT32_MAX, &reference))
        return read_count(dimension, "start", MOST_VALUES, size);
    *size = map_get(&listing->by_reference, reference) - 1;
    return *size != UINT32_MAX;
}

static bool read_shape(const struct listing *listing, struct declared *declared)
{
    declared->length = 1;
    xml_each_child (dimension, declared->element) {
        if (!xml_is(dimension, "Dimension"))
            continue;
        uint32_t size;
        if (declared->rank == MOST_DIMENSIONS || !read_size(listing, dimension, &size) ||
            (double)size * declared->length > MOST_VALUES)
            return false;
        declared->sizes[declared->rank++] = size;
        declared->length *= size;
    }
    return true;
}

/* NULL if we have no such value. */
static const char *literal(struct arena *arena, enum type type, const char *text)
{
    struct text quoted = {.arena = arena};
    double number;
    if (type == TYPE_BOOLEAN)
        return fmu_is_true(text) ? "true" : "false";
    if (type == TYPE_STRING) {
        add_string_literal(&quoted, text);
        return text_string(&quoted);
    }
    if (same(text, "INF") || same(text, "-INF"))
        return *text == '-' ? "-inf" : "inf";
    return number_parse(text, &number) && !isnan(number)
               ? arena_strdup(arena, number_exact(number).text)
               : NULL;
}

static void read_starts(struct arena *arena, struct declared *declared)
{
    enum type type = declared->type->ours;
    const char *list = xml_get(declared->typed, "start");
    string_vec texts = {0};
    if (list && type == TYPE_STRING)
        vec_push(arena, &texts, list);
    for (const char *word; list && type != TYPE_STRING && (word = next_word(arena, &list));)
        vec_push(arena, &texts, word);
    xml_each_child (start, declared->typed)
        if (xml_is(start, "Start") && xml_get(start, "value"))
            vec_push(arena, &texts, xml_get(start, "value"));
    bool is_sound = texts.count == 1 || texts.count == declared->length;
    vec_each (const char *, text, &texts)
        is_sound &= (*text = literal(arena, type, *text)) != NULL;
    declared->starts = is_sound ? texts : (string_vec){0};
}

/* Items are counted from 1, and the last subscript runs fastest. */
static const char *item_label(struct arena *arena, const struct declared *declared, uint32_t item)
{
    struct text label = {.arena = arena};
    uint32_t stride = declared->length;
    text_add(&label, declared->name);
    for (uint32_t i = 0; i < declared->rank; i++) {
        stride /= declared->sizes[i];
        text_add_format(&label, "%c%u%s", i ? ',' : '[',
                        (unsigned)(item / stride % declared->sizes[i] + 1),
                        i + 1 == declared->rank ? "]" : "");
    }
    return text_string(&label);
}

static void add_values(struct listing *listing, const struct declared *declared, const char *role,
                       const char *suffix)
{
    struct arena *arena = listing->arena;
    const string_vec *starts = &declared->starts;
    for (uint32_t item = 0; item < declared->length; item++) {
        const char *label = item_label(arena, declared, item);
        const char *stem = identifier_from(arena, label);
        bool is_port = same(role, "input") || same(role, "output");
        struct value value = {declared,
                              role,
                              label,
                              .wish = arena_format(arena, "%s%s", stem ? stem : "value", suffix),
                              .start = is_port ? NULL : starts->items[starts->count > 1 ? item : 0],
                              .continues = item > 0,
                              .start_for = same(role, "start") ? (uint32_t)listing->values.count -
                                                                     declared->length + 1
                                                               : 0};
        vec_push(arena, &listing->values, value);
    }
}

static bool is_parameter(const xmlNode *element)
{
    return says(element, "causality", "parameter");
}

static bool is_port(const xmlNode *element)
{
    return says(element, "causality", "input") || says(element, "causality", "output");
}

/* Of a variable that is no parameter. */
static bool takes_start(const xmlNode *element)
{
    return says(element, "causality", "input") ||
           ((says(element, "initial", "exact") || says(element, "initial", "approx")) &&
            !says(element, "variability", "constant") &&
            !says(element, "causality", "structuralParameter"));
}

static void add_roles(struct listing *listing, const struct declared *declared)
{
    const xmlNode *element = declared->element;
    if (is_port(element))
        add_values(listing, declared, xml_get(element, "causality"), "");
    if (!declared->starts.count)
        return;
    if (is_parameter(element))
        add_values(listing, declared,
                   says(element, "variability", "tunable") ? "tunable" : "parameter", "");
    else if (takes_start(element))
        add_values(listing, declared, says(element, "causality", "input") ? "start" : "parameter",
                   "_start");
}

static const char *add_variable(struct listing *listing, const xmlNode *element)
{
    struct arena *arena = listing->arena;
    uint32_t reference;
    if (!is_port(element) && !is_parameter(element) && !takes_start(element))
        return NULL;
    struct declared *declared = arena_make(arena, struct declared);
    *declared = (struct declared){
        element, listing->version == 2 ? xmlFirstElementChild((xmlNode *)element) : element,
        .name = xml_get(element, "name")};
    if (!declared->name || !declared->typed ||
        !read_count(element, "valueReference", UINT32_MAX, &reference))
        return arena_format(arena,
                            "the variable in line %u of its description lacks its name, its "
                            "type or its valueReference",
                            (unsigned)xml_origin(arena, element).line);
    declared->type = fmu_type_named(listing->version, (const char *)declared->typed->name);
    if (declared->type && !xml_get(element, "clocks") && read_shape(listing, declared)) {
        read_starts(arena, declared);
        add_roles(listing, declared);
    } else if (is_port(element) || is_parameter(element)) {
        text_add_format(&listing->lost, "%s'%s'", listing->lost.length ? ", " : "", declared->name);
    }
    return listing->values.count > MOST_VALUES
               ? arena_format(arena, "it has more than %d ports and parameters", MOST_VALUES)
               : NULL;
}

/* ---- Names ---------------------------------------------------------------------------------- */

static bool claim(struct names *taken, struct value *value, const char *name)
{
    size_t count = taken->list.count;
    if (names_add(taken, name) < count)
        return false;
    value->name = name;
    return true;
}

/* A name that needs no change is never lost to one that was changed to be like it. */
static void give_names(struct listing *listing)
{
    struct arena *arena = listing->arena;
    struct names taken = {.arena = arena}, wishes = {.arena = arena};
    uint32_t *twins = arena_array(arena, listing->values.count, uint32_t); /* beside the wishes */
    names_add(&taken, "time");
    names_add(&taken, "inf");
    vec_each (struct value, value, &listing->values)
        if (same(value->wish, value->label))
            claim(&taken, value, value->wish);
    vec_each (struct value, value, &listing->values) {
        if (value->name || claim(&taken, value, value->wish))
            continue;
        uint32_t wish = names_add(&wishes, value->wish);
        while (!claim(&taken, value,
                      arena_format(arena, "%s_%u", value->wish, (unsigned)++twins[wish] + 1)))
            continue;
    }
    vec_each (const struct value, value, &listing->values)
        if (value->start_for)
            listing->values.items[value->start_for - 1].start = value->name;
}

static void write_value(struct arena *arena, xmlNode *interface, const struct value *value)
{
    const struct declared *declared = value->declared;
    xmlNode *variable = xml_add(arena, interface, "variable");
    xml_set(arena, variable, "origin", xml_get(interface, "origin"));
    xml_set(arena, variable, "name", value->name);
    xml_set(arena, variable, "label", value->label);
    xml_set(arena, variable, "role", value->role);
    xml_set(arena, variable, "type", type_name(declared->type->ours));
    xml_set(arena, variable, "as", declared->type->name);
    xml_set(arena, variable, "reference",
            number_exact(xml_number(declared->element, "valueReference", 0)).text);
    if (value->start)
        xml_set(arena, variable, "start", value->start);
    if (value->continues)
        xml_set(arena, variable, "continues", "true");
}

const char *fmu_list_variables(struct arena *arena, xmlNode *interface, int version,
                               const xmlNode *variables, rube_diagnostics *diag)
{
    struct listing listing = {arena, version, .lost.arena = arena};
    note_sizes(&listing, variables);
    xml_each_child (element, variables) {
        const char *fault = add_variable(&listing, element);
        if (fault)
            return fault;
    }
    give_names(&listing);
    vec_each (const struct value, value, &listing.values)
        write_value(arena, interface, value);
    if (listing.lost.length)
        diag_warning(diag, xml_origin(arena, interface),
                     "the block leaves out what is binary, has a clock, or is too large an array: "
                     "%s",
                     text_string(&listing.lost));
    return NULL;
}
