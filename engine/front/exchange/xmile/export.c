/* The model is lowered, one stylesheet lists its values, their equations are translated, and
 * another writes the XMILE. Starting from DXL leaves components, inheritance and traces to the
 * lowering. */
#include "front/exchange/xmile/writer.h"
#include "front/exchange/xmile/xmile.h"
#include "front/lower.h"
#include "front/xml_parse.h"

#include <math.h>

/* ---- Equations ------------------------------------------------------------------------------ */

static struct term lagged(const struct site *site, const xmlNode *lag)
{
    struct arena *arena = site->writer->arena;
    struct term input = xmile_attribute(site, lag, "value"),
                delay = xmile_attribute(site, lag, "by");
    struct term initial = xmile_attribute(site, lag, "initial");
    if (same(delay.text, "DT") || (delay.is_fixed && delay.is_known && delay.value == 0))
        return xmile_function(arena, "PREVIOUS", (struct term[]){input, initial}, 2);
    return xmile_function(arena, "DELAY", (struct term[]){input, delay, initial}, 3);
}

static struct term stepped(struct writer *writer, const struct entry *entry)
{
    struct arena *arena = writer->arena;
    const xmlNode *variable = entry->value->node;
    struct site start = xmile_site(writer, variable, entry);
    struct term initial = xmile_attribute(&start, variable, "value");
    struct site tick = xmile_site(writer, entry->difference, entry);
    tick.difference = entry->difference;
    tick.locals = arena_copy(arena, &(struct local){"dt", term_name("DT"), tick.locals}, 1,
                             sizeof(struct local));
    return xmile_choice(
        arena, xmile_operation(arena, term_name("TIME"), TOKEN_GREATER, term_name("STARTTIME")),
        xmile_attribute(&tick, entry->difference, "value"), initial);
}

static struct term equation_of(struct writer *writer, const struct entry *entry)
{
    const xmlNode *node = entry->value->node;
    struct site site = xmile_site(writer, node, entry);
    return entry->difference                    ? stepped(writer, entry)
           : same(xml_get(node, "role"), "lag") ? lagged(&site, node)
                                                : xmile_attribute(&site, node, "value");
}

static void translate_families(struct writer *writer)
{
    for (size_t i = 0, count = writer->families.count; i < count; i++) {
        struct family *family = writer->families.items[i];
        vec_each (struct entry *const, entry, &family->entries)
            (*entry)->equation = xmile_text(writer->arena, equation_of(writer, *entry));
        if (family->is_stock)
            xmile_find_flows(writer, family);
    }
}

static void evaluate_settings(struct writer *writer, xmlNode *simulation)
{
    static const char *const names[] = {"start", "end", "step", "max-step"};
    struct site site = xmile_site(writer, simulation, NULL);
    site.folds = true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!xml_get(simulation, names[i]))
            continue;
        struct term term = xmile_attribute(&site, simulation, names[i]);
        if (!term.is_known || !isfinite(term.value))
            xmile_refuse(&site, "XMILE needs a number for '%s'", names[i]);
        xml_set(writer->arena, simulation, names[i], term_number(writer->arena, term.value).text);
    }
}

/* ---- What the second stylesheet reads ------------------------------------------------------- */

static const char *with_commas(struct arena *arena, const string_vec *words)
{
    struct text list = {.arena = arena};
    for (size_t i = 0; i < words->count; i++)
        text_add_format(&list, "%s%s", i ? "," : "", words->items[i]);
    return text_string(&list);
}

/* Arrays with the same subscripts share a dimension, which the first of them names. */
static const char *dimension_of(struct writer *writer, const struct family *family, size_t axis)
{
    struct arena *arena = writer->arena;
    const string_vec *elements = &family->dimensions.items[axis].list;
    uint32_t number = names_add(&writer->dimensions, with_commas(arena, elements));
    if (number < writer->dimension_names.count)
        return writer->dimension_names.items[number];
    const char *noted = family->source
                            ? xml_get(family->source, arena_format(arena, "note-dim%zu", axis + 1))
                            : NULL;
    const char *name =
        xmile_claim(writer, noted ? noted : arena_format(arena, "Dimension_%u", number + 1));
    vec_push(arena, &writer->dimension_names, name);
    xmlNode *dimension = xml_add(arena, writer->root, "dimension");
    xml_set(arena, dimension, "name", name);
    vec_each (const char *const, element, elements)
        xml_set(arena, xml_add(arena, dimension, "element"), "name", *element);
    return name;
}

static void write_family(struct writer *writer, const struct family *family)
{
    struct arena *arena = writer->arena;
    xmlNode *variable = xml_add(arena, writer->root, "variable");
    xml_set(arena, variable, "name", family->name);
    xml_set(arena, variable, "kind",
            family->is_stock                  ? "stock"
            : family->fills || family->drains ? "flow"
                                              : "aux");
    if (family->source)
        xml_set(arena, variable, "of", xml_get(family->source, "id"));
    if (family->is_helper)
        xml_set(arena, variable, "helper", "true");
    if (family->is_non_negative)
        xml_set(arena, variable, "non-negative", "true");
    for (size_t axis = 0; axis < family->dimensions.count; axis++)
        xml_set(arena, xml_add(arena, variable, "dim"), "name", dimension_of(writer, family, axis));
    vec_each (struct entry *const, entry, &family->entries) {
        xmlNode *equation = xml_add(arena, variable, "equation");
        xml_set(arena, equation, "subscript", with_commas(arena, &(*entry)->subscripts));
        xml_add_text(arena, equation, (*entry)->equation);
    }
    vec_each (struct family *const, flow, &family->inflows)
        xml_add_text(arena, xml_add(arena, variable, "inflow"), (*flow)->spelling);
    vec_each (struct family *const, flow, &family->outflows)
        xml_add_text(arena, xml_add(arena, variable, "outflow"), (*flow)->spelling);
}

static bool translate_values(struct exchange *job, xmlNode *root)
{
    struct arena *arena = job->arena;
    size_t errors = diag_errors(job->diag);
    struct writer writer = {job, arena, .root = root};
    writer.ids = writer.taken = writer.tables = writer.dimensions = (struct names){.arena = arena};
    xmile_gather(&writer);
    if (diag_errors(job->diag) != errors)
        return false;
    evaluate_settings(&writer, xmlFirstElementChild(root));
    translate_families(&writer);
    vec_each (struct family *const, family, &writer.families)
        write_family(&writer, *family);
    return diag_errors(job->diag) == errors;
}

/* Makes reports about the elements of a document point into the user's file. */
static xmlNode *restamped(struct arena *arena, xmlDoc *doc)
{
    xmlNode *root = xmlDocGetRootElement(doc);
    for (xmlNode *element = root; element; element = xml_next(element, root))
        if (xml_get(element, "origin"))
            xml_set(arena, element, FOREIGN_STAMP, xml_get(element, "origin"));
    return root;
}

/* The DXL of a model, with a copy of the MXL as its last child for what lowering leaves out. */
static xmlDoc *lowered(struct exchange *job, xmlDoc *source)
{
    struct bytes text;
    xmlDoc *dxl = lower_model(job->arena, source, &text, job->diag)
                      ? xml_parse(job->arena, "", text.data, text.size, job->diag)
                      : NULL;
    if (!dxl)
        return NULL;
    xmlNode *copy = xmlDocCopyNode(xmlDocGetRootElement(source), dxl, 1);
    if (!copy)
        arena_exhausted(job->arena);
    xmlAddChild(restamped(job->arena, dxl), copy);
    return dxl;
}

static const char *host_version(const struct host_call *call)
{
    (void)call;
    return RUBE_VERSION;
}

xmlDoc *xmile_from_mxl(struct exchange *job, xmlDoc *source)
{
    static const struct host_function functions[] = {{"version", host_version}, {0}};
    xmlDoc *dxl = lowered(job, source);
    xmlDoc *values =
        dxl ? exchange_transform(job, "xslt/export/xmile-values.xsl", dxl, NULL) : NULL;
    return values && translate_values(job, restamped(job->arena, values))
               ? exchange_transform(job, "xslt/export/xmile.xsl", values, functions)
               : NULL;
}
