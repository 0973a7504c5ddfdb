#include "front/exchange/pnml/pnml.h"

#include "front/exchange/pnml/formulas.h"

/* ---- Import --------------------------------------------------------------------------------- */

/* The job's data are the messages that have been given. */
static bool is_news(const struct host_call *call)
{
    struct names *said = call->job->data;
    size_t known = said->list.count;
    return names_add(said, call->argument[1]) == known;
}

static const char *error_once(const struct host_call *call)
{
    if (is_news(call))
        diag_error(call->job->diag, call->origin, "%s", call->argument[1]);
    return "";
}

static const char *warning_once(const struct host_call *call)
{
    if (is_news(call))
        diag_warning(call->job->diag, call->origin, "%s", call->argument[1]);
    return "";
}

static xmlDoc *to_mxl(struct exchange *job, xmlDoc *source)
{
    static const struct host_function functions[] = {
        {"error-once", error_once}, {"warning-once", warning_once}, {0}};
    struct names said = {.arena = job->arena};
    job->data = &said;
    xmlNode *root = xmlDocGetRootElement(source);
    for (xmlNode *element = root; element; element = xml_next(element, root))
        element->ns = NULL;
    return exchange_transform(job, "xslt/import/pnml.xsl", source, functions);
}

/* ---- Export --------------------------------------------------------------------------------- */

static xmlDoc *from_mxl(struct exchange *job, xmlDoc *source)
{
    return exchange_transform(job, "xslt/export/pnml.xsl", source,
                              formula_functions(job, xmlDocGetRootElement(source)));
}

const struct foreign_format pnml_format = {"pnml", to_mxl, from_mxl};
