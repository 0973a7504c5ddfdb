/* The values of a model, and the names that XMILE gives them. */
#include "front/exchange/xmile/equation.h"
#include "front/exchange/xmile/writer.h"

#include <math.h>

/* ---- Values --------------------------------------------------------------------------------- */

static struct value *value_with_id(const struct writer *writer, const char *id)
{
    uint32_t number = names_find(&writer->ids, id);
    return number == NO_INDEX ? NULL : writer->values.items[number];
}

static const char *scope_around(struct arena *arena, const char *id)
{
    const char *dot = strrchr(id, '.');
    return arena_strndup(arena, id, dot ? (size_t)(dot - id) : 0);
}

struct site xmile_site(struct writer *writer, const xmlNode *node, const struct entry *entry)
{
    struct arena *arena = writer->arena;
    const char *scope = xml_get(node, "scope"), *id = xml_get(node, "id");
    struct site site = {writer, scope ? scope : scope_around(arena, id), xml_origin(arena, node),
                        .subject = entry && entry->family ? entry->family->name : id};
    if (entry && entry->value->is_array) {
        struct local index = {"index", term_number(arena, (double)entry->index), NULL};
        site.locals = arena_copy(arena, &index, 1, sizeof index);
    }
    return site;
}

/* A block stands for its output `out`. */
static struct value *find_in(const struct writer *writer, const char *scope, const char *name,
                             bool callable)
{
    const char *id = arena_format(writer->arena, "%s%s%s", scope, *scope ? "." : "", name);
    struct value *value = value_with_id(writer, id);
    if (!callable && (!value || xml_is(value->node, "scope")))
        value = value_with_id(writer, arena_format(writer->arena, "%s.out", id));
    return value && xml_is(value->node, callable ? "function" : "value") ? value : NULL;
}

struct value *xmile_find_value(const struct site *site, const char *name, bool callable)
{
    const struct writer *writer = site->writer;
    for (const char *scope = site->scope;;) {
        struct value *value = find_in(writer, scope, name, callable);
        if (value || !*scope)
            return value || !callable ? value : find_in(writer, "(library)", name, true);
        const struct value *block = value_with_id(writer, scope);
        const char *outer = block ? xml_get(block->node, "outer") : NULL;
        scope = outer ? outer : scope_around(writer->arena, scope);
    }
}

void xmile_measure(struct writer *writer, struct value *value)
{
    if (value->state != VALUE_UNSEEN)
        return;
    value->state = VALUE_IN_HAND;
    struct site site = xmile_site(writer, value->node, NULL);
    site.folds = true;
    if (xml_get(value->node, "size")) {
        struct term size = xmile_attribute(&site, value->node, "size");
        if (size.is_known && size.value >= 1 && size.value <= MOST_ITEMS)
            value->count = (size_t)size.value;
        else
            xmile_refuse(&site, "XMILE needs a size from 1 to %d that follows from parameters",
                         MOST_ITEMS);
    } else if (xml_get(value->node, "value")) {
        value->count = xmile_items(&site, xmile_code(&site, value->node, "value")).count;
    }
    value->is_array = value->count > 0;
    value->count += !value->is_array;
    value->entries = arena_array(writer->arena, value->count, struct entry);
    for (size_t i = 0; i < value->count; i++)
        value->entries[i] = (struct entry){.value = value, .index = i, .reference = ""};
    value->state = VALUE_MEASURED;
}

static size_t bound_of(const struct site *site, const xmlNode *equation, const char *name,
                       size_t otherwise)
{
    if (!xml_get(equation, name))
        return otherwise;
    struct term bound = xmile_attribute(site, equation, name);
    if (!bound.is_known || !(bound.value >= 0 && bound.value <= MOST_ITEMS))
        xmile_refuse(site, "XMILE needs a '%s' that follows from parameters", name);
    return (size_t)fmin(fmax(bound.value, 0), MOST_ITEMS);
}

static void attach(struct writer *writer, const xmlNode *equation)
{
    struct site site = xmile_site(writer, equation, NULL);
    const struct value *value = xmile_find_value(&site, xml_get(equation, "var"), false);
    if (!value || !same(xml_get(value->node, "role"), "var")) {
        xmile_refuse(&site, "there is no <var> '%s' here", xml_get(equation, "var"));
        return;
    }
    size_t last = bound_of(&site, equation, "to", value->count);
    for (size_t i = bound_of(&site, equation, "from", 0); i <= last && i < value->count; i++) {
        struct entry *entry = &value->entries[i];
        if (entry->rate || entry->difference)
            xmile_refuse(&site, "'%s' has two equations, and XMILE allows one", value->id);
        *(xml_is(equation, "rate") ? &entry->rate : &entry->difference) = equation;
    }
}

/* ---- Names ---------------------------------------------------------------------------------- */

static bool is_among(struct arena *arena, const char *name, const char *words)
{
    return strstr(words, arena_format(arena, ",%s,", xmile_key(arena, name)));
}

const char *xmile_claim(struct writer *writer, const char *wanted)
{
    struct arena *arena = writer->arena;
    static const char reserved[] = ",,time,dt,pi,inf,starttime,stoptime,self,";
    const char *name = wanted;
    for (size_t twin = 2; is_among(arena, name, reserved) ||
                          names_find(&writer->taken, xmile_key(arena, name)) != NO_INDEX;
         twin = twin < 9 ? twin + 1 : twin + writer->taken.list.count)
        name = arena_format(arena, "%s %zu", wanted, twin);
    names_add(&writer->taken, xmile_key(arena, name));
    return name;
}

const char *xmile_spelling(struct arena *arena, const char *name)
{
    static const char words[] =
        ",if,then,else,and,or,not,mod,abs,arccos,arcsin,arctan,cos,exp,int,ln,log10,max,min,sin,"
        "sqrt,tan,exprnd,lognormal,normal,poisson,random,delay,delay1,delay3,delayn,forcst,smth1,"
        "smth3,smthn,trend,pulse,ramp,step,init,previous,mean,rank,size,stddev,sum,";
    struct text spelling = {.arena = arena};
    bool is_plain = !is_digit(*name) && *name != '_' && !is_among(arena, name, words);
    for (const char *at = name; *at; at++) {
        char lower = to_lower(*at);
        is_plain &= (lower >= 'a' && lower <= 'z') || is_digit(*at) || *at == ' ' || *at == '_';
        if (*at == '"' || *at == '\\')
            text_add_char(&spelling, '\\');
        text_add_bytes(&spelling, *at == ' ' ? "_" : at, 1);
    }
    return arena_format(arena, is_plain ? "%s" : "\"%s\"", text_string(&spelling));
}

static bool is_numbered(struct arena *arena, const struct names *dimension, size_t at)
{
    return same(dimension->list.items[at], arena_format(arena, "%zu", at + 1));
}

static void name_family(struct writer *writer, struct family *family, const char *wanted)
{
    struct arena *arena = writer->arena;
    family->name = xmile_claim(writer, wanted);
    family->spelling = xmile_spelling(arena, family->name);
    vec_push(arena, &writer->families, family);
    vec_each (struct entry *const, each, &family->entries) {
        struct entry *entry = *each;
        struct text reference = {.arena = arena};
        text_add(&reference, family->spelling);
        for (size_t i = 0; i < entry->subscripts.count; i++) {
            const struct names *dimension = &family->dimensions.items[i];
            const char *subscript = entry->subscripts.items[i];
            bool is_number = is_numbered(arena, dimension, names_find(dimension, subscript));
            text_add_format(&reference, "%s%s%s", i ? ", " : "[",
                            is_number ? subscript : xmile_spelling(arena, subscript),
                            i + 1 == entry->subscripts.count ? "]" : "");
        }
        entry->family = family;
        entry->reference = text_string(&reference);
    }
}

struct family *xmile_add_family(struct writer *writer, const char *name, const struct family *like)
{
    struct arena *arena = writer->arena;
    struct family *family = arena_make(arena, struct family);
    family->is_helper = true;
    if (like)
        family->dimensions = like->dimensions;
    for (size_t i = 0; i < (like ? like->entries.count : 1); i++) {
        vec_push(arena, &family->entries, arena_make(arena, struct entry));
        if (like)
            vec_last(&family->entries)->subscripts = like->entries.items[i]->subscripts;
    }
    name_family(writer, family, name);
    return family;
}

/* ---- Families ------------------------------------------------------------------------------- */

static bool is_stock(const struct entry *entry)
{
    return same(xml_get(entry->value->node, "role"), "var") && !entry->difference;
}

/* Takes the subscripts off a heading such as `sales[north,2]`, and gives what is left. */
static const char *split_heading(struct arena *arena, struct entry *entry)
{
    const char *heading = xml_get(entry->value->node, "heading"), *open = strrchr(heading, '[');
    if (entry->value->is_array) {
        vec_push(arena, &entry->subscripts, arena_format(arena, "%zu", entry->index + 1));
        return heading;
    }
    if (!open || open == heading || open[strcspn(open, "]")] != ']' || strchr(open, ']')[1])
        return heading;
    for (const char *at = open; *at != ']'; at += 1 + strcspn(at + 1, ",]"))
        vec_push(arena, &entry->subscripts, arena_strndup(arena, at + 1, strcspn(at + 1, ",]")));
    return arena_strndup(arena, heading, (size_t)(open - heading));
}

/* Whether the entries are of one kind, and fill an array row by row. */
static bool find_dimensions(struct arena *arena, struct family *family)
{
    const struct entry *first = family->entries.items[0];
    size_t rank = first->subscripts.count, count = 1;
    for (size_t i = 0; i < rank; i++)
        vec_push(arena, &family->dimensions, (struct names){.arena = arena});
    vec_each (struct entry *const, entry, &family->entries) {
        if ((*entry)->subscripts.count != rank || is_stock(*entry) != is_stock(first))
            return false;
        for (size_t i = 0; i < rank; i++)
            names_add(&family->dimensions.items[i], (*entry)->subscripts.items[i]);
    }
    for (size_t i = rank; i-- > 0 && count <= family->entries.count;) {
        const string_vec *elements = &family->dimensions.items[i].list;
        for (size_t k = 0; k < family->entries.count; k++)
            if (!same(family->entries.items[k]->subscripts.items[i],
                      elements->items[k / count % elements->count]))
                return false;
        count *= elements->count;
    }
    return count == family->entries.count;
}

static void settle(struct writer *writer, struct family *family, const char *name)
{
    const struct entry *first = family->entries.items[0];
    family->source = first->value->node;
    family->is_stock = is_stock(first);
    family->is_helper = xml_get(family->source, "helper");
    name_family(writer, family, name);
    if (!same(family->name, name) && !family->is_helper)
        diag_warning(writer->job->diag, xml_origin(writer->arena, family->source),
                     "'%s' is renamed '%s', since that name is taken in XMILE, which ignores case",
                     name, family->name);
}

static void settle_each(struct writer *writer, const struct family *crowd)
{
    vec_each (struct entry *const, entry, &crowd->entries) {
        const char *heading = xml_get((*entry)->value->node, "heading");
        struct family *own = arena_make(writer->arena, struct family);
        (*entry)->subscripts.count = 0;
        vec_push(writer->arena, &own->entries, *entry);
        settle(writer, own,
               (*entry)->value->is_array
                   ? arena_format(writer->arena, "%s %zu", heading, (*entry)->index)
                   : heading);
    }
}

static void form_families(struct writer *writer, bool of_helpers)
{
    struct arena *arena = writer->arena;
    struct names stems = {.arena = arena};
    VEC(struct family *) crowds = {0};
    vec_each (struct value *const, each, &writer->values) {
        const struct value *value = *each;
        if (!xml_get(value->node, "heading") || !!xml_get(value->node, "helper") != of_helpers)
            continue;
        for (struct entry *entry = value->entries; entry < value->entries + value->count; entry++) {
            uint32_t stem = names_add(&stems, split_heading(arena, entry));
            if (stem >= crowds.count)
                vec_push(arena, &crowds, arena_make(arena, struct family));
            vec_push(arena, &crowds.items[stem]->entries, entry);
        }
    }
    for (size_t i = 0; i < crowds.count; i++) {
        if (find_dimensions(arena, crowds.items[i]))
            settle(writer, crowds.items[i], stems.list.items[i]);
        else
            settle_each(writer, crowds.items[i]);
    }
}

void xmile_gather(struct writer *writer)
{
    struct arena *arena = writer->arena;
    xml_each_child (child, writer->root)
        if ((xml_is(child, "value") || xml_is(child, "function") || xml_is(child, "scope")) &&
            names_add(&writer->ids, xml_get(child, "id")) == writer->values.count)
            vec_push(arena, &writer->values,
                     arena_copy(arena, &(struct value){child, .id = xml_get(child, "id")}, 1,
                                sizeof(struct value)));
    vec_each (struct value *const, value, &writer->values)
        if (xml_is((*value)->node, "value"))
            xmile_measure(writer, *value);
    xml_each_child (child, writer->root)
        if (xml_is(child, "rate") || xml_is(child, "difference"))
            attach(writer, child);
    form_families(writer, false);
    form_families(writer, true);
}
