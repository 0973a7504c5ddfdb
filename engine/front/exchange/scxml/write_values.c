/* Expressions of JavaScript as the attributes and children of SCXML's elements. */
#include "front/exchange/scxml/write_content.h"

#include "base/number.h"
#include "base/text.h"
#include "front/exchange/scxml/write_translation.h"
#include "front/xml_parse.h"

static const char host_functions[] =
    " assign cancel foreach log newId print raise script send stop xml ";

void refuse_phrase(const struct content *content, struct phrase phrase, const char *format, ...)
{
    struct origin origin = content->source.origin;
    for (const char *at = content->source.text; phrase.first && at < phrase.first->start; at++) {
        origin.offset++;
        origin.line_breaks += *at == '\n';
    }
    va_list arguments;
    va_start(arguments, format);
    diag_report(content->diag, RUBE_MODEL_ERROR, origin, format, arguments);
    va_end(arguments);
}

/* ---- Whose a name is ------------------------------------------------------------------------ */

static bool is_prefixed(const struct js_token *token, struct phrase code)
{
    return token - code.first >= 2 && js_token_is(token - 1, ".") && js_token_is(token - 2, "_x");
}

static void note_name(struct content *content, const struct js_token *token, bool is_global)
{
    const char *name = js_token_text(content->arena, token);
    names_add(&content->own, name);
    if (is_global)
        names_add(&content->globals, name);
}

void note_own_names(struct content *content, struct phrase code)
{
    bool is_in_heading = false;
    for (const struct js_token *token = code.first; token < code.end; token++) {
        const struct js_token *last = token > code.first ? token - 1 : code.end;
        is_in_heading =
            token_is_among(last, " catch function ") || (is_in_heading && !js_token_is(token, "{"));
        bool is_assigned = js_token_is(token + 1, "=") && !js_token_is(last, ".");
        if (token->kind == JS_NAME &&
            (is_in_heading || is_assigned || js_token_is(last, "var") || is_prefixed(token, code)))
            note_name(content, token, token->depth == 0 || is_prefixed(token, code));
    }
}

static bool is_among(const struct content *content, const struct names *names,
                     const struct js_token *token)
{
    return names_find(names, js_token_text(content->arena, token)) != NO_INDEX;
}

bool is_host_call(const struct content *content, struct phrase phrase, const char *name,
                  phrase_vec *arguments)
{
    return phrase_is_call(content->arena, phrase, name, arguments) &&
           (js_token_is(phrase.first, "_x") ||
            !(is_among(content, &content->globals, phrase.first) ||
              is_among(content, &content->data, phrase.first)));
}

const char *host_call_string(const struct content *content, struct phrase phrase, const char *name)
{
    phrase_vec arguments;
    return is_host_call(content, phrase, name, &arguments) && arguments.count == 1
               ? phrase_string(content->arena, arguments.items[0])
               : NULL;
}

static void check_name(const struct content *content, const struct js_token *token,
                       struct phrase code)
{
    const struct js_token *last = token > code.first ? token - 1 : code.end;
    bool is_member = last != code.end && js_token_is(last, ".");
    bool is_key = js_token_is(token + 1, ":") && last != code.end && token_is_among(last, " { , ");
    bool is_free = !is_member && !is_key && !is_among(content, &content->own, token);
    const char *name = js_token_text(content->arena, token);
    struct phrase place = {token, token + 1};
    if ((is_free || is_prefixed(token, code)) && token_is_among(token, host_functions) &&
        js_token_is(token + 1, "("))
        refuse_phrase(content, place,
                      "SCXML cannot carry this call of '%s()'; its scripts have no such function",
                      name);
    else if (is_free && names_find(content->lacking, name) != NO_INDEX)
        refuse_phrase(content, place, "SCXML cannot carry '%s'; its scripts have no such name",
                      name);
}

const char *portable_text(const struct content *content, struct phrase phrase)
{
    for (const struct js_token *token = phrase.first; token != phrase.end; token++)
        if (token->kind == JS_NAME && !diag_saturated(content->diag))
            check_name(content, token, phrase);
    return phrase_text(content->arena, phrase);
}

/* ---- Values --------------------------------------------------------------------------------- */

const char *expression_text(const struct content *content, struct phrase value)
{
    const char *text = host_call_string(content, value, "script");
    if (!text)
        return portable_text(content, value);
    size_t length = strlen(text);
    bool is_bracketed = length >= 2 && text[0] == '(' && text[length - 1] == ')';
    return is_bracketed ? arena_strndup(content->arena, text + 1, length - 2) : text;
}

void set_expression(const struct content *content, xmlNode *element, const char *attribute,
                    struct phrase value)
{
    if (!phrase_is_empty(value))
        xml_set(content->arena, element, attribute, expression_text(content, value));
}

void set_either(const struct content *content, xmlNode *element, const char *attribute,
                struct phrase value)
{
    const char *literal = phrase_string(content->arena, value);
    if (literal)
        xml_set(content->arena, element, attribute, literal);
    else
        set_expression(content, element, arena_format(content->arena, "%sexpr", attribute), value);
}

static void add_inline_xml(const struct content *content, xmlNode *element, struct phrase call,
                           const char *text)
{
    struct arena *arena = content->arena;
    struct bytes bytes = {text, strlen(text)};
    xmlDoc *doc = xml_parse_foreign(arena, "xml()", bytes, diag_aside(arena));
    if (!doc) {
        refuse_phrase(content, call, "the text of xml() is not well-formed XML");
        return;
    }
    xmlNode *root = xmlDocGetRootElement(doc), *holder = xml_add(arena, element, "xml");
    for (xmlNode *inner = root; inner; inner = xml_next(inner, root))
        xml_unset(inner, FOREIGN_STAMP);
    xml_set(arena, holder, "text", text);
    if (!xmlAddChild(holder, xmlDocCopyNode(root, holder->doc, 1)))
        arena_exhausted(arena);
}

void set_value(const struct content *content, xmlNode *element, struct phrase value)
{
    const char *xml = host_call_string(content, value, "xml");
    if (xml)
        add_inline_xml(content, element, value, xml);
    else
        set_expression(content, element, "expr", value);
}

void set_delay(const struct content *content, xmlNode *element, struct phrase value)
{
    double seconds;
    if (number_parse(phrase_text(content->arena, value), &seconds))
        xml_set(content->arena, element, "delay", delay_text(content->arena, seconds));
    else
        set_either(content, element, "delay", value);
}

void set_id(const struct content *content, xmlNode *element, struct phrase value)
{
    const char *literal = phrase_string(content->arena, value);
    struct phrase location, source;
    phrase_vec arguments;
    if (literal)
        xml_set(content->arena, element, "id", literal);
    else if (phrase_is_assignment(value, &location, &source) &&
             is_host_call(content, source, "newId", &arguments))
        set_expression(content, element, "idlocation", location);
    else if (!phrase_is_empty(value))
        refuse_phrase(content, value,
                      "SCXML cannot work out an id; write a string, or 'location = newId()'");
}

/* An expression that does not compile has no other way to go, whatever its name. */
static bool can_be_param(const struct content *content, const struct member *member)
{
    return xmlValidateNMToken(BAD_CAST member->key, 0) == 0 ||
           host_call_string(content, member->value, "script");
}

void add_payload(const struct content *content, xmlNode *element, struct phrase value)
{
    member_vec members = phrase_members(content->arena, value);
    bool are_names = members.count != 0;
    vec_each (const struct member, member, &members)
        are_names &= can_be_param(content, member);
    for (size_t i = 0; are_names && i < members.count; i++) {
        xmlNode *param = xml_add(content->arena, element, "param");
        xml_set(content->arena, param, "name", members.items[i].key);
        set_expression(content, param, "expr", members.items[i].value);
    }
    if (!are_names && !phrase_is_empty(value))
        set_value(content, xml_add(content->arena, element, "content"), value);
}
