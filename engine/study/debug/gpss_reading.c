/* Reading what a user types in the spelling of GPSS text, for a network that may have come from
 * MXL.
 */
#include "study/debug/gpss.h"

#include "front/gpss/read.h"
#include "front/gpss/words.h"

static const char typed_file[] = "typed";

/* ---- Names ---------------------------------------------------------------------------------- */

/* The first word of a text that is `capitals` but for its case; else that itself. */
static const char *as_typed(struct arena *arena, const char *capitals, const char *text)
{
    for (size_t length; *text; text += length ? length : 1) {
        const char *word = arena_strndup(arena, text, length = gpss_word_length(text));
        if (same(in_capitals(arena, word), capitals))
            return word;
    }
    return capitals;
}

/* The reader gives all names in capitals, but in MXL their case counts. */
static const char *name_in_network(struct arena *arena, const struct draft *draft,
                                   const char *capitals, const char *typed)
{
    const char *name = as_typed(arena, capitals, typed);
    uint32_t known = find_gpss_name(draft, name);
    return known != NO_INDEX       ? draft->plan->names.items[known].text
           : draft->plan->is_world ? capitals
                                   : name;
}

/* Takes a word, a string or a sign. */
static void copy_token(struct text *text, const char **code)
{
    const char *closing = **code == '\'' || **code == '"' ? strchr(*code + 1, **code) : NULL;
    size_t length = closing ? (size_t)(closing - *code) + 1 : gpss_word_length(*code);
    length += !length;
    text_add_bytes(text, *code, length);
    *code += length;
}

static const char *code_in_network(struct arena *arena, const struct draft *draft, const char *code,
                                   const char *typed)
{
    struct text text = {.arena = arena};
    while (*code) {
        size_t length = gpss_word_length(code);
        const char *word = arena_strndup(arena, code, length);
        if (length && !is_digit(*word) && code[length] != '(' && !sna_named(word) &&
            same(word, in_capitals(arena, word))) {
            text_add(&text, name_in_network(arena, draft, word, typed));
            code += length;
        } else {
            copy_token(&text, &code);
        }
    }
    return text_string(&text);
}

/* ---- Statements ----------------------------------------------------------------------------- */

/* NULL unless the text is just one statement. Even a warning means that it was misread. */
static const xmlNode *read_element(struct debug_call *call, const char *text)
{
    rube_diagnostics *complaints = diag_aside(call->arena);
    string_vec files = {0};
    xmlDoc *doc = gpss_read(call->arena, (struct bytes){text, strlen(text)},
                            (struct reach){typed_file, NULL}, &files, complaints);
    if (rube_diagnostics_count(complaints)) {
        debug_refuse(call, "%s", rube_diagnostics_get(complaints, 0)->message);
        return NULL;
    }
    xmlNode *root = xmlDocGetRootElement(doc), *network = xmlFirstElementChild(root);
    if (!files.count && xmlChildElementCount(root) == 1 && xmlChildElementCount(network) == 1)
        return xmlFirstElementChild(network);
    debug_refuse(call, "write one block or command of GPSS");
    return NULL;
}

const struct typed_statement *read_typed(struct debug_call *call, struct draft *draft,
                                         const char *text)
{
    struct arena *arena = draft->build->arena;
    const xmlNode *element = read_element(call, text);
    if (!element)
        return NULL;
    struct typed_statement *typed = arena_make(arena, struct typed_statement);
    typed->verb = verb_named((const char *)element->name);
    typed->item.origin = origin_of_file(typed_file);
    typed->text =
        arena_strdup(arena, statements[typed->verb].is_block
                                ? past_characters(text, xml_origin(call->arena, element).column - 1)
                                : text);
    learn_spelling(draft, text);
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next) {
        const char *name = arena_strdup(arena, (const char *)attribute->name);
        if (same(name, "origin"))
            continue;
        const char *value = code_in_network(call->arena, draft, xml_get(element, name), text);
        struct source source = {arena_strdup(arena, value), typed->item.origin};
        if (same(name, "id"))
            typed->label = source.text;
        else
            vec_push(arena, &typed->item.attributes, (struct attribute){name, .source = source});
    }
    if (typed->label)
        typed->written = arena_strdup(
            arena, as_typed(call->arena, in_capitals(call->arena, typed->label), text));
    return typed;
}

/* ---- Expressions ---------------------------------------------------------------------------- */

/* Whether a text begins with something like Q$Line, P1, X*2 or AC1. */
static bool begins_with_sna(struct arena *arena, const char *text)
{
    size_t length = gpss_word_length(text);
    const char *word = in_capitals(arena, arena_strndup(arena, text, length));
    bool is_class = is_sna_class(word) || same(word, "MX");
    return length && (is_class ? text[length] == '$' || text[length] == '*' : is_sna(word));
}

/* Takes an SNA off a text. NULL if it is faulty, or names something that the network lacks. */
static const char *take_sna(struct debug_call *call, const struct draft *draft, const char **text,
                            rube_diagnostics *diag)
{
    struct arena *arena = call->arena;
    const char *start = *text, *name = start + gpss_word_length(start);
    name += strspn(name, "$*");
    name = arena_strndup(arena, name, gpss_word_length(name));
    if (*name && !is_digit(*name) && !is_sna(in_capitals(arena, name)) &&
        find_gpss_name(draft, name) == NO_INDEX) {
        struct suggestion suggestion = {.wanted = name};
        vec_each (const struct gpss_name, known, &draft->plan->names)
            suggestion_offer(&suggestion, known->written);
        diag_call_error(diag, (struct origin){0}, "the network has nothing called '%s'%s", name,
                        suggestion_text(arena, &suggestion));
        return NULL;
    }
    const char *code = gpss_read_factor(arena, text, diag);
    return code ? code_in_network(arena, draft, code, start) : NULL;
}

static const struct gpss_name *variable_named(const struct draft *draft, const char *word)
{
    uint32_t name = find_gpss_name(draft, word);
    return name != NO_INDEX && draft->plan->names.items[name].kind == NAME_VARIABLE
               ? &draft->plan->names.items[name]
               : NULL;
}

static bool is_declared(const struct draft *draft, const char *name)
{
    return build_find(draft->build, draft->block->scope, name).definition;
}

bool gpss_translate(struct debug_call *call, const char **text, const struct block **scope,
                    rube_diagnostics *diag)
{
    const struct draft *draft = network_at_cursor(call);
    struct text code = {.arena = call->arena};
    *scope = NULL;
    for (const char *at = *text; draft && *at;) {
        size_t length = gpss_word_length(at);
        const char *word = arena_strndup(call->arena, at, length);
        bool may_be_gpss = length && at[length] != '.' && !(at > *text && at[-1] == '.') &&
                           !is_declared(draft, word);
        if (may_be_gpss && begins_with_sna(call->arena, at)) {
            if (!(word = take_sna(call, draft, &at, diag)))
                return false;
            text_add(&code, word);
            *scope = draft->block->scope;
        } else if (may_be_gpss && variable_named(draft, word)) {
            text_add(&code, variable_named(draft, word)->text);
            at += length;
            *scope = draft->block->scope;
        } else {
            copy_token(&code, &at);
        }
    }
    *text = *scope ? text_string(&code) : *text;
    return true;
}

const char *gpss_setting(struct debug_call *call, const char *name, const char *value)
{
    const struct draft *draft = network_at_cursor(call);
    struct arena *arena = call->arena;
    if (!draft)
        return NULL;
    double number;
    value =
        number_parse(value, &number) || *value == '"' ? value : arena_format(arena, "(%s)", value);
    if (variable_named(draft, name))
        return arena_format(arena, "%s EQU %s", name, value);
    if (!begins_with_sna(arena, name) || is_declared(draft, name))
        return NULL;
    if (same_ignoring_case(name, "PR"))
        return arena_format(arena, "PRIORITY %s", value);
    if (to_lower(*name) == 'p')
        return arena_format(arena, "ASSIGN %s,%s", name + 1 + (name[1] == '$'), value);
    return arena_format(arena, "INITIAL %s,%s", name, value);
}
