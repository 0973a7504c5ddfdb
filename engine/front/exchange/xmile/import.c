/* One stylesheet outlines the file, its equations are translated, and another writes the MXL. */
#include "front/exchange/xmile/reader.h"
#include "front/exchange/xmile/xmile.h"

static const char *host_key(const struct host_call *call)
{
    return xmile_key(call->job->arena, call->argument[0]);
}

static const char *host_count(const struct host_call *call)
{
    return arena_format(call->job->arena, "%zu", ++*(size_t *)call->job->data);
}

/* host:key(name) is what all spellings of a name share. host:count() counts its own calls. */
static const struct host_function functions[] = {{"key", host_key}, {"count", host_count}, {0}};

/* The start, the stop and the step may be written with the model's constants. */
static void translate_settings(struct reader *reader, xmlNode *outline)
{
    xml_each_child (setting, xmile_child(outline, "simulation")) {
        struct quantity subject = {.id = "setting", .module = reader->model, .owner = setting};
        struct context context = {reader,   reader->model, xml_origin(reader->arena, setting),
                                  &subject, &subject,      .folds = true};
        struct term term = xmile_translate_element(&context, setting);
        if (!term.is_fixed)
            xmile_fail(&context, "<%s> must be a constant", (const char *)setting->name);
        if (xml_get(setting, "reciprocal"))
            term = term_binary(reader->arena, term_number(reader->arena, 1), TOKEN_DIVIDE, term);
        xml_set(reader->arena, setting, "value", term_text(reader->arena, term));
    }
}

static void write_quantity(struct arena *arena, const struct quantity *quantity)
{
    static const char *const roles[] = {
        [ROLE_CONSTANT] = "constant", [ROLE_AUXILIARY] = "auxiliary", [ROLE_STOCK] = "stock",
        [ROLE_LAG] = "lag",           [ROLE_DRAW] = "draw",           [ROLE_FUNCTION] = "function"};
    const struct {
        const char *name, *value;
    } attributes[] = {{"role", roles[quantity->role]}, {"name", quantity->id},
                      {"label", quantity->label},      {"value", quantity->value},
                      {"input", quantity->input},      {"by", quantity->delay},
                      {"params", quantity->parameters}};
    xmlNode *element = xml_add(arena, quantity->owner, "quantity");
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (attributes[i].value)
            xml_set(arena, element, attributes[i].name, attributes[i].value);
}

static bool translate_outline(struct exchange *job, xmlNode *outline)
{
    size_t errors = diag_errors(job->diag);
    struct reader reader = {job, job->arena, .equations.arena = job->arena};
    xmile_declare(&reader, outline);
    if (diag_errors(job->diag) != errors)
        return false;
    translate_settings(&reader, outline);
    vec_each (struct module *const, module, &reader.modules)
        xmile_define_variables(&(struct context){&reader, .module = *module});
    if (diag_errors(job->diag) != errors)
        return false;
    for (size_t i = 0; xml_get(outline, "limits-outflows") && i < reader.quantities.count; i++)
        xmile_limit_outflows(&reader, reader.quantities.items[i]);
    vec_each (struct quantity *const, quantity, &reader.quantities)
        write_quantity(job->arena, *quantity);
    return true;
}

static xmlDoc *to_mxl(struct exchange *job, xmlDoc *source)
{
    job->data = arena_make(job->arena, size_t);
    xmlDoc *plain = xmile_with_its_files(job, source);
    xmlDoc *outline =
        plain ? exchange_transform(job, "xslt/import/xmile-outline.xsl", plain, functions) : NULL;
    return outline && translate_outline(job, xmlDocGetRootElement(outline))
               ? exchange_transform(job, "xslt/import/xmile.xsl", outline, functions)
               : NULL;
}

const struct foreign_format xmile_format = {"xmile", to_mxl, xmile_from_mxl};
