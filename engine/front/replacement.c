/* The members of a scope are its children, and the children of those behaviours that only list
 * things: a <let> or a <state> is named in the scope just as a <param> is. */
#include "front/replacement.h"

#include "base/names.h"
#include "base/text.h"

typedef VEC(xmlNode *) element_vec;

struct newcomer {
    xmlNode *element;
    bool has_replaced;
};

struct revision {
    struct arena *arena;
    rube_diagnostics *diag;
    struct names names;
    VEC(struct newcomer) newcomers; /* beside the names */
};

static bool is_listing(const xmlNode *element)
{
    return xml_is(element, "fbm") || xml_is(element, "fsm") || xml_is(element, "continuous") ||
           xml_is(element, "eventgraph") || xml_is(element, "petri");
}

static bool is_equation(const xmlNode *element)
{
    return xml_is(element, "rate") || xml_is(element, "difference");
}

/* Of the children from `first` up to `end`. */
static element_vec members_in(struct arena *arena, xmlNode *first, const xmlNode *end)
{
    element_vec members = {0};
    for (xmlNode *child = first; child != end; child = xmlNextElementSibling(child)) {
        if (!is_listing(child))
            vec_push(arena, &members, child);
        else
            xml_each_child (listed, child)
                vec_push(arena, &members, listed);
    }
    return members;
}

/* NULL for a member that nothing can replace. */
static const char *name_of(struct arena *arena, const xmlNode *member)
{
    if (is_equation(member))
        return arena_format(arena, "(equation of %s)", xml_get(member, "var"));
    if (xml_is(member, "script"))
        return xml_is(member->parent, "fsm") ? "(script of the machine)" : "(script)";
    return xml_get(member, "name") ? xml_get(member, "name") : xml_get(member, "id");
}

static struct newcomer *newcomer_named(const struct revision *revision, const char *name)
{
    uint32_t number = name ? names_find(&revision->names, name) : NO_INDEX;
    return number == NO_INDEX ? NULL : &revision->newcomers.items[number];
}

/* An equation goes with its variable. */
static bool is_orphan(const struct revision *revision, const xmlNode *member)
{
    const struct newcomer *successor =
        is_equation(member) ? newcomer_named(revision, xml_get(member, "var")) : NULL;
    return successor && !xml_is(successor->element, "var");
}

/* Order can matter, so a newcomer takes the very place of the old member where it may stand. */
static void replace(struct revision *revision, xmlNode *old, struct newcomer *newcomer)
{
    xmlNode *element = newcomer->element;
    if (xml_is(element, "output") && !xml_is(old, "output"))
        diag_error(revision->diag, origin_of_part(xml_origin(revision->arena, element), "id"),
                   "the model has a <%s> '%s', which an output cannot replace; give the output "
                   "another id",
                   (const char *)old->name, xml_get(element, "id"));
    if (!newcomer->has_replaced && xmlStrEqual(old->parent->name, element->parent->name))
        xml_move(revision->arena, old->parent, old, element);
    newcomer->has_replaced = true;
    xml_remove(old);
}

static bool mentions(struct arena *arena, const xmlNode *root, const char *name)
{
    for (const xmlNode *element = root; element; element = xml_next(element, root))
        for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
            if (!xmlStrEqual(attribute->name, BAD_CAST "origin") && attribute->children &&
                xmlStrstr(attribute->children->content, BAD_CAST name))
                return true;
    return strstr(xml_text(arena, root), name);
}

/* A value that replaces nothing, and that nothing written uses, is likely to be misspelt. */
static void check_spelling(const struct revision *revision, const xmlNode *element,
                           const element_vec *written, const string_vec *old_names)
{
    if (!xml_is(element, "input") && !xml_is(element, "param"))
        return;
    struct suggestion suggestion = {.wanted = name_of(revision->arena, element)};
    vec_each (const char *const, name, old_names)
        suggestion_offer(&suggestion, *name);
    if (!suggestion.best)
        return;
    vec_each (xmlNode *const, other, written)
        if (*other != element && mentions(revision->arena, *other, suggestion.wanted))
            return;
    diag_warning(revision->diag, xml_origin(revision->arena, element),
                 "'%s' replaces nothing in the model%s", suggestion.wanted,
                 suggestion_text(revision->arena, &suggestion));
}

/* Moves what a written behaviour lists into the model's first of its kind, if there is one. */
static void join(struct arena *arena, xmlNode *written, const element_vec *old_listings)
{
    vec_each (xmlNode *const, old, old_listings) {
        if (!xmlStrEqual((*old)->name, written->name))
            continue;
        for (const xmlAttr *attribute = written->properties; attribute;
             attribute = attribute->next) {
            const char *name = (const char *)attribute->name;
            if (!attribute->ns && !same(name, "origin"))
                xml_set(arena, *old, name, xml_get(written, name));
        }
        for (xmlNode *listed; (listed = xmlFirstElementChild(written));)
            xml_move(arena, *old, NULL, listed);
        xml_remove(written);
        return;
    }
}

static element_vec listings_in(struct arena *arena, xmlNode *first, const xmlNode *end)
{
    element_vec listings = {0};
    for (xmlNode *child = first; child != end; child = xmlNextElementSibling(child))
        if (is_listing(child))
            vec_push(arena, &listings, child);
    return listings;
}

void replace_members(struct arena *arena, xmlNode *holder, xmlNode *first_written,
                     rube_diagnostics *diag)
{
    xmlNode *first = xmlFirstElementChild(holder);
    element_vec old = members_in(arena, first, first_written),
                written = members_in(arena, first_written, NULL),
                old_listings = listings_in(arena, first, first_written),
                written_listings = listings_in(arena, first_written, NULL);
    struct revision revision = {arena, diag, .names.arena = arena};
    vec_each (xmlNode *const, member, &written) {
        const char *name = name_of(arena, *member);
        if (name && names_add(&revision.names, name) == revision.newcomers.count)
            vec_push(arena, &revision.newcomers, (struct newcomer){*member, false});
    }
    string_vec kept = {0};
    vec_each (xmlNode *const, member, &old) {
        const char *name = name_of(arena, *member);
        struct newcomer *newcomer = newcomer_named(&revision, name);
        if (newcomer)
            replace(&revision, *member, newcomer);
        else if (is_orphan(&revision, *member))
            xml_remove(*member);
        else if (name)
            vec_push(arena, &kept, name);
    }
    vec_each (const struct newcomer, newcomer, &revision.newcomers)
        if (!newcomer->has_replaced)
            check_spelling(&revision, newcomer->element, &written, &kept);
    vec_each (xmlNode *const, listing, &written_listings)
        join(arena, *listing, &old_listings);
}
