/* What the stylesheet of the import needs to know of JavaScript. SCXML lets code that is not sound
 * fail only when it is run, so such code is kept as a string for script() to compile then. */
#include "base/text.h"
#include "expr/lexer.h"
#include "ext/javascript/compiler.h"
#include "ext/javascript/scanner.h"
#include "front/exchange/host.h"
#include "front/exchange/scxml/references.h"
#include "front/exchange/scxml/scxml.h"
#include "front/exchange/scxml/write.h"
#include "front/xml_parse.h"

#include <jansson.h>

/* NULL, or what is wrong. */
static const char *fault_in(const struct host_call *call, const char *code)
{
    struct exchange *job = call->job;
    job->data = job->data ? job->data : js_compiler(job->arena);
    struct arena *scratch = arena_child(job->arena);
    const char *fault = arena_strdup(job->arena, js_compile(job->data, scratch, "", code).fault);
    arena_free(scratch);
    return fault;
}

static const char *as_script(const struct host_call *call, const char *code, const char *fault)
{
    struct arena *arena = call->job->arena;
    if (fault)
        diag_warning(call->job->diag, call->origin,
                     "this will raise error.execution, since it is not ECMAScript 5: %s", fault);
    return arena_format(arena, "%sscript(%s)", call->argument[1], quoted_literal(arena, code));
}

static const struct js_token *last_token(const struct js_token *tokens)
{
    while (tokens->kind != JS_END && tokens[1].kind != JS_END)
        tokens++;
    return tokens;
}

/* expression(attribute, prefix, text?): one that can stand as an argument. */
static const char *read_expression(const struct host_call *call)
{
    struct arena *arena = call->job->arena;
    const struct js_token *tokens = js_scan(arena, call->argument[*call->argument[2] ? 2 : 0]);
    const struct js_token *last = last_token(tokens);
    last -= last > tokens && js_token_is(last, ";");
    const char *text =
        arena_strndup(arena, tokens->start, (size_t)(last->start - tokens->start) + last->length);
    const char *bracketed = arena_format(arena, "(%s)", text), *fault = fault_in(call, bracketed);
    bool has_comma = false;
    for (const struct js_token *token = tokens; token <= last; token++)
        has_comma |= !token->depth && js_token_is(token, ",");
    fault =
        fault ? fault : fault_in(call, arena_format(arena, "[%s]", text)); /* as "a) + (b" has */
    return fault ? as_script(call, bracketed, fault) : has_comma ? bracketed : text;
}

static bool declares(const struct js_token *token)
{
    while (token->kind != JS_END && !js_token_is(token, "var") && !js_token_is(token, "function"))
        token++;
    return token->kind != JS_END;
}

/* statements(script, prefix, 'local'?): that others can follow, and that declare only globals. */
static const char *read_statements(const struct host_call *call)
{
    struct arena *arena = call->job->arena;
    const char *text = text_trimmed(arena, call->argument[0]), *fault = fault_in(call, text);
    const struct js_token *tokens = js_scan(arena, text), *last = last_token(tokens);
    bool is_apart = (*call->argument[2] && declares(tokens)) || tokens->kind == JS_STRING;
    if (fault || is_apart)
        return arena_format(arena, "%s;", as_script(call, text, fault));
    if (last->kind == JS_END || js_token_is(last, ";"))
        return text;
    int length = (int)(last->start + last->length - text);
    return arena_format(arena, "%.*s;%s", length, text, text + length);
}

static bool is_json(const char *text)
{
    json_t *value =
        json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
    json_decref(value);
    return value;
}

static bool is_xml(struct arena *arena, const char *text)
{
    struct arena *scratch = arena_child(arena);
    bool is_sound =
        *text == '<' &&
        xml_parse_foreign(scratch, "", (struct bytes){text, strlen(text)}, diag_aside(scratch));
    arena_free(scratch);
    return is_sound;
}

static const char *with_single_spaces(struct arena *arena, const char *text)
{
    struct text plain = {.arena = arena};
    for (; *text; text++)
        if (!is_space(*text) || !is_space(text[1]))
            text_add_char(&plain, (char)(is_space(*text) ? ' ' : *text));
    return text_string(&plain);
}

/* content(element, prefix): the value of what it holds, as JSON, as XML or else as text. */
static const char *read_content(const struct host_call *call)
{
    struct arena *arena = call->job->arena;
    const char *text = xmlFirstElementChild(call->node) ? inner_markup(arena, call->node)
                                                        : text_trimmed(arena, call->argument[0]);
    if (is_xml(arena, text))
        return arena_format(arena, "%sxml(%s)", call->argument[1], quoted_literal(arena, text));
    if (!*text || (is_json(text) && !fault_in(call, arena_format(arena, "(%s)", text))))
        return text;
    return quoted_literal(arena, with_single_spaces(arena, text));
}

/* key(name): as it is written in an object. */
static const char *read_key(const struct host_call *call)
{
    const char *name = call->argument[0];
    const struct js_token *token = js_scan(call->job->arena, name);
    return token->kind == JS_NAME && js_token_is(token, name)
               ? name
               : quoted_literal(call->job->arena, name);
}

static bool mentions_ours(struct arena *arena, const char *code)
{
    static const char *const ours[] = {"raise",   "send",   "cancel", "log",  "assign",
                                       "foreach", "script", "xml",    "newId"};
    const struct js_token *tokens = js_scan(arena, code ? code : "");
    for (const struct js_token *token = tokens; token->kind != JS_END; token++)
        for (size_t i = 0; i < COUNT_OF(ours); i++)
            if (js_token_is(token, ours[i]) && (token == tokens || !js_token_is(token - 1, ".")))
                return true;
    return false;
}

/* prefix(scxml) */
static const char *read_prefix(const struct host_call *call)
{
    static const char *const places[] = {"location", "idlocation", "item", "index"};
    struct arena *scratch = arena_child(call->job->arena);
    bool is_needed = false;
    for (const xmlNode *part = call->node; part && !is_needed; part = xml_next(part, call->node)) {
        is_needed = mentions_ours(scratch, xml_is(part, "script") ? xml_text(scratch, part)
                                           : xml_is(part, "data") ? xml_get(part, "id")
                                                                  : NULL);
        for (size_t i = 0; i < COUNT_OF(places); i++)
            is_needed |= mentions_ours(scratch, xml_get(part, places[i]));
    }
    arena_free(scratch);
    return is_needed ? "_x." : "";
}

static xmlDoc *scxml_to_mxl(struct exchange *job, xmlDoc *source)
{
    static const struct host_function functions[] = {
        {"expression", read_expression}, {"statements", read_statements},
        {"content", read_content},       {"key", read_key},
        {"prefix", read_prefix},         {0}};
    size_t errors = diag_errors(job->diag);
    complete_chart(job, xmlDocGetRootElement(source));
    return diag_errors(job->diag) == errors
               ? exchange_transform(job, "xslt/import/scxml.xsl", source, functions)
               : NULL;
}

const struct foreign_format scxml_format = {"scxml", scxml_to_mxl, scxml_from_mxl};
