#include "front/imports.h"

#include "base/names.h"
#include "base/resources.h"
#include "base/text.h"
#include "front/data.h"
#include "front/links.h"
#include "front/model.h"
#include "front/xml_parse.h"

#define SCHEME "rube:"
#define LIBRARY_FOLDER "library/"

enum { DEEPEST_IMPORTS = 100 };

struct importer {
    struct arena *arena;
    rube_diagnostics *diag;
    admit_function *admit;
    const char *allowed_folder;
    string_vec taken; /* the paths of all that has been imported */
    string_vec trail; /* the model's path, and then those in hand, each importing the next */
};

bool is_built_in_library(const char *href)
{
    return strncmp(href, SCHEME, strlen(SCHEME)) == 0;
}

static const char *locate(struct arena *arena, const char *base, const char *href)
{
    return is_built_in_library(href) ? arena_strdup(arena, href) : path_beside(arena, base, href);
}

static size_t position_in(const string_vec *paths, const char *path)
{
    size_t at = 0;
    while (at < paths->count && !same(paths->items[at], path) &&
           !is_same_file(paths->items[at], path))
        at++;
    return at;
}

static bool read_built_in(struct importer *importer, const char *href, struct origin wanted_by,
                          struct bytes *bytes)
{
    struct arena *arena = importer->arena;
    *bytes = resource_find(arena_format(arena, LIBRARY_FOLDER "%s.mxl", href + strlen(SCHEME)));
    if (bytes->data)
        return true;
    struct suggestion suggestion = {.wanted = href};
    for (const char *const *name = resource_names; *name; name++) {
        if (strncmp(*name, LIBRARY_FOLDER, strlen(LIBRARY_FOLDER)) != 0)
            continue;
        const char *stem = *name + strlen(LIBRARY_FOLDER);
        suggestion_offer(&suggestion,
                         arena_format(arena, SCHEME "%.*s", (int)strcspn(stem, "."), stem));
    }
    return diag_error(importer->diag, wanted_by, "there is no library '%s'%s", href,
                      suggestion_text(arena, &suggestion));
}

/* NULL if it cannot be read or is not sound. */
static xmlNode *read_library(struct importer *importer, const char *path, struct origin wanted_by)
{
    struct bytes bytes;
    bool found = is_built_in_library(path)
                     ? read_built_in(importer, path, wanted_by, &bytes)
                     : file_read(importer->arena, path, wanted_by, &bytes, importer->diag);
    xmlDoc *doc =
        found ? xml_parse(importer->arena, path, bytes.data, bytes.size, importer->diag) : NULL;
    xmlNode *library = doc ? model_within(doc) : NULL;
    if (doc && !library)
        diag_error(importer->diag, wanted_by, "'%s' holds no <mxl> to import", path);
    bool is_sound = library && model_check_version(path, library, importer->diag) &&
                    importer->admit(importer->arena, library, importer->diag);
    return is_sound ? library : NULL;
}

static bool is_exported(const xmlNode *element)
{
    static const char *const exported[] = {"import",   "component", "enum",     "param", "var",
                                           "function", "activity",  "resource", "tally"};
    for (size_t i = 0; i < COUNT_OF(exported); i++)
        if (xml_is(element, exported[i]))
            return true;
    return false;
}

static void copy_before(struct arena *arena, xmlNode *import, xmlNode *part)
{
    xml_import(arena, import->parent, import, part);
    xmlNode *copy = import->prev;
    for (xmlNode *element = copy; element; element = xml_next(element, copy))
        if (xml_get(element, "href"))
            xml_set(arena, element, "href",
                    locate(arena, xml_get(import, "href"), xml_get(element, "href")));
}

static void report_cycle(const struct importer *importer, size_t first, struct origin origin)
{
    const string_vec *trail = &importer->trail;
    struct text cycle = {.arena = importer->arena};
    for (size_t i = first; i < trail->count; i++)
        text_add_format(&cycle, "%s -> ", trail->items[i]);
    diag_error(importer->diag, origin, "these files import each other: %s%s", text_string(&cycle),
               trail->items[first]);
}

static void resolve_all(struct importer *importer, const char *path, xmlNode *mxl);

static void resolve(struct importer *importer, xmlNode *import, const char *path)
{
    struct origin origin = origin_of_part(xml_origin(importer->arena, import), "href");
    size_t in_trail = position_in(&importer->trail, path);
    if (in_trail < importer->trail.count) {
        report_cycle(importer, in_trail, origin);
    } else if (importer->trail.count > DEEPEST_IMPORTS) {
        diag_error(importer->diag, origin, "imports are nested more than %d deep", DEEPEST_IMPORTS);
    } else if (position_in(&importer->taken, path) == importer->taken.count) {
        vec_push(importer->arena, &importer->taken, path);
        xmlNode *library = read_library(importer, path, origin);
        if (!library)
            return;
        resolve_all(importer, path, library);
        struct reach reach = {path, importer->allowed_folder};
        xml_each_child (part, library) {
            if (!is_exported(part))
                continue;
            embed_data(importer->arena, part, reach, importer->diag);
            copy_before(importer->arena, import, part);
        }
    }
}

static void resolve_all(struct importer *importer, const char *path, xmlNode *mxl)
{
    vec_push(importer->arena, &importer->trail, path);
    xml_each_child (import, mxl) {
        if (!xml_is(import, "import"))
            continue;
        const char *target = locate(importer->arena, path, xml_get(import, "href"));
        const char *resolved = xml_get(import, "resolved");
        if (resolved && same(resolved, "true"))
            vec_push(importer->arena, &importer->taken, target);
        else
            resolve(importer, import, target);
        xml_set(importer->arena, import, "resolved", "true");
    }
    importer->trail.count--;
}

bool resolve_imports(struct arena *arena, struct reach reach, xmlNode *mxl, admit_function *admit,
                     rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag);
    struct importer importer = {arena_child(arena), diag, .admit = admit,
                                .allowed_folder = reach.allowed};
    resolve_all(&importer, reach.model, mxl);
    arena_free(importer.arena);
    return diag_errors(diag) == errors;
}
