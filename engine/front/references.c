#include "front/references.h"

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"
#include "front/graft.h"
#include "front/links.h"

/* Files that each refer twice to the next would fill any memory. */
enum { DEEPEST_REFERENCES = 100, MOST_ELEMENTS_REPEATED = 100 * 1000 };

/* ---- Settings ------------------------------------------------------------------------------- */

static xmlNode *simulation_of(const xmlNode *mxl)
{
    xml_each_child (child, mxl)
        if (xml_is(child, "simulation"))
            return child;
    return NULL;
}

/* A setting that just names a parameter stands for its value. NULL if there is no such setting. */
static const char *setting_of(const xmlNode *mxl, const char *name)
{
    const char *text = simulation_of(mxl) ? xml_get(simulation_of(mxl), name) : NULL;
    xml_each_child (child, mxl)
        if (text && xml_is(child, "param") && same(xml_get(child, "name"), text))
            return xml_get(child, "value") ? xml_get(child, "value") : text;
    return text;
}

/* Whether an expression names nothing, and so means the same in any model. */
static bool is_arithmetic(const char *text)
{
    for (const char *at = text; *at; at++)
        if (!strchr("0123456789.+-*/^() ", *at) &&
            !(to_lower(*at) == 'e' && at > text && is_digit(at[-1])))
            return false;
    return true;
}

/* Of a number or a fraction, as steps are written. */
static bool read_value(struct arena *arena, const char *text, double *value)
{
    size_t length = strcspn(text, "/");
    double divisor = 1;
    if (!number_parse(arena_strndup(arena, text, length), value) ||
        (text[length] && !number_parse(text + length + 1, &divisor)))
        return false;
    *value /= divisor;
    return true;
}

static bool agree(struct arena *arena, const char *a, const char *b)
{
    double first, second;
    return same(a, b) ||
           (read_value(arena, a, &first) && read_value(arena, b, &second) && first == second);
}

static void adopt_step(struct arena *arena, xmlNode *mxl, const xmlNode *model)
{
    const char *step = setting_of(model, "step");
    if (!step || !is_arithmetic(step) || setting_of(mxl, "step"))
        return;
    if (!simulation_of(mxl))
        xml_set(arena, xml_add(arena, mxl, "simulation"), "origin", xml_get(mxl, "origin"));
    xml_set(arena, simulation_of(mxl), "step", step);
}

/* The settings that change how a model behaves, and not just how long it runs or what is kept.
 * Whoever names a method has chosen it for all parts, and needs no warning. */
static void compare_settings(const struct referrer *referrer, const xmlNode *mxl,
                             const xmlNode *model, struct origin origin, const char *path)
{
    static const struct {
        const char *name, *usual;
        bool is_method;
    } settings[] = {{"start", "0", false},         {"step", NULL, false},  {"solver", "auto", true},
                    {"switches", "located", true}, {"rtol", "1e-8", true}, {"atol", "1e-10", true},
                    {"max-step", NULL, true}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *name = settings[i].name;
        const char *theirs = setting_of(model, name), *ours = setting_of(mxl, name);
        if (!theirs || (ours && settings[i].is_method))
            continue;
        ours = ours ? ours : settings[i].usual;
        if (!ours || !agree(referrer->arena, ours, theirs))
            diag_warning(referrer->diag, origin,
                         "'%s' has %s=\"%s\", but here it runs with %s; give <simulation> the "
                         "value of '%s' that is to hold",
                         path, name, theirs, ours ? ours : "none", name);
    }
}

/* ---- Files ---------------------------------------------------------------------------------- */

static bool check_trail(const struct referrer *referrer, const char *path, struct origin origin)
{
    struct text cycle = {.arena = referrer->arena};
    vec_each (const char *const, outer, &referrer->trail)
        if (cycle.length || is_same_file(*outer, path))
            text_add_format(&cycle, "%s -> ", *outer);
    if (cycle.length)
        return diag_error(referrer->diag, origin, "a model cannot contain itself: %s%s",
                          text_string(&cycle), path);
    return referrer->trail.count <= DEEPEST_REFERENCES ||
           diag_error(referrer->diag, origin, "references are nested more than %d deep",
                      DEEPEST_REFERENCES);
}

/* A file is read once. NULL if an error has been reported, now or then. */
static xmlNode *model_at(struct referrer *referrer, const char *path, struct origin wanted_by)
{
    if (!check_trail(referrer, path, wanted_by))
        return NULL;
    uint32_t number = names_add(&referrer->paths, path);
    if (number == referrer->models.count) {
        vec_push(referrer->arena, &referrer->models, NULL);
        xmlNode *model = referrer->read(referrer->context, path, wanted_by);
        referrer->models.items[number] = model;
    }
    return referrer->models.items[number];
}

static bool has_room_for(struct referrer *referrer, const xmlNode *model, struct origin origin)
{
    if (referrer->elements_repeated > MOST_ELEMENTS_REPEATED)
        return false;
    for (const xmlNode *element = model; element; element = xml_next(element, model))
        referrer->elements_repeated++;
    return referrer->elements_repeated <= MOST_ELEMENTS_REPEATED ||
           diag_error(referrer->diag, origin,
                      "repeated references bring in more than %d elements; put 'href' on a "
                      "<component>, and "
                      "use that many times",
                      MOST_ELEMENTS_REPEATED);
}

static bool resolve(struct referrer *referrer, struct rootstock *stock, xmlNode *holder)
{
    struct arena *arena = referrer->arena;
    const char *path = path_beside(arena, vec_last(&referrer->trail), xml_get(holder, "href"));
    struct origin origin = origin_of_part(xml_origin(arena, holder), "href");
    bool is_repeated = names_find(&referrer->paths, path) != NO_INDEX;
    xmlNode *model = model_at(referrer, path, origin);
    if (!model || (is_repeated && !has_room_for(referrer, model, origin)))
        return false;
    adopt_step(arena, stock->mxl, model);
    compare_settings(referrer, stock->mxl, model, origin, path);
    graft(stock, holder, model, referrer->diag);
    xml_set(arena, holder, "resolved", "true");
    return true;
}

static bool is_unresolved(const xmlNode *element)
{
    const char *resolved = xml_get(element, "resolved");
    return (xml_is(element, "block") || xml_is(element, "component")) && xml_get(element, "href") &&
           !(resolved && same(resolved, "true"));
}

bool resolve_references(struct referrer *referrer, const char *path, xmlNode *mxl)
{
    struct arena *arena = referrer->arena;
    VEC(xmlNode *) holders = {0};
    for (xmlNode *element = mxl; element; element = xml_next(element, mxl))
        if (is_unresolved(element))
            vec_push(arena, &holders, element);
    if (!holders.count)
        return true;
    size_t errors = diag_errors(referrer->diag);
    struct rootstock stock = rootstock_of(arena, mxl);
    bool are_resolved = true;
    referrer->paths.arena = arena;
    vec_push(arena, &referrer->trail, path);
    vec_each (xmlNode *const, holder, &holders)
        are_resolved &= resolve(referrer, &stock, *holder);
    referrer->trail.count--;
    return are_resolved && diag_errors(referrer->diag) == errors;
}
