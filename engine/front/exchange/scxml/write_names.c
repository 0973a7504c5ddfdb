/* The names of a model, which SCXML has in one scope, and the declarations behind them. */
#include "front/exchange/scxml/write_translation.h"

#include "base/text.h"
#include "front/exchange/host.h"

enum { LONGEST_DEPENDENCY = 100 };

/* The words of ECMAScript and SCXML, and the calls that stand for executable content. */
static const char reserved[] =
    "arguments await break case catch class const continue debugger default delete do else enum "
    "eval export extends false finally for function if implements import in instanceof interface "
    "let new null package private protected public return static super switch this throw true try "
    "typeof undefined var void while with yield Infinity Math NaN isFinite "
    "In _event _ioprocessors _name _sessionid _x assign cancel foreach log newId print raise "
    "script send xml";

/* ---- The document --------------------------------------------------------------------------- */

static bool is_state(const xmlNode *element)
{
    return xml_is(element, "state") || xml_is(element, "parallel") || xml_is(element, "final") ||
           xml_is(element, "history");
}

bool is_data(const xmlNode *element)
{
    return xml_is(element, "var") || xml_is(element, "param") || xml_is(element, "enum");
}

bool is_in_javascript(const xmlNode *element)
{
    if (is_data(element) && !xml_get(element, "lang"))
        return false;
    for (; element->type == XML_ELEMENT_NODE; element = element->parent)
        if (xml_get(element, "lang"))
            return same(xml_get(element, "lang"), "javascript");
    return false;
}

xmlNode *next_part(const xmlNode *element, const xmlNode *mxl)
{
    bool has_parts = element == mxl || xml_is(element, "fsm") || is_state(element);
    xmlNode *next = has_parts ? xmlFirstElementChild((xmlNode *)element) : NULL;
    for (; !next && element != mxl; element = element->parent)
        next = xmlNextElementSibling((xmlNode *)element);
    return next;
}

struct source source_of(struct arena *arena, const xmlNode *element, const char *part)
{
    const char *text = same(part, ORIGIN_TEXT) ? xml_text(arena, element)
                                               : arena_strdup(arena, xml_get(element, part));
    return (struct source){text, origin_of_part(xml_origin(arena, element), part)};
}

xmlNode *add_declaration(struct translation *whole, const char *kind, const char *name)
{
    xmlNode *element = xml_add(whole->arena, whole->mxl, kind);
    xml_set(whole->arena, element, "name", name);
    xml_set(whole->arena, element, "order", arena_format(whole->arena, "%u", whole->order++));
    return element;
}

/* ---- Names ---------------------------------------------------------------------------------- */

const char *global_name(struct translation *whole, const char *wanted, const char *sort)
{
    const char *name = exchange_name(whole->job, "", wanted, sort);
    names_add(&whole->globals, name);
    return name;
}

static const char *key_of(struct arena *arena, const xmlNode *scope, const char *name,
                          bool callable)
{
    return arena_format(arena, "%p %d %s", (const void *)scope, callable, name);
}

static const char *name_declared_by(const xmlNode *element)
{
    bool is_port = xml_is(element, "input") || xml_is(element, "output");
    return xml_is(element, "invoke") ? NULL : xml_get(element, is_port ? "id" : "name");
}

const char *javascript_name(const xmlNode *data)
{
    const char *label = is_in_javascript(data) ? xml_get(data, "label") : NULL;
    return word_or(label, xml_get(data, "name"));
}

static void declare(struct translation *whole, xmlNode *element, const char *written,
                    struct names *lacking)
{
    const char *key = key_of(whole->arena, element->parent, written, xml_is(element, "function"));
    if (names_add(&whole->keys, key) < whole->declared.count)
        return;
    bool is_ready = xml_is(element, "var") && is_in_javascript(element);
    struct declared *declared = arena_make(whole->arena, struct declared);
    *declared = (struct declared){
        element, is_ready ? javascript_name(element) : global_name(whole, written, key),
        .is_begun = is_ready, .needs.inputs.arena = whole->arena};
    vec_push(whole->arena, &whole->declared, declared);
    if (!same(declared->name, written) || !(xml_is(element, "var") || xml_is(element, "param")))
        names_add(lacking, written);
}

/* Ids of states and of data are all ids of XML, so they must differ. */
void gather_names(struct translation *whole, struct names *lacking)
{
    const char *words = reserved;
    for (const char *word; (word = next_word(whole->arena, &words));)
        global_name(whole, word, "taken");
    for (xmlNode *part = whole->mxl; part; part = next_part(part, whole->mxl)) {
        if (is_state(part) &&
            names_add(&whole->state_ids, xml_get(part, "id")) == whole->states.count) {
            vec_push(whole->arena, &whole->states, part);
            global_name(whole, xml_get(part, "id"), "taken");
        } else if (xml_is(part, "var") && is_in_javascript(part)) {
            global_name(whole, javascript_name(part), "taken");
        }
    }
    for (xmlNode *part = next_part(whole->mxl, whole->mxl); part;
         part = next_part(part, whole->mxl))
        if (name_declared_by(part))
            declare(whole, part, name_declared_by(part), lacking);
    reserve_library(whole);
}

xmlNode *state_named(const struct translation *whole, const char *id)
{
    uint32_t number = names_find(&whole->state_ids, id);
    return number == NO_INDEX ? NULL : whole->states.items[number];
}

struct passage begin_passage(struct translation *whole, xmlNode *scope)
{
    return (struct passage){whole, scope, .own.arena = whole->arena,
                            .needs.inputs.arena = whole->arena};
}

struct declared *find_declared(struct passage *passage, const char *name, bool callable)
{
    struct translation *whole = passage->whole;
    for (const xmlNode *scope = passage->scope; scope; scope = scope->parent) {
        uint32_t number = names_find(&whole->keys, key_of(whole->arena, scope, name, callable));
        if (number == NO_INDEX)
            continue;
        struct declared *declared = whole->declared.items[number];
        translate_declaration(whole, declared);
        return declared;
    }
    return NULL;
}

const struct local_name *find_local(const struct passage *passage, const char *written)
{
    for (size_t i = passage->locals.count; i-- > 0;)
        if (same(passage->locals.items[i].written, written))
            return &passage->locals.items[i];
    return NULL;
}

/* Outside a function it is data, since it must last from one element of content to the next. */
const char *add_local(struct passage *passage, const char *written, bool is_array)
{
    struct translation *whole = passage->whole;
    const char *name = written;
    if (!passage->is_function || names_find(&whole->globals, name) != NO_INDEX ||
        names_find(&passage->own, name) != NO_INDEX) {
        do
            name = global_name(whole, written, arena_format(whole->arena, "%u", whole->order++));
        while (names_find(&passage->own, name) != NO_INDEX);
    }
    if (passage->is_function)
        names_add(&passage->own, name);
    else
        add_declaration(whole, "var", name);
    vec_push(whole->arena, &passage->locals, (struct local_name){written, name, is_array});
    return name;
}

const char *event_name(struct translation *whole, const char *written, struct origin origin)
{
    static const char done[] = "done.";
    const char *name = written;
    if (strncmp(written, done, strlen(done)) == 0 && state_named(whole, written + strlen(done)))
        name = arena_format(whole->arena, "done.state.%s", written + strlen(done));
    if (xmlValidateNMToken(BAD_CAST name, 0) != 0 || *name == '.' || strstr(name, "..") ||
        name[strlen(name) - 1] == '.')
        diag_error(whole->job->diag, origin,
                   "SCXML cannot name an event '%s'; use letters, digits and underscores", name);
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
        names_add(&whole->stems, arena_strndup(whole->arena, name, (size_t)(dot - name)));
    return name;
}

/* ---- Declarations --------------------------------------------------------------------------- */

static const struct node *parsed(const struct passage *passage, const xmlNode *element,
                                 const char *attribute)
{
    struct arena *arena = passage->whole->arena;
    struct source source = source_of(arena, element, attribute);
    source.text = source.text ? source.text : "0";
    return parse_expression(arena, source, passage->whole->job->diag);
}

static const char *value_of_enum(struct arena *arena, const xmlNode *element)
{
    struct text items = {.arena = arena};
    const char *values = xml_get(element, "values");
    for (const char *word; (word = next_word(arena, &values));)
        text_add_format(&items, "%s%s", items.length ? ", " : "", quoted_literal(arena, word));
    return arena_format(arena, "[%s]", text_string(&items));
}

static const char *value_of_sized(struct passage *passage, const xmlNode *element)
{
    const char *size = translate_expression(passage, parsed(passage, element, "size"), AS_ANY);
    passage->is_function = true;
    const char *index = add_local(passage, "index", false);
    bool is_array = false;
    const char *value = translate_value(passage, parsed(passage, element, "value"), &is_array);
    if (is_array)
        return value;
    return arena_format(passage->whole->arena, "%s(%s, function (%s) { return %s; })",
                        library_function(passage, "filled"), size, index, value);
}

static void translate_data(struct passage *passage, struct declared *declared)
{
    struct arena *arena = passage->whole->arena;
    xmlNode *element = declared->element;
    if (xml_is(element, "param") && !xml_get(element, "value"))
        diag_error(passage->whole->job->diag, xml_origin(arena, element),
                   "SCXML cannot leave '%s' to be set; give it a value", xml_get(element, "name"));
    declared->is_array = true;
    const char *value =
        xml_is(element, "enum") ? value_of_enum(arena, element)
        : xml_get(element, "size")
            ? value_of_sized(passage, element)
            : translate_value(passage, parsed(passage, element, "value"), &declared->is_array);
    xml_set(arena, element, "value", value);
    declared->needs.script = passage->needs.script;
    if (declared->needs.script)
        xml_set(arena, element, "late", "true");
}

/* Binds the names in a list such as "x, unit: string". */
static const char *translate_parameters(struct passage *passage, const char *list)
{
    struct arena *arena = passage->whole->arena;
    struct text names = {.arena = arena};
    while (list && *(list += strspn(list, ", \t\r\n"))) {
        const char *written = arena_strndup(arena, list, strcspn(list, ",: \t\r\n"));
        text_add_format(&names, "%s%s", names.length ? ", " : "",
                        add_local(passage, written, false));
        list += strcspn(list, ",");
    }
    return text_string(&names);
}

/* A signal that code reads becomes a function too. */
static void translate_function(struct passage *passage, struct declared *declared)
{
    struct arena *arena = passage->whole->arena;
    xmlNode *element = declared->element;
    passage->is_function = passage->is_early = declared->needs.script = true;
    passage->script = "in a function";
    const char *parameters = translate_parameters(passage, xml_get(element, "params"));
    const char *body =
        xml_is(element, "output")
            ? arena_format(arena, "  return %s;\n",
                           translate_expression(passage, parsed(passage, element, "value"), AS_ANY))
            : translate_statements(passage,
                                   parse_statements(arena, source_of(arena, element, ORIGIN_TEXT),
                                                    passage->whole->job->diag));
    declared->needs.inputs = passage->needs.inputs;
    xml_add_text(arena, add_declaration(passage->whole, "function", declared->name),
                 arena_format(arena, "function %s(%s) {\n%s}", declared->name, parameters, body));
}

void translate_declaration(struct translation *whole, struct declared *declared)
{
    xmlNode *element = declared->element;
    if (declared->is_begun)
        return;
    declared->is_begun = true;
    struct passage passage = begin_passage(whole, element->parent);
    if (++whole->depth > LONGEST_DEPENDENCY) {
        diag_error(whole->job->diag, xml_origin(whole->arena, element),
                   "more than %d declarations wait for '%s'; write each before those that use it",
                   LONGEST_DEPENDENCY, name_declared_by(element));
    } else if (xml_is(element, "function") ||
               (xml_is(element, "output") && xml_get(element, "value"))) {
        translate_function(&passage, declared);
    } else if (is_data(element)) {
        translate_data(&passage, declared);
        xml_set(whole->arena, element, "name", declared->name);
        xml_set(whole->arena, element, "order", arena_format(whole->arena, "%u", whole->order++));
    }
    whole->depth--;
}
