#define _POSIX_C_SOURCE 200809L /* NOLINT: for access */

#include "front/exchange/scxml/references.h"

#include "expr/lexer.h"
#include "ext/javascript/scanner.h"
#include "front/decode.h"
#include "front/linked.h"
#include "front/links.h"
#include "front/xml_parse.h"

#include <libxml/uri.h>
#include <unistd.h>

enum { MOST_CHARTS = 1000, DEEPEST_CHARTS = 40, MOST_MEGABYTES = 64 };

struct completion {
    struct exchange *job;
    size_t charts;
};

/* A document, and those that invoke it. */
struct chart {
    struct completion *whole;
    xmlNode *root;
    const char *path;
    const struct chart *outer;
    unsigned depth;
};

static void complete(struct chart chart);

static struct origin origin_in(const struct chart *chart, const xmlNode *element, const char *part)
{
    return origin_of_part(xml_origin(chart->whole->job->arena, element), part);
}

static bool is_scxml(const xmlNode *element, const char *name)
{
    return xml_is(element, name) && element->ns &&
           same((const char *)element->ns->href, SCXML_NAMESPACE);
}

static bool holds_a_value(const xmlNode *element)
{
    return is_scxml(element, "data") || is_scxml(element, "assign") || is_scxml(element, "content");
}

/* The next element of the same chart, or NULL. Values and other charts are not looked into. */
static xmlNode *next_part(const xmlNode *element, const xmlNode *root)
{
    if (!holds_a_value(element) && !is_scxml(element, "chart"))
        return xml_next(element, root);
    xmlNode *next = NULL;
    for (; !next && element != root; element = element->parent)
        next = xmlNextElementSibling((xmlNode *)element);
    return next;
}

/* ---- Values --------------------------------------------------------------------------------- */

static void free_buffer(void *buffer)
{
    xmlBufferFree(buffer);
}

const char *inner_markup(struct arena *arena, const xmlNode *element)
{
    struct arena *scratch = arena_child(arena);
    xmlBuffer *buffer = arena_defer(scratch, free_buffer, xmlBufferCreate());
    for (xmlNode *node = element->children; node; node = node->next) {
        xmlNode *shown = node;
        xmlDoc *doc = node->doc;
        if (node->type == XML_ELEMENT_NODE) {
            doc = xml_extract(scratch, node);
            shown = xmlDocGetRootElement(doc);
            for (xmlNode *part = shown; part; part = xml_next(part, shown))
                xml_unset(part, FOREIGN_STAMP);
        }
        if (!xmlIsBlankNode(node) && node->type != XML_COMMENT_NODE &&
            xmlNodeDump(buffer, doc, shown, 0, false) < 0)
            arena_exhausted(arena);
    }
    const char *markup = arena_strdup(arena, (const char *)xmlBufferContent(buffer));
    arena_free(scratch);
    return markup;
}

static void free_text(void *text)
{
    xmlFree(text);
}

/* The path in a URI of a file; NULL for any other. */
static const char *path_in(struct arena *arena, const char *uri)
{
    size_t scheme = strcspn(uri, ":/");
    if (strncmp(uri, "file:", strlen("file:")) == 0)
        uri += strlen(strncmp(uri, "file://", strlen("file://")) == 0 ? "file://" : "file:");
    else if (uri[scheme] == ':')
        return NULL;
    return *uri ? arena_defer(arena, free_text, xmlURIUnescapeString(uri, 0, NULL)) : uri;
}

/* Returns NULL, or why it cannot be done. */
static const char *embed_text(const struct chart *chart, xmlNode *element, const char *uri)
{
    struct exchange *job = chart->whole->job;
    const char *name = path_in(job->arena, uri);
    struct bytes bytes;
    const char *fault =
        name ? read_linked(job->arena, chart->path, name, MOST_MEGABYTES, &bytes, job->diag)
             : "a model opens no connections";
    if (fault)
        return same(fault, LINK_LEADS_OUTSIDE)
                   ? "only files in the chart's folder and below are read"
                   : fault;
    const char *path = path_beside(job->arena, chart->path, name);
    const char *text = decode_text(job->arena, path, bytes, job->diag);
    vec_push(job->arena, job->files, path);
    xml_clear(element);
    xml_add_text(job->arena, element, text ? text : "");
    return NULL;
}

/* SCXML refuses a document whose script is missing, but starts one that lacks data. */
static void embed_source(const struct chart *chart, xmlNode *element)
{
    struct exchange *job = chart->whole->job;
    const char *uri = xml_get(element, "src"), *fault = embed_text(chart, element, uri);
    const char *message =
        fault ? arena_format(job->arena, "cannot read '%s': %s", uri, fault) : NULL;
    if (fault && xml_is(element, "script")) {
        diag_error(job->diag, origin_in(chart, element, "src"), "%s", message);
    } else if (fault) {
        diag_warning(job->diag, origin_in(chart, element, "src"),
                     "%s; this will raise error.execution", message);
        xml_set(job->arena, element, "expr",
                arena_format(job->arena, "(function () { throw new Error(%s); })()",
                             quoted_literal(job->arena, message)));
    }
    xml_unset(element, "src");
}

/* ---- Charts --------------------------------------------------------------------------------- */

static void add_chart(const struct chart *chart, xmlNode *invoke, xmlNode *root, const char *path,
                      const char *source)
{
    struct exchange *job = chart->whole->job;
    if (++chart->whole->charts > MOST_CHARTS || chart->depth == DEEPEST_CHARTS) {
        diag_error(job->diag, origin_of_file(job->path),
                   "more than %d charts are invoked, or they nest more than %d deep", MOST_CHARTS,
                   DEEPEST_CHARTS);
        return;
    }
    xmlNode *holder = xml_add(job->arena, invoke, "chart");
    xmlNode *copy = xmlDocCopyNode(root, invoke->doc, 1);
    if (!copy)
        arena_exhausted(job->arena);
    xmlAddChild(holder, copy);
    const char *file = path_name(path), *name = xml_get(root, "name");
    const char *stem = arena_strndup(job->arena, file, strcspn(file, "."));
    xml_set(job->arena, holder, "name",
            name && *name         ? name
            : path == chart->path ? "invoked"
                                  : stem);
    xml_set(job->arena, holder, "source", source);
    complete((struct chart){chart->whole, copy, path, chart, chart->depth + 1});
}

static bool is_in_hand(const struct chart *chart, const char *path)
{
    while (chart && !is_same_file(chart->path, path))
        chart = chart->outer;
    return chart;
}

/* Returns NULL, or why it cannot be done. */
static const char *add_chart_at(const struct chart *chart, xmlNode *invoke, const char *uri)
{
    struct exchange *job = chart->whole->job;
    const char *name = path_in(job->arena, uri);
    const char *path = name ? path_beside(job->arena, chart->path, name) : NULL;
    struct bytes bytes;
    if (!path)
        return "a model opens no connections";
    if (is_in_hand(chart, path))
        return "a chart cannot invoke itself, or one that has invoked it";
    diag_announce_read(job->diag, path);
    if (access(path, R_OK) != 0 ||
        !file_read(job->arena, path, (struct origin){0}, &bytes, diag_aside(job->arena)))
        return "there is no such file to read";
    if (!same(xml_root_name(job->arena, bytes), "scxml"))
        return "it is not SCXML";
    vec_push(job->arena, job->files, path);
    xmlDoc *doc = xml_parse_foreign(job->arena, path, bytes, job->diag);
    if (doc)
        add_chart(chart, invoke, xmlDocGetRootElement(doc), path, uri);
    return NULL;
}

static void add_chart_in_text(const struct chart *chart, xmlNode *invoke, const char *text)
{
    struct arena *arena = chart->whole->job->arena;
    struct bytes bytes = {text, strlen(text)};
    if (!strstr(text, "<scxml") || !same(xml_root_name(arena, bytes), "scxml"))
        return;
    xmlDoc *doc = xml_parse_foreign(arena, chart->path, bytes, diag_aside(arena));
    xmlNode *root = doc ? xmlDocGetRootElement(doc) : NULL;
    for (xmlNode *part = root; part; part = xml_next(part, root))
        xml_set(arena, part, FOREIGN_STAMP, xml_get(invoke, FOREIGN_STAMP));
    if (root)
        add_chart(chart, invoke, root, chart->path, text);
}

static void add_strings(struct arena *arena, struct names *strings, const char *code)
{
    for (const struct js_token *token = js_scan(arena, code ? code : ""); token->kind != JS_END;
         token++)
        if (token->kind == JS_STRING)
            names_add(strings, js_token_text(arena, token));
}

/* All the text that stands in a chart as a value, or as a string in its code. */
static string_vec strings_of(const struct chart *chart)
{
    struct arena *arena = chart->whole->job->arena;
    struct names strings = {.arena = arena};
    for (const xmlNode *part = chart->root; part; part = next_part(part, chart->root)) {
        add_strings(arena, &strings, xml_get(part, "expr"));
        add_strings(arena, &strings, xml_get(part, "srcexpr"));
        if (!is_scxml(part, "script") &&
            (!holds_a_value(part) || xmlFirstElementChild((xmlNode *)part)))
            continue;
        const char *text = xml_text(arena, part);
        add_strings(arena, &strings, text);
        names_add(&strings, text_trimmed(arena, text));
    }
    return strings.list;
}

static void add_named_charts(const struct chart *chart, xmlNode *invoke)
{
    string_vec strings = strings_of(chart);
    vec_each (const char *const, uri, &strings)
        if (same(path_extension(*uri), "scxml") || same(path_extension(*uri), "xml"))
            add_chart_at(chart, invoke, *uri);
}

static void add_held_charts(const struct chart *chart, xmlNode *invoke)
{
    string_vec strings = strings_of(chart);
    vec_each (const char *const, text, &strings)
        add_chart_in_text(chart, invoke, *text);
    for (xmlNode *part = chart->root; part; part = next_part(part, chart->root))
        if (holds_a_value(part) && !xml_is(part->parent, "invoke") &&
            xml_is(xmlFirstElementChild(part), "scxml"))
            add_chart(chart, invoke, xmlFirstElementChild(part), chart->path,
                      inner_markup(chart->whole->job->arena, part));
}

static xmlNode *child_named(const xmlNode *element, const char *name)
{
    xml_each_child (child, element)
        if (xml_is(child, name))
            return child;
    return NULL;
}

/* Returns NULL, or why there is no chart. */
static const char *add_charts(const struct chart *chart, xmlNode *invoke)
{
    xmlNode *content = child_named(invoke, "content");
    if (xml_get(invoke, "src"))
        return add_chart_at(chart, invoke, xml_get(invoke, "src"));
    if (xml_get(invoke, "srcexpr"))
        add_named_charts(chart, invoke);
    else if (content && xml_get(content, "expr"))
        add_held_charts(chart, invoke);
    else if (content && child_named(content, "scxml"))
        add_chart(chart, invoke, child_named(content, "scxml"), chart->path, "");
    else if (content)
        add_chart_in_text(
            chart, invoke,
            text_trimmed(chart->whole->job->arena, xml_text(chart->whole->job->arena, content)));
    return child_named(invoke, "chart")
               ? NULL
               : "it must be written out, or named in full, somewhere in this document";
}

static void adopt_parts(struct arena *arena, xmlNode *root)
{
    xmlNs *ours = root->ns ? NULL : xmlNewNs(root, BAD_CAST SCXML_NAMESPACE, BAD_CAST "rube-scxml");
    if (!root->ns && !ours)
        arena_exhausted(arena);
    for (xmlNode *part = root; part && ours; part = next_part(part, root))
        if (!part->ns && !strchr((const char *)part->name, ':'))
            xmlSetNs(part, ours);
}

static void complete(struct chart chart)
{
    struct exchange *job = chart.whole->job;
    xmlNode *root = chart.root;
    adopt_parts(job->arena, root);
    if (!is_scxml(root, "scxml"))
        diag_error(job->diag, xml_origin(job->arena, root),
                   "the namespace of <scxml> must be '" SCXML_NAMESPACE "'");
    for (xmlNode *part = root; part; part = next_part(part, root))
        if ((is_scxml(part, "data") || is_scxml(part, "script")) && xml_get(part, "src") &&
            !xml_get(part, "expr"))
            embed_source(&chart, part);
    for (xmlNode *part = root; part; part = next_part(part, root)) {
        const char *fault = is_scxml(part, "invoke") ? add_charts(&chart, part) : NULL;
        if (fault)
            diag_warning(job->diag, xml_origin(job->arena, part),
                         "this will raise error.execution, since it has no chart to invoke: %s",
                         fault);
    }
}

void complete_chart(struct exchange *job, xmlNode *scxml)
{
    struct completion whole = {job, 0};
    complete((struct chart){&whole, scxml, job->path, NULL, 0});
}
