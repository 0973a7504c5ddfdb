/* Statements of JavaScript as executable content. What has no element of its own is a <script>. */
#include "front/exchange/scxml/write_content.h"

#include "base/text.h"
#include "front/exchange/scxml/write_translation.h"

enum { DEEPEST_CONTENT = 100 };

static void add_statements(struct content *content, xmlNode *parent, struct phrase code);

/* ---- Calls ----------------------------------------------------------------------------------
 * Each gives false, having added nothing, if its arguments are not of the form that it needs. */

static struct phrase argument(const phrase_vec *arguments, size_t index)
{
    return index < arguments->count ? arguments->items[index] : (struct phrase){0};
}

static void add_event(struct content *content, xmlNode *parent, const char *target,
                      const phrase_vec *arguments)
{
    xmlNode *send = xml_add(content->arena, parent, "send");
    struct phrase event = arguments->items[0];
    const char *port = phrase_text(content->arena, event);
    if (names_find(content->lacking, port) != NO_INDEX && same(target, "#_parent"))
        xml_set(content->arena, send, "event", port);
    else
        set_either(content, send, "event", event);
    xml_set(content->arena, send, "target", target);
    add_payload(content, send, argument(arguments, 1));
}

static bool add_raise(struct content *content, xmlNode *parent, const phrase_vec *arguments)
{
    const char *event = phrase_string(content->arena, argument(arguments, 0));
    if (event && arguments->count == 1)
        xml_set(content->arena, xml_add(content->arena, parent, "raise"), "event", event);
    else if (arguments->count)
        add_event(content, parent, "#_internal", arguments);
    return arguments->count;
}

static bool add_cancel(struct content *content, xmlNode *parent, const phrase_vec *arguments)
{
    if (arguments->count != 1)
        return false;
    set_either(content, xml_add(content->arena, parent, "cancel"), "sendid", arguments->items[0]);
    return true;
}

static bool add_log(struct content *content, xmlNode *parent, const phrase_vec *arguments)
{
    const char *label = phrase_string(content->arena, argument(arguments, 0));
    if (arguments->count > (label ? 2 : 1))
        return false;
    xmlNode *log = xml_add(content->arena, parent, "log");
    if (label && *label)
        xml_set(content->arena, log, "label", label);
    set_expression(content, log, "expr", argument(arguments, label ? 1 : 0));
    return true;
}

static bool add_print(struct content *content, xmlNode *parent, const phrase_vec *arguments)
{
    if (arguments->count < 2)
        return add_log(content, parent, arguments);
    struct phrase all = {arguments->items[0].first, vec_last(arguments).end};
    xml_set(content->arena, xml_add(content->arena, parent, "log"), "expr",
            arena_format(content->arena, "[%s].join(' ')", portable_text(content, all)));
    return true;
}

static void add_assignment(struct content *content, xmlNode *parent, const char *location,
                           struct phrase value)
{
    xmlNode *assign = xml_add(content->arena, parent, "assign");
    xml_set(content->arena, assign, "location", location);
    set_value(content, assign, value);
}

static bool add_assign(struct content *content, xmlNode *parent, const phrase_vec *arguments)
{
    const char *location = phrase_string(content->arena, argument(arguments, 0));
    if (!location || arguments->count > 2)
        return false;
    add_assignment(content, parent, location, argument(arguments, 1));
    return true;
}

/* As in our own language: send(port, value). */
static bool add_message(struct content *content, xmlNode *parent, const phrase_vec *arguments)
{
    struct phrase port = argument(arguments, 0);
    if (!phrase_string(content->arena, port) &&
        names_find(content->lacking, phrase_text(content->arena, port)) == NO_INDEX)
        return false;
    add_event(content, parent, "#_parent", arguments);
    if (arguments->count == 1)
        xml_set(content->arena, xml_add(content->arena, parent->last, "content"), "expr", "1");
    return true;
}

static bool add_send(struct content *content, xmlNode *parent, const phrase_vec *arguments)
{
    member_vec members = phrase_members(content->arena, argument(arguments, 0));
    if (!members.count)
        return add_message(content, parent, arguments);
    xmlNode *send = xml_add(content->arena, parent, "send");
    vec_each (const struct member, member, &members) {
        const char *key = member->key;
        if (same(key, "data"))
            add_payload(content, send, member->value);
        else if (same(key, "id"))
            set_id(content, send, member->value);
        else if (same(key, "delay"))
            set_delay(content, send, member->value);
        else if (same(key, "event") || same(key, "target") || same(key, "type"))
            set_either(content, send, key, member->value);
        else
            refuse_phrase(content, member->value, "the <send> of SCXML has no '%s'", key);
    }
    return true;
}

static bool add_foreach(struct content *content, xmlNode *parent, const phrase_vec *arguments)
{
    const char *item = phrase_string(content->arena, argument(arguments, 1));
    const char *index = phrase_string(content->arena, argument(arguments, 2));
    struct phrase no_index = argument(arguments, 2), function = argument(arguments, 3);
    if (!item || !(index || take_token(&no_index, "null")) || !take_token(&function, "function") ||
        !take_token(&function, "(") || !take_token(&function, ")"))
        return false;
    xmlNode *foreach = xml_add(content->arena, parent, "foreach");
    set_expression(content, foreach, "array", arguments->items[0]);
    xml_set(content->arena, foreach, "item", item);
    names_add(&content->own, item);
    if (index) {
        xml_set(content->arena, foreach, "index", index);
        names_add(&content->own, index);
    }
    add_statements(content, foreach, take_brackets(&function));
    return true;
}

static bool add_script(struct content *content, xmlNode *parent, const phrase_vec *arguments)
{
    const char *text = phrase_string(content->arena, argument(arguments, 0));
    if (text)
        xml_add_text(content->arena, xml_add(content->arena, parent, "script"), text);
    return text;
}

static const struct call {
    const char *name;
    bool (*add)(struct content *content, xmlNode *parent, const phrase_vec *arguments);
} calls[] = {{"raise", add_raise},     {"cancel", add_cancel}, {"log", add_log},
             {"print", add_print},     {"assign", add_assign}, {"send", add_send},
             {"foreach", add_foreach}, {"script", add_script}};

static const struct call *call_in(const struct content *content, struct phrase statement,
                                  phrase_vec *arguments)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (is_host_call(content, statement, calls[i].name, arguments))
            return &calls[i];
    return NULL;
}

/* ---- Statements ----------------------------------------------------------------------------- */

static void add_branch(struct content *content, xmlNode *parent, struct phrase *rest)
{
    struct phrase branch = take_statement(rest);
    bool is_block = !phrase_is_empty(branch) && js_token_is(branch.first, "{");
    add_statements(content, parent, is_block ? take_brackets(&branch) : branch);
}

/* `rest` is what follows the first `if`. */
static void add_if(struct content *content, xmlNode *parent, struct phrase rest)
{
    xmlNode *whole = xml_add(content->arena, parent, "if");
    set_expression(content, whole, "cond", take_brackets(&rest));
    add_branch(content, whole, &rest);
    while (take_token(&rest, "else")) {
        if (take_token(&rest, "if"))
            set_expression(content, xml_add(content->arena, whole, "elseif"), "cond",
                           take_brackets(&rest));
        else
            xml_add(content->arena, whole, "else");
        add_branch(content, whole, &rest);
    }
}

/* To assign to anything but data is an error in SCXML, though not in a script. */
static bool assigns_data(const struct content *content, struct phrase statement,
                         struct phrase *target, struct phrase *value)
{
    return phrase_is_assignment(statement, target, value) &&
           (host_call_string(content, *target, "script") ||
            names_find(&content->data, js_token_text(content->arena, target->first)) != NO_INDEX);
}

static bool has_element(const struct content *content, struct phrase statement)
{
    struct phrase target, value;
    phrase_vec arguments;
    return js_token_is(statement.first, "if") || call_in(content, statement, &arguments) ||
           assigns_data(content, statement, &target, &value);
}

/* Adds to the <script> that a list of statements has just begun, or else begins one. */
static xmlNode *add_plain(struct content *content, xmlNode *parent, xmlNode *script,
                          struct phrase statement)
{
    if (js_token_is(statement.first, "return"))
        refuse_phrase(content, statement, "SCXML cannot carry 'return' outside a function");
    if (script)
        xml_add_text(content->arena, script, "\n");
    else
        script = xml_add(content->arena, parent, "script");
    xml_add_text(content->arena, script, portable_text(content, statement));
    if (js_token_is(statement.end, ";") || !js_token_is(statement.end - 1, "}"))
        xml_add_text(content->arena, script, ";");
    return script;
}

static void add_element(struct content *content, xmlNode *parent, struct phrase statement)
{
    struct phrase target, value;
    phrase_vec arguments;
    const struct call *call = call_in(content, statement, &arguments);
    if (call && !call->add(content, parent, &arguments))
        refuse_phrase(content, statement, "SCXML has no element for '%s()' with these arguments",
                      call->name);
    else if (take_token(&statement, "if"))
        add_if(content, parent, statement);
    else if (assigns_data(content, statement, &target, &value))
        add_assignment(content, parent, expression_text(content, target), value);
}

/* A function can be called before its declaration, which a later <script> would be too late for. */
static xmlNode *add_functions(struct content *content, xmlNode *parent, struct phrase code)
{
    xmlNode *script = NULL;
    while (!phrase_is_empty(code)) {
        struct phrase statement = take_statement(&code);
        if (js_token_is(statement.first, "function"))
            script = add_plain(content, parent, script, statement);
    }
    return script;
}

static void add_statements(struct content *content, xmlNode *parent, struct phrase code)
{
    if (content->depth >= DEEPEST_CONTENT) {
        refuse_phrase(content, code, "the code is nested more than %d deep", DEEPEST_CONTENT);
        return;
    }
    content->depth++;
    xmlNode *script = add_functions(content, parent, code);
    while (!phrase_is_empty(code)) {
        struct phrase statement = take_statement(&code);
        if (phrase_is_empty(statement) || js_token_is(statement.first, "function"))
            continue;
        if (has_element(content, statement)) {
            add_element(content, parent, statement);
            script = NULL;
        } else {
            script = add_plain(content, parent, script, statement);
        }
    }
    content->depth--;
}

/* ---- The elements that have code ------------------------------------------------------------ */

static struct phrase code_of(struct content *content, const xmlNode *element, const char *part)
{
    content->source = source_of(content->arena, element, part);
    return content->source.text ? phrase_scan(content->arena, content->source.text)
                                : (struct phrase){0};
}

static void as_action(struct content *content, const xmlNode *element, xmlNode *as)
{
    add_statements(content, as, code_of(content, element, "do"));
    add_statements(content, as, code_of(content, element, ORIGIN_TEXT));
}

static void as_transition(struct content *content, const xmlNode *element, xmlNode *as)
{
    set_expression(content, as, "cond", code_of(content, element, "if"));
    add_statements(content, as, code_of(content, element, "do"));
    xml_each_child (child, element)
        if (xml_is(child, "script"))
            add_statements(content, as, code_of(content, child, ORIGIN_TEXT));
}

/* It is kept as it is written, but for the calls of script(), which are replaced by their text. */
static void as_global_script(struct content *content, const xmlNode *element, xmlNode *as)
{
    struct phrase code = code_of(content, element, ORIGIN_TEXT);
    const char *kept = content->source.text;
    while (!phrase_is_empty(code)) {
        struct phrase statement = take_statement(&code);
        const char *text = host_call_string(content, statement, "script");
        if (!text) {
            portable_text(content, statement);
            continue;
        }
        xml_add_text(content->arena, as,
                     arena_format(content->arena, "%.*s%s\n", (int)(statement.first->start - kept),
                                  kept, text));
        kept = code.first->start;
    }
    xml_add_text(content->arena, as, kept);
}

static void as_data(struct content *content, const xmlNode *element, xmlNode *as)
{
    set_value(content, as, code_of(content, element, "value"));
}

static void as_final(struct content *content, const xmlNode *element, xmlNode *as)
{
    add_payload(content, as, code_of(content, element, "data"));
}

static void as_invoke(struct content *content, const xmlNode *element, xmlNode *as)
{
    set_id(content, as, code_of(content, element, "name"));
    set_expression(content, as, "idlocation", code_of(content, element, "idlocation"));
    set_either(content, as, "type", code_of(content, element, "type"));
    set_expression(content, as, "select", code_of(content, element, "select"));
    struct phrase data = code_of(content, element, "data");
    add_payload(content, as, data);
    if (xml_is(xmlFirstElementChild(as), "content"))
        refuse_phrase(content, data, "SCXML passes only named values; write them as {a: 1, b: 2}");
}

static const struct {
    const char *name;
    void (*convert)(struct content *content, const xmlNode *element, xmlNode *as);
} counterparts[] = {
    {"entry", as_action},    {"exit", as_action},
    {"finalize", as_action}, {"transition", as_transition},
    {"var", as_data},        {"param", as_data},
    {"enum", as_data},       {"final", as_final},
    {"invoke", as_invoke},
};

static xmlNode *next_in_chart(xmlNode *element, const xmlNode *mxl)
{
    bool has_chart = xml_is(element, "invoke") || xml_is(element, "input") ||
                     (xml_is(element, "block") && xml_is(element->parent, "invoke"));
    xmlNode *first = has_chart ? xmlFirstElementChild(element) : NULL;
    return first ? first : next_part(element, mxl);
}

static void note_names(struct content *content, const xmlNode *element)
{
    if (is_data(element)) {
        names_add(&content->data, javascript_name(element));
        names_add(&content->own, javascript_name(element));
    } else if (xml_is(element, "function") && xml_get(element, "order")) {
        names_add(&content->own, xml_get(element, "name"));
    } else if (xml_is(element, "transition") || !xmlFirstElementChild((xmlNode *)element)) {
        note_own_names(content, code_of(content, element, "do"));
        note_own_names(content, code_of(content, element, ORIGIN_TEXT));
    }
}

static void add_counterpart(struct content *content, xmlNode *element)
{
    void (*convert)(struct content *, const xmlNode *, xmlNode *) =
        xml_is(element, "script") ? as_global_script : NULL;
    for (size_t i = 0; i < COUNT_OF(counterparts); i++)
        if (xml_is(element, counterparts[i].name))
            convert = counterparts[i].convert;
    if (!convert)
        return;
    /* Made elsewhere, or its text would be taken for the element's own. */
    xmlNode *as = xml_add(content->arena, xmlDocGetRootElement(element->doc), "as");
    convert(content, element, as);
    xmlUnlinkNode(as);
    xmlAddChild(element, as);
}

void add_executable_content(struct exchange *job, xmlNode *mxl, const struct names *lacking)
{
    struct content content = {job->arena,
                              job->diag,
                              lacking,
                              .data.arena = job->arena,
                              .own.arena = job->arena,
                              .globals.arena = job->arena};
    for (xmlNode *element = mxl; element; element = next_in_chart(element, mxl))
        note_names(&content, element);
    for (xmlNode *element = mxl; element; element = next_in_chart(element, mxl))
        add_counterpart(&content, element);
}
