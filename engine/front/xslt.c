#include "front/xslt.h"

#include "base/text.h"
#include "front/includes.h"
#include "front/xml_parse.h"

#include <libexslt/exslt.h>
#include <libxslt/documents.h>
#include <libxslt/security.h>
#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>
#include <pthread.h>

void xslt_enable_exslt(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, exsltRegisterAll);
}

/* Holds a stylesheet's document until libxslt has taken it over. */
struct compiled_stylesheet {
    xmlDoc *doc;
    xsltStylesheet *stylesheet;
};

static void free_stylesheet(void *object)
{
    struct compiled_stylesheet *compiled = object;
    if (compiled->stylesheet)
        xsltFreeStylesheet(compiled->stylesheet);
    else
        xmlFreeDoc(compiled->doc);
}

static struct compiled_stylesheet *new_stylesheet(struct arena *arena)
{
    return arena_defer(arena, free_stylesheet, arena_make(arena, struct compiled_stylesheet));
}

static xsltStylesheet *compile_resource(struct arena *arena, const char *name,
                                        rube_diagnostics *diag)
{
    struct compiled_stylesheet *compiled = new_stylesheet(arena);
    compiled->doc = resource_parse(arena, name, diag);
    if (!compiled->doc || !resource_splice_includes(arena, compiled->doc, "href", diag))
        return NULL;
    compiled->stylesheet = xsltParseStylesheetDoc(compiled->doc);
    if (!compiled->stylesheet)
        resource_blame(arena, name, "or one that it includes does not compile as XSLT", diag);
    return compiled->stylesheet;
}

xsltStylesheet *xslt_compile(struct arena *arena, xmlDoc *doc)
{
    struct compiled_stylesheet *compiled = new_stylesheet(arena);
    compiled->doc = xmlCopyDoc(doc, 1);
    if (!compiled->doc)
        arena_exhausted(arena);
    compiled->stylesheet = xsltParseStylesheetDoc(compiled->doc);
    return compiled->stylesheet;
}

static void free_transform(void *transform)
{
    xsltFreeTransformContext(transform);
}

static void free_security(void *security)
{
    xsltFreeSecurityPrefs(security);
}

static void ignore_message(void *context, const char *format, ...)
{
    (void)context, (void)format;
}

static int allow_passed_documents(xsltSecurityPrefs *security, xsltTransformContext *transform,
                                  const char *uri)
{
    (void)security;
    for (const xsltDocument *known = transform->docList; known; known = known->next)
        if (xmlStrEqual(known->doc->URL, BAD_CAST uri))
            return 1;
    return 0;
}

static xsltSecurityPrefs *limit_access(struct arena *arena, bool may_read)
{
    xsltSecurityPrefs *security = arena_defer(arena, free_security, xsltNewSecurityPrefs());
    xsltSetSecurityPrefs(security, XSLT_SECPREF_WRITE_FILE, xsltSecurityForbid);
    xsltSetSecurityPrefs(security, XSLT_SECPREF_CREATE_DIRECTORY, xsltSecurityForbid);
    xsltSetSecurityPrefs(security, XSLT_SECPREF_WRITE_NETWORK, xsltSecurityForbid);
    xsltSetSecurityPrefs(security, XSLT_SECPREF_READ_FILE,
                         may_read ? xsltSecurityAllow : xsltSecurityForbid);
    xsltSetSecurityPrefs(security, XSLT_SECPREF_READ_NETWORK, allow_passed_documents);
    return security;
}

xsltTransformContext *xslt_begin(struct arena *arena, xsltStylesheet *stylesheet, xmlDoc *source,
                                 bool may_read)
{
    xsltSecurityPrefs *security = limit_access(arena, may_read);
    xsltTransformContext *transform =
        arena_defer(arena, free_transform, xsltNewTransformContext(stylesheet, source));
    xsltSetCtxtSecurityPrefs(security, transform);
    xsltSetTransformErrorFunc(transform, NULL, ignore_message);
    transform->initialContextDoc = source;
    return transform;
}

xsltTransformContext *xslt_prepare(struct arena *arena, const char *stylesheet, xmlDoc *source,
                                   rube_diagnostics *diag)
{
    xml_silence(arena);
    xsltStylesheet *compiled = compile_resource(arena, stylesheet, diag);
    return compiled ? xslt_begin(arena, compiled, source, false) : NULL;
}

void xslt_pass_document(struct arena *arena, xsltTransformContext *transform, const char *parameter,
                        xmlDoc *doc)
{
    const char *uri = arena_format(arena, "urn:rube:passed:%s", parameter);
    xml_set_url(arena, doc, uri);
    xsltDocument *known = xsltNewDocument(transform, doc);
    if (!known)
        arena_exhausted(arena);
    known->main = true; /* or libxslt would free it */
    if (xsltQuoteOneUserParam(transform, BAD_CAST parameter, BAD_CAST uri) != 0)
        arena_exhausted(arena);
}

xmlDoc *xslt_apply(struct arena *arena, xsltTransformContext *transform, rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag);
    xmlDoc *source = transform->initialContextDoc;
    xmlDoc *result = xsltApplyStylesheetUser(transform->style, source, NULL, NULL, NULL, transform);
    if (result)
        xml_own(arena, result);
    if (result && transform->state == XSLT_STATE_OK && xmlDocGetRootElement(result))
        return result;
    if (diag_errors(diag) != errors) /* the stylesheet has given its reason */
        return NULL;
    diag_error(diag, origin_of_file((const char *)source->URL),
               "the stylesheet %s failed on this document, most likely for want of memory",
               (const char *)transform->style->doc->URL);
    return NULL;
}
