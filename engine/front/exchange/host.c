#include "front/exchange/host.h"

#include "base/text.h"
#include "expr/builtins.h"
#include "expr/lexer.h"
#include "front/identifier.h"
#include "front/xslt.h"

#include <libxml/xpathInternals.h>
#include <libxslt/extensions.h>

/* ---- Names ---------------------------------------------------------------------------------- */

static const char *as_identifier(struct arena *arena, const char *text)
{
    const char *id = identifier_from(arena, text);
    struct symbol builtin;
    return !id ? "_" : builtin_find(id, false, &builtin) ? arena_format(arena, "%s_", id) : id;
}

static bool claim(struct exchange *job, const char *scope, const char *id)
{
    size_t known = job->taken.list.count;
    return names_add(&job->taken, arena_format(job->arena, "%s\1%s", scope, id)) == known;
}

const char *exchange_name(struct exchange *job, const char *scope, const char *text,
                          const char *sort)
{
    struct arena *arena = job->arena;
    uint32_t request =
        names_add(&job->requests, arena_format(arena, "%s\1%s\1%s", scope, sort, text));
    if (request == job->answers.count) {
        const char *stem = as_identifier(arena, text), *id = stem;
        /* After a few twins, the request's own number saves counting past them all. */
        for (unsigned twin = 2; !claim(job, scope, id); twin++)
            id = arena_format(arena, "%s_%u", stem, twin < 10 ? twin : request + twin);
        vec_push(arena, &job->answers, id);
    }
    return job->answers.items[request];
}

/* ---- The functions of all stylesheets ------------------------------------------------------- */

static const char *host_error(const struct host_call *call)
{
    diag_error(call->job->diag, call->origin, "%s", call->argument[1]);
    return "";
}

static const char *host_warning(const struct host_call *call)
{
    diag_warning(call->job->diag, call->origin, "%s", call->argument[1]);
    return "";
}

static const char *host_name(const struct host_call *call)
{
    return exchange_name(call->job, call->argument[0], call->argument[1], call->argument[2]);
}

static const char *host_quoted(const struct host_call *call)
{
    return quoted_literal(call->job->arena, call->argument[0]);
}

static const struct host_function common_functions[] = {{"error", host_error},
                                                        {"warning", host_warning},
                                                        {"name", host_name},
                                                        {"quoted", host_quoted},
                                                        {0}};

/* ---- Calling them --------------------------------------------------------------------------- */

struct dispatcher {
    struct exchange *job;
    const struct host_function *functions;
    bool exhausted;

    /* Of the call in progress. */
    const struct host_function *function;
    struct host_call call;
    const char *result;
};

static const struct host_function *function_named(const struct host_function *functions,
                                                  const char *name)
{
    for (; functions && functions->name; functions++)
        if (same(functions->name, name))
            return functions;
    return NULL;
}

static struct origin origin_of_node(const struct exchange *job, const xmlNode *node)
{
    const xmlNode *element = node;
    while (element && element->type != XML_ELEMENT_NODE)
        element = element->parent;
    if (!element || !element->doc->URL)
        return origin_of_file(job->path);
    struct origin origin = xml_origin(job->arena, element);
    return node->type == XML_ATTRIBUTE_NODE ? origin_of_part(origin, (const char *)node->name)
           : node != element                ? origin_of_part(origin, ORIGIN_TEXT)
                                            : origin;
}

static void make_call(void *context)
{
    struct dispatcher *dispatcher = context;
    struct host_call call = dispatcher->call;
    for (size_t i = 0; i < MOST_HOST_ARGUMENTS; i++)
        call.argument[i] = call.argument[i] ? arena_strdup(call.job->arena, call.argument[i]) : "";
    call.origin = origin_of_node(call.job, call.node);
    dispatcher->result = dispatcher->function->call(&call);
}

static xmlNode *first_node(const xmlXPathObject *value, xmlNode *otherwise)
{
    const xmlNodeSet *set = value->type == XPATH_NODESET ? value->nodesetval : NULL;
    return set && set->nodeNr && set->nodeTab[0]->type != XML_NAMESPACE_DECL ? set->nodeTab[0]
                                                                             : otherwise;
}

/* Nothing may unwind through libxslt. */
static void dispatch(xmlXPathParserContext *xpath, int count)
{
    struct dispatcher *dispatcher = xsltXPathGetTransformContext(xpath)->_private;
    const char *name = (const char *)xpath->context->function;
    const struct host_function *own = function_named(dispatcher->functions, name);
    dispatcher->function = own ? own : function_named(common_functions, name);
    dispatcher->call = (struct host_call){dispatcher->job, .node = xpath->context->node};
    xmlChar *arguments[MOST_HOST_ARGUMENTS] = {0};
    if (count > MOST_HOST_ARGUMENTS) {
        xmlXPathErr(xpath, XPATH_INVALID_ARITY);
        return;
    }
    for (int i = count; i-- > 0;) {
        if (i == 0)
            dispatcher->call.node = first_node(xpath->value, dispatcher->call.node);
        arguments[i] = xmlXPathPopString(xpath);
        dispatcher->call.argument[i] = (const char *)arguments[i];
        dispatcher->exhausted |= !arguments[i];
    }
    dispatcher->exhausted =
        dispatcher->exhausted || !arena_protect(dispatcher->job->arena, make_call, dispatcher);
    valuePush(xpath, xmlXPathNewCString(dispatcher->exhausted ? "" : dispatcher->result));
    for (int i = 0; i < count; i++)
        xmlFree(arguments[i]);
}

static void offer(struct arena *arena, xsltTransformContext *transform,
                  const struct host_function *functions)
{
    for (; functions && functions->name; functions++)
        if (xsltRegisterExtFunction(transform, BAD_CAST functions->name, BAD_CAST HOST_NAMESPACE,
                                    dispatch) != 0)
            arena_exhausted(arena);
}

xmlDoc *exchange_transform(struct exchange *job, const char *stylesheet, xmlDoc *source,
                           const struct host_function *functions)
{
    size_t errors = diag_errors(job->diag);
    struct dispatcher dispatcher = {job, functions, .exhausted = false};
    xslt_enable_exslt();
    xsltTransformContext *transform = xslt_prepare(job->arena, stylesheet, source, job->diag);
    if (!transform)
        return NULL;
    transform->_private = &dispatcher;
    offer(job->arena, transform, common_functions);
    offer(job->arena, transform, functions);
    xmlDoc *result = xslt_apply(job->arena, transform, job->diag);
    if (dispatcher.exhausted)
        arena_exhausted(job->arena);
    if (!result || diag_errors(job->diag) != errors)
        return NULL;
    xml_set_url(job->arena, result, job->path);
    return result;
}
