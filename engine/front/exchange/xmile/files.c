/* The files that an XMILE file includes, or takes its modules from. */
#include "front/exchange/xmile/reader.h"
#include "front/xml_parse.h"

enum { MOST_FILES = 1000 };

static xmlNode *plain_root(struct exchange *job, xmlDoc *source)
{
    xmlDoc *plain =
        source ? exchange_transform(job, "xslt/import/xmile-plain.xsl", source, NULL) : NULL;
    return plain ? xmlDocGetRootElement(plain) : NULL;
}

static xmlNode *append_copy(struct arena *arena, xmlNode *root, xmlNode *element)
{
    xmlNode *copy = xmlDocCopyNode(element, root->doc, 1);
    if (!copy)
        arena_exhausted(arena);
    return xmlAddChild(root, copy);
}

/* The file's first model also goes by the file's path, for the modules that name the file. */
static void take_parts(struct arena *arena, xmlNode *root, xmlNode *file, const char *path)
{
    xmlNode *first = xmile_child(file, "model");
    xml_each_child (part, file) {
        if (xml_is(part, "sim_specs"))
            continue;
        xmlNode *copy = append_copy(arena, root, part);
        xml_set(arena, copy, "from-file", path);
        if (part == first)
            xml_set(arena, copy, "stands-for", path);
    }
}

static bool read_file(struct exchange *job, xmlNode *root, const char *path,
                      struct origin wanted_by)
{
    struct bytes bytes;
    vec_push(job->arena, job->files, path);
    if (!file_read(job->arena, path, wanted_by, &bytes, job->diag))
        return false;
    if (!same(xml_root_name(job->arena, bytes), "xmile"))
        return diag_error(job->diag, wanted_by, "'%s' is not an XMILE file", path);
    xmlNode *file = plain_root(job, xml_parse_foreign(job->arena, path, bytes, job->diag));
    if (file)
        take_parts(job->arena, root, file, path);
    return file;
}

xmlDoc *xmile_with_its_files(struct exchange *job, xmlDoc *source)
{
    struct arena *arena = job->arena;
    struct names paths = {.arena = arena};
    names_add(&paths, job->path);
    xmlNode *root = plain_root(job, source);
    for (xmlNode *node = root; node; node = xml_next(node, root)) {
        const char *resource = xml_get(node, "resource");
        if (!resource || !*resource || !(xml_is(node, "include") || xml_is(node, "module")))
            continue;
        struct origin origin = xml_origin(arena, node);
        const char *path = path_beside(arena, origin.file, resource);
        xml_set(arena, node, "file", path);
        size_t known = paths.list.count;
        if (known > MOST_FILES) {
            diag_error(job->diag, origin, "a model may have %d files; do they include each other?",
                       MOST_FILES);
            return NULL;
        }
        if (names_add(&paths, path) == known && !read_file(job, root, path, origin))
            return NULL;
    }
    return root ? root->doc : NULL;
}
