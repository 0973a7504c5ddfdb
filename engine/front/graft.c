#include "front/graft.h"

#include "base/file.h"
#include "base/text.h"
#include "front/inner_diagrams.h"
#include "front/replacement.h"

/* The attributes that name components or their homes. */
static const struct {
    const char *element, *attribute;
} namings[] = {{"component", "id"},    {"component", "extends"}, {"component", "home"},
               {"component", "model"}, {"block", "model"},       {"use", "component"}};

static const char *naming_in(const xmlNode *element, size_t naming)
{
    return xml_is(element, namings[naming].element) ? xml_get(element, namings[naming].attribute)
                                                    : NULL;
}

static void note_names(struct rootstock *stock, const xmlNode *root)
{
    for (const xmlNode *element = root; element; element = xml_next(element, root)) {
        names_add(&stock->stamps, xml_get(element, "origin"));
        for (size_t i = 0; i < COUNT_OF(namings); i++)
            if (naming_in(element, i))
                names_add(&stock->names, naming_in(element, i));
    }
}

struct rootstock rootstock_of(struct arena *arena, xmlNode *mxl)
{
    struct rootstock stock = {arena, mxl, .stamps.arena = arena, .names.arena = arena, .serial = 1};
    note_names(&stock, mxl);
    return stock;
}

/* ---- Stamps, by which lowering tells elements apart ------------------------------------------ */

static const char *stamp_with(struct arena *arena, const xmlNode *element, const char *mark)
{
    return arena_format(arena, "%s%s", xml_get(element, "origin"), mark);
}

static bool stamps_are_free(const struct rootstock *stock, struct arena *arena, const xmlNode *root,
                            const char *mark)
{
    for (const xmlNode *element = root; element; element = xml_next(element, root))
        if (names_find(&stock->stamps, stamp_with(arena, element, mark)) != NO_INDEX)
            return false;
    return true;
}

static void restamp(struct rootstock *stock, struct arena *arena, xmlNode *root)
{
    const char *mark = "";
    while (!stamps_are_free(stock, arena, root, mark))
        mark = arena_format(arena, " #%u", ++stock->serial);
    for (xmlNode *element = root; element; element = xml_next(element, root))
        xml_set(arena, element, "origin", stamp_with(arena, element, mark));
}

/* ---- Components ----------------------------------------------------------------------------- */

static const char *prefixed(struct arena *arena, const char *prefix, const char *words)
{
    struct text list = {.arena = arena};
    for (const char *word; (word = next_word(arena, &words));)
        text_add_format(&list, "%s%s_%s", list.length ? " " : "", prefix, word);
    return text_string(&list);
}

static bool prefix_is_free(const struct rootstock *stock, struct arena *arena, const xmlNode *root,
                           const char *prefix)
{
    for (const xmlNode *element = root; element; element = xml_next(element, root))
        for (size_t i = 0; i < COUNT_OF(namings); i++)
            if (naming_in(element, i) &&
                names_find(&stock->names, prefixed(arena, prefix, naming_in(element, i))) !=
                    NO_INDEX)
                return false;
    return names_find(&stock->names, prefix) == NO_INDEX;
}

/* The components' code goes on seeing the names of their own model, which are now the holder's. */
static void rehome_components(struct rootstock *stock, struct arena *arena, xmlNode *root,
                              xmlNode *holder)
{
    const char *prefix = xml_get(holder, "id");
    while (!prefix_is_free(stock, arena, root, prefix))
        prefix = arena_format(arena, "%s%u", xml_get(holder, "id"), ++stock->serial);
    for (xmlNode *element = root; element; element = xml_next(element, root)) {
        for (size_t i = 0; i < COUNT_OF(namings); i++)
            if (naming_in(element, i))
                xml_set(arena, element, namings[i].attribute,
                        prefixed(arena, prefix, naming_in(element, i)));
        if (xml_is(element, "component") && !xml_get(element, "home")) {
            xml_set(arena, element, "home", prefix);
            xml_set(arena, holder, "model", prefix);
            names_add(&stock->names, prefix);
        }
    }
}

/* ---- Grafting ------------------------------------------------------------------------------- */

static void leave_out_settings(xmlNode *root)
{
    static const char *const settings[] = {"title", "import", "scene", "simulation", "experiment"};
    for (xmlNode *child = xmlFirstElementChild(root), *next; child; child = next) {
        next = xmlNextElementSibling(child);
        size_t i = 0;
        while (i < COUNT_OF(settings) && !xml_is(child, settings[i]))
            i++;
        if (i < COUNT_OF(settings))
            xml_remove(child);
    }
}

/* GPSS names its files only as it runs, so a network has to remember where it came from. */
static void relocate(struct arena *arena, xmlNode *root, const char *base)
{
    for (xmlNode *element = root; element; element = xml_next(element, root))
        if (xml_get(element, "href"))
            xml_set(arena, element, "href", path_beside(arena, base, xml_get(element, "href")));
        else if (xml_is(element, "gpss"))
            xml_set(arena, element, "href", base);
}

/* The child of the root within which an element stands. */
static xmlNode *outermost(const xmlNode *root, xmlNode *element)
{
    while (element->parent != root)
        element = element->parent;
    return element;
}

void graft(struct rootstock *stock, xmlNode *holder, xmlNode *model, rube_diagnostics *diag)
{
    struct arena *scratch = arena_child(stock->arena);
    xmlNode *scion = xmlDocGetRootElement(xml_extract(scratch, model));
    relocate(scratch, scion, xml_get(holder, "href"));
    restamp(stock, scratch, scion);
    rehome_components(stock, scratch, scion, holder);
    note_names(stock, scion);
    adopt_diagrams(scratch, stock->mxl, holder, scion);
    leave_out_settings(scion);
    if (xml_get(scion, "mode") && !xml_get(holder, "mode"))
        xml_set(scratch, holder, "mode", xml_get(scion, "mode"));

    xmlNode *first_written = xmlFirstElementChild(holder), *top = outermost(stock->mxl, holder);
    xml_each_child (part, scion)
        if (xml_is(part, "component"))
            xml_import(scratch, stock->mxl, top, part);
        else
            xml_import(scratch, holder, first_written, part);
    replace_members(scratch, holder, first_written, diag);
    arena_free(scratch);
}
