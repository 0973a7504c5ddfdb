/* The names in an outline, and the identifiers of MXL that they get. */
#include "front/exchange/xmile/reader.h"

#include <math.h>

void *xmile_look_up(const struct reader *reader, const struct directory *directory,
                    const char *name)
{
    uint32_t number = names_find(&directory->keys, xmile_key(reader->arena, name));
    return number == NO_INDEX ? NULL : directory->entries.items[number];
}

/* False if the name is taken. */
static bool enter(struct reader *reader, struct directory *directory, const char *name, void *entry)
{
    directory->keys.arena = reader->arena;
    if (names_add(&directory->keys, xmile_key(reader->arena, name)) < directory->entries.count)
        return false;
    vec_push(reader->arena, &directory->entries, entry);
    return true;
}

static const char *name_of(const struct reader *reader, const xmlNode *node)
{
    const char *name = xml_get(node, "name");
    return xmile_label(reader->arena, name ? name : "");
}

static void complain(struct reader *reader, const xmlNode *node, const char *before,
                     const char *name, const char *after)
{
    diag_error(reader->job->diag, xml_origin(reader->arena, node), "%s'%s'%s", before, name, after);
}

static void enter_once(struct reader *reader, struct directory *directory, const xmlNode *node,
                       void *entry)
{
    const char *name = name_of(reader, node);
    if (!*name)
        complain(reader, node, "this element needs a ", "name", "");
    else if (!enter(reader, directory, name, entry))
        complain(reader, node, "the name ", name,
                 " is taken; case does not tell names apart, nor underscores from spaces");
}

xmlNode *xmile_child(const xmlNode *parent, const char *name)
{
    xml_each_child (child, parent)
        if (xml_is(child, name))
            return child;
    return NULL;
}

/* ---- Dimensions ----------------------------------------------------------------------------- */

static void add_element(struct reader *reader, struct dimension *dimension, const xmlNode *node,
                        const char *label)
{
    if (names_add(&dimension->keys, xmile_key(reader->arena, label)) < dimension->labels.count)
        complain(reader, node, "the element ", label, " is listed twice");
    else
        vec_push(reader->arena, &dimension->labels, label);
}

/* Each file of a model declares the dimensions that it uses. */
static bool is_repetition(const struct dimension *known, const struct dimension *dimension)
{
    bool is_alike = known && known->labels.count == dimension->labels.count;
    for (size_t i = 0; is_alike && i < known->labels.count; i++)
        is_alike = same(known->keys.list.items[i], dimension->keys.list.items[i]);
    return is_alike;
}

static void declare_dimension(struct reader *reader, const xmlNode *node)
{
    struct dimension *dimension = arena_make(reader->arena, struct dimension);
    *dimension = (struct dimension){name_of(reader, node), .keys.arena = reader->arena};
    xml_each_child (element, node)
        add_element(reader, dimension, element, name_of(reader, element));
    double size = dimension->labels.count ? 0 : xml_number(node, "size", 0);
    for (size_t i = 1; (double)i <= size && size <= MOST_QUANTITIES && size == floor(size); i++)
        add_element(reader, dimension, node, arena_format(reader->arena, "%zu", i));
    if (is_repetition(xmile_look_up(reader, &reader->dimensions, dimension->name), dimension))
        return;
    if (dimension->labels.count)
        enter_once(reader, &reader->dimensions, node, dimension);
    else
        complain(reader, node, "the dimension ", dimension->name,
                 arena_format(reader->arena, " needs elements, or a whole size from 1 to %d",
                              MOST_QUANTITIES));
}

uint32_t xmile_find_element(const struct reader *reader, const struct dimension *dimension,
                            const char *name)
{
    uint32_t at = names_find(&dimension->keys, xmile_key(reader->arena, name));
    const char *dot = strchr(name, '.');
    if (at != NO_INDEX || !dot ||
        !xmile_look_up(reader, &reader->dimensions,
                       arena_strndup(reader->arena, name, (size_t)(dot - name))))
        return at;
    return names_find(&dimension->keys, xmile_key(reader->arena, dot + 1));
}

struct place xmile_place_of(const struct variable *variable, size_t index)
{
    struct place place = variable->shape;
    for (struct axis *axis = place.axes + place.rank; axis-- > place.axes;) {
        axis->at = index % axis->dimension->labels.count;
        index /= axis->dimension->labels.count;
    }
    return place;
}

/* ---- Quantities ----------------------------------------------------------------------------- */

/* Each call gives another. */
static const char *new_id(struct reader *reader, struct module *module, const char *text)
{
    const char *id = exchange_name(reader->job, module->path, text,
                                   arena_format(reader->arena, "%zu", module->ids.list.count));
    names_add(&module->ids, id);
    return id;
}

static void add_quantity(struct reader *reader, struct quantity *quantity, struct module *module,
                         xmlNode *owner, const char *name)
{
    quantity->module = module;
    quantity->owner = owner;
    quantity->id = new_id(reader, module, name);
    vec_push(reader->arena, &reader->quantities, quantity);
}

struct quantity *xmile_add_helper(const struct context *context, enum role role,
                                  const char *purpose)
{
    struct reader *reader = context->reader;
    const struct quantity *subject = context->subject;
    struct quantity *helper = arena_make(reader->arena, struct quantity);
    helper->role = role;
    add_quantity(reader, helper, subject->module, subject->owner,
                 arena_format(reader->arena, "%s %s", subject->id, purpose));
    return helper;
}

static const char *label_at(struct arena *arena, const char *name, struct place place)
{
    struct text label = {.arena = arena};
    text_add(&label, name);
    for (size_t i = 0; i < place.rank; i++)
        text_add_format(&label, "%c%s%s", i ? ',' : '[',
                        place.axes[i].dimension->labels.items[place.axes[i].at],
                        i + 1 == place.rank ? "]" : "");
    return text_string(&label);
}

/* ---- Variables ------------------------------------------------------------------------------ */

static void find_shape(struct reader *reader, struct variable *variable)
{
    variable->count = 1;
    xml_each_child (child, variable->node) {
        if (!xml_is(child, "dim"))
            continue;
        const struct dimension *dimension =
            xmile_look_up(reader, &reader->dimensions, name_of(reader, child));
        if (!dimension) {
            complain(reader, child, "there is no dimension ", name_of(reader, child), "");
        } else if (variable->shape.rank == MOST_DIMENSIONS ||
                   reader->quantities.count + variable->count * dimension->labels.count >
                       MOST_QUANTITIES) {
            complain(reader, child, "the array ", name_of(reader, variable->node),
                     arena_format(reader->arena,
                                  " is too large: an array may have %d dimensions, and all "
                                  "together %d elements",
                                  MOST_DIMENSIONS, MOST_QUANTITIES));
        } else {
            variable->shape.axes[variable->shape.rank++].dimension = dimension;
            variable->count *= dimension->labels.count;
        }
    }
}

/* NO_INDEX if the subscripts name no element. */
static size_t index_of(struct reader *reader, const struct variable *variable,
                       const char *subscripts)
{
    size_t index = 0;
    for (size_t i = 0; i < variable->shape.rank; i++) {
        const struct dimension *dimension = variable->shape.axes[i].dimension;
        size_t length = strcspn(subscripts, ",");
        uint32_t at =
            xmile_find_element(reader, dimension, arena_strndup(reader->arena, subscripts, length));
        if (at == NO_INDEX)
            return NO_INDEX;
        index = index * dimension->labels.count + at;
        subscripts += length + (subscripts[length] == ',');
    }
    return *subscripts ? NO_INDEX : index;
}

/* Vensim writes the equations of an array one after another, without <element>. */
static void share_out_definitions(struct reader *reader, struct variable *variable)
{
    size_t equations = 0;
    xml_each_child (child, variable->node)
        equations += xml_is(child, "eqn");
    if (equations > 1 && equations != variable->count)
        complain(reader, variable->node, "", name_of(reader, variable->node),
                 " must have one equation, or one for each of its elements");
    size_t next = 0;
    xml_each_child (child, variable->node) {
        if (xml_is(child, "eqn") && equations == variable->count)
            variable->quantities[next++].definition = child;
        if (!xml_is(child, "element"))
            continue;
        const char *subscripts = xml_get(child, "subscript");
        size_t index = index_of(reader, variable, subscripts);
        if (index == NO_INDEX)
            complain(reader, child, "the array has no element ", subscripts, "");
        else
            variable->quantities[index].definition = child;
    }
}

/* `caller` is the quantity for which a macro is called, or NULL. */
static void declare_variable(struct reader *reader, struct module *module, xmlNode *node,
                             const struct quantity *caller)
{
    struct arena *arena = reader->arena;
    struct variable *variable = arena_make(arena, struct variable);
    *variable = (struct variable){node, .module = module};
    enter_once(reader, &module->variables, node, variable);
    find_shape(reader, variable);
    variable->quantities = arena_array(arena, variable->count, struct quantity);
    for (size_t i = 0; i < variable->count; i++) {
        struct quantity *quantity = &variable->quantities[i];
        const char *label = label_at(arena, name_of(reader, node), xmile_place_of(variable, i));
        quantity->label = caller || xml_get(node, "hidden") ? NULL : label;
        quantity->role = xml_is(node, "stock") ? ROLE_STOCK
                         : xml_is(node, "gf")  ? ROLE_FUNCTION
                                               : ROLE_AUXILIARY;
        add_quantity(reader, quantity, module->home, caller ? caller->owner : node,
                     caller ? arena_format(arena, "%s %s", caller->id, label) : label);
    }
    share_out_definitions(reader, variable);
}

static bool is_variable(const xmlNode *node)
{
    return xml_is(node, "stock") || xml_is(node, "flow") || xml_is(node, "aux") ||
           xml_is(node, "gf");
}

static struct variable *find_within(const struct reader *reader, const struct module *module,
                                    const char *name)
{
    struct variable *variable = xmile_look_up(reader, &module->variables, name);
    for (const char *dot = name; !variable && (dot = strchr(dot, '.')); dot++) {
        const struct module *inner = xmile_look_up(
            reader, &module->modules, arena_strndup(reader->arena, name, (size_t)(dot - name)));
        variable = inner ? find_within(reader, inner, dot + 1) : NULL;
    }
    return variable;
}

/* A name that begins with a dot is one of the whole model, and any other with a dot may begin with
 * a module further out. */
struct variable *xmile_find_variable(const struct reader *reader, const struct module *module,
                                     const char *name)
{
    struct variable *variable = *name == '.' ? find_within(reader, reader->model, name + 1) : NULL;
    for (; module && !variable; module = strchr(name, '.') ? module->parent : NULL)
        variable = find_within(reader, module, name + (*name == '.' && module->parent));
    return variable;
}

/* ---- Modules -------------------------------------------------------------------------------- */

struct module *xmile_declare_call(const struct context *context, xmlNode *macro)
{
    struct module *call = arena_make(context->reader->arena, struct module);
    *call = (struct module){macro, .home = context->module->home};
    xml_each_child (child, macro)
        if (is_variable(child))
            declare_variable(context->reader, call, child, context->subject);
    return call;
}

static void declare_module(struct reader *reader, xmlNode *node, struct module *parent)
{
    static const char *const settings[] = {"DT", "STARTTIME", "STOPTIME"};
    struct arena *arena = reader->arena;
    struct module *module = arena_make(arena, struct module);
    *module = (struct module){node, parent, module, .path = "", .ids.arena = arena};
    if (parent) {
        const char *id = new_id(reader, parent, name_of(reader, node));
        names_add(&parent->ids, arena_format(arena, "%s.", id));
        module->path = arena_format(arena, "%s%s.", parent->path, id);
        enter_once(reader, &parent->modules, node, module);
        xml_set(arena, node, "id", id);
        xml_set(arena, node, "label", name_of(reader, node));
    }
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        new_id(reader, module, settings[i]);
    vec_push(arena, &reader->modules, module);
    xml_each_child (child, node)
        if (is_variable(child))
            declare_variable(reader, module, child, NULL);
    xml_each_child (child, node)
        if (xml_is(child, "module"))
            declare_module(reader, child, module);
}

static void join(struct reader *reader, const struct module *module, const xmlNode *connection)
{
    const char *to = xml_get(connection, "to"), *from = xml_get(connection, "from");
    struct variable *sink = xmile_find_variable(reader, module, to);
    const struct variable *source = xmile_find_variable(reader, module->parent, from);
    if (sink && source)
        sink->source = source;
    else
        complain(reader, connection, "there is no variable ", sink ? from : to, " to connect");
}

void xmile_declare(struct reader *reader, xmlNode *outline)
{
    xml_each_child (child, outline) {
        if (xml_is(child, "dim"))
            declare_dimension(reader, child);
        else if (xml_is(child, "macro"))
            enter(
                reader, &reader->macros, name_of(reader, child),
                arena_copy(reader->arena, &(struct macro){.node = child}, 1, sizeof(struct macro)));
    }
    declare_module(reader, xmile_child(outline, "module"), NULL);
    reader->model = reader->modules.items[0];
    vec_each (struct module *const, module, &reader->modules)
        xml_each_child (child, (*module)->node)
            if (xml_is(child, "connect"))
                join(reader, *module, child);
}
