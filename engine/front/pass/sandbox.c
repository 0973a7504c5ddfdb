#include "front/pass/sandbox.h"

#include "base/text.h"
#include "front/linked.h"
#include "front/pass/complaints.h"
#include "front/xml_parse.h"
#include "front/xslt.h"

#include <glib.h>
#include <libxslt/documents.h>
#include <libxslt/transform.h>
#include <libxslt/xsltutils.h>
#include <pthread.h>

enum { MOST_MEGABYTES = 1000 };

struct sandbox {
    struct arena *arena;
    rube_diagnostics *diag;
    const char *path, *folder; /* the latter is absolute, and ends in a slash */
    struct outcome *outcome;
    struct complaints complaints;
    bool exhausted;
};

/* ---- Files, which libxslt knows by their URLs ------------------------------------------------ */

static const char *absolute(struct arena *arena, const char *path)
{
    return arena_defer(arena, g_free, g_canonicalize_filename(path, NULL));
}

static const char *url_of(struct arena *arena, const char *path)
{
    return arena_defer(arena, g_free, g_filename_to_uri(absolute(arena, path), NULL, NULL));
}

/* From the stylesheet's folder; NULL if the URL leads anywhere else. */
static const char *name_in_folder(const struct sandbox *sandbox, const char *url)
{
    char *path = strncmp(url, "file:///", strlen("file:///")) == 0
                     ? g_filename_from_uri(url, NULL, NULL)
                     : NULL;
    const char *whole =
        path ? absolute(sandbox->arena, arena_defer(sandbox->arena, g_free, path)) : "";
    size_t length = strlen(sandbox->folder);
    return strncmp(whole, sandbox->folder, length) == 0 ? whole + length : NULL;
}

static const char *path_of(void *context, const char *url)
{
    const struct sandbox *sandbox = context;
    const char *name = name_in_folder(sandbox, url);
    return name ? path_beside(sandbox->arena, sandbox->path, name) : NULL;
}

static bool is_instruction(const xmlNode *node)
{
    return node->type == XML_ELEMENT_NODE && node->ns &&
           xmlStrEqual(node->ns->href, XSLT_NAMESPACE);
}

/* The stamp is an attribute value template, in which braces count. */
static void stamp_literal(struct arena *arena, xmlNode *element, const char *path)
{
    const char *place = arena_format(arena, "%s:%ld", path, xmlGetLineNo(element));
    struct text stamp = {.arena = arena};
    for (const char *at = place; *at; at++)
        text_add_bytes(&stamp,
                       *at == '{'   ? "{{"
                       : *at == '}' ? "}}"
                                    : at,
                       strchr("{}", *at) ? 2 : 1);
    xml_set(arena, element, FOREIGN_STAMP, text_string(&stamp));
    if (element->ns && same((const char *)element->ns->href, MXL_NAMESPACE) &&
        xml_get(element, "origin") && strncmp(xml_get(element, "origin"), path, strlen(path)) == 0)
        xml_unset(element, "origin"); /* parsing has put it there */
}

/* What stands beside the templates is data, and stays as it is. */
static void stamp_literals(struct arena *arena, xmlNode *root, const char *path)
{
    xml_each_child (part, root)
        for (xmlNode *element = part; is_instruction(part) && element;
             element = xml_next(element, part))
            if (!is_instruction(element))
                stamp_literal(arena, element, path);
}

/* NULL if an error has been reported. */
static xmlDoc *parse(struct sandbox *sandbox, const char *path, struct bytes bytes,
                     bool is_stylesheet)
{
    struct arena *arena = sandbox->arena;
    xmlDoc *doc = xml_parse(arena, path, bytes.data, bytes.size, sandbox->diag);
    if (!doc)
        return NULL;
    if (is_stylesheet)
        stamp_literals(arena, xmlDocGetRootElement(doc), path);
    xml_set_url(arena, doc, url_of(arena, path));
    vec_push(arena, &sandbox->outcome->files, path);
    return doc;
}

struct request {
    struct sandbox *sandbox;
    const char *url;
    bool is_stylesheet;
    xmlDoc *doc;
};

static void fetch(void *context)
{
    struct request *request = context;
    struct sandbox *sandbox = request->sandbox;
    const char *name = name_in_folder(sandbox, request->url),
               *path = path_of(sandbox, request->url);
    struct bytes bytes;
    const char *fault = name ? read_linked(sandbox->arena, sandbox->path, name, MOST_MEGABYTES,
                                           &bytes, sandbox->diag)
                             : LINK_LEADS_OUTSIDE;
    if (fault && same(fault, LINK_LEADS_OUTSIDE))
        fault = "a stylesheet can read only the files in its own folder and below";
    if (fault)
        complain(&sandbox->complaints, arena_format(sandbox->arena, "cannot read '%s': %s",
                                                    path ? path : request->url, fault));
    else
        request->doc = parse(sandbox, path, bytes, request->is_stylesheet);
}

/* ---- Hooks ---------------------------------------------------------------------------------- */

/* libxslt loads files, and reports the faults of a stylesheet, only through hooks that the whole
 * process shares and that carry no context. Ours pass on whatever is not for this thread's sandbox.
 */
static _Thread_local struct sandbox *current;
static xsltDocLoaderFunc usual_loader;
static xmlGenericErrorFunc usual_reporter;

/* Nothing may unwind through libxslt. */
static xmlDoc *load(const xmlChar *url, xmlDict *dictionary, int options, void *context,
                    xsltLoadType type)
{
    if (!current)
        return usual_loader(url, dictionary, options, context, type);
    struct request request = {current, (const char *)url, type != XSLT_LOAD_DOCUMENT, NULL};
    current->exhausted |= !arena_protect(current->arena, fetch, &request);
    return request.doc ? xmlCopyDoc(request.doc, 1) : NULL;
}

static void report(void *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (current)
        complaints_hear(&current->complaints, format, text);
    else
        usual_reporter(context, "%s", text);
    g_free(text);
}

static void install_hooks(void)
{
    usual_loader = xsltDocDefaultLoader;
    usual_reporter = xsltGenericError;
    xsltSetLoaderFunc(load);
    xsltSetGenericErrorFunc(xsltGenericErrorContext, report);
}

struct displaced {
    xmlGenericErrorFunc reporter;
    void *context;
};

static void leave(void *object)
{
    const struct displaced *displaced = object;
    xmlSetGenericErrorFunc(displaced->context, displaced->reporter);
    current = NULL;
}

static void hear_xpath(void *complaints, xmlError *error)
{
    if (error->domain == XML_FROM_XPATH && error->message)
        complaints_hear(complaints, "", error->message);
}

/* Until `stay` is freed. The hooks of libxml2 are the thread's own. */
static void enter(struct sandbox *sandbox, struct arena *stay)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_hooks);
    xslt_enable_exslt();
    xml_silence(stay);
    struct displaced *displaced = arena_make(stay, struct displaced);
    *displaced = (struct displaced){xmlGenericError, xmlGenericErrorContext};
    arena_defer(stay, leave, displaced);
    xmlSetGenericErrorFunc(NULL, report);
    xmlSetStructuredErrorFunc(&sandbox->complaints, hear_xpath);
    current = sandbox;
}

/* ---- Running -------------------------------------------------------------------------------- */

static bool apply(struct sandbox *sandbox, xmlDoc *doc, xmlDoc *source)
{
    struct outcome *outcome = sandbox->outcome;
    outcome->stylesheet = xslt_compile(sandbox->arena, doc);
    if (!outcome->stylesheet || outcome->stylesheet->errors)
        return false;
    xsltTransformContext *transform = xslt_begin(sandbox->arena, outcome->stylesheet, source, true);
    xsltSetTransformErrorFunc(transform, NULL, report);
    sandbox->complaints.transform = transform;
    outcome->result =
        xsltApplyStylesheetUser(outcome->stylesheet, source, NULL, NULL, NULL, transform);
    return outcome->result && xml_own(sandbox->arena, outcome->result) &&
           transform->state == XSLT_STATE_OK;
}

bool sandbox_run(struct arena *arena, const char *path, xmlDoc *source, struct outcome *outcome,
                 rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag);
    const char *folder = absolute(arena, path_beside(arena, path, "."));
    struct sandbox sandbox = {
        arena,   diag,
        path,    arena_format(arena, "%s/", same(folder, "/") ? "" : folder),
        outcome, .complaints = {arena, diag, path, path_of, .context = &sandbox}};
    *outcome = (struct outcome){0};
    struct bytes bytes;
    xmlDoc *doc = file_read(arena, path, (struct origin){0}, &bytes, diag)
                      ? parse(&sandbox, path, bytes, true)
                      : NULL;
    if (!doc)
        return false;
    xml_set_url(arena, source, url_of(arena, (const char *)source->URL));
    struct arena *stay = arena_child(arena);
    enter(&sandbox, stay);
    bool is_done = apply(&sandbox, doc, source);
    arena_free(stay);
    if (sandbox.exhausted)
        arena_exhausted(arena);
    complaints_settle(&sandbox.complaints, is_done, diag_errors(diag) != errors);
    return diag_errors(diag) == errors;
}
