#include "front/exchange/exchange.h"

#include "base/text.h"
#include "front/exchange/pnml/pnml.h"
#include "front/exchange/scxml/scxml.h"
#include "front/exchange/xmile/xmile.h"
#include "front/tidy.h"
#include "front/xml_parse.h"
#include "kernel/build/build.h"

static const struct foreign_format *const formats[] = {
    &pnml_format,
    &scxml_format,
    &xmile_format,
    NULL,
};

const struct foreign_format *foreign_format_named(const char *name)
{
    const struct foreign_format *const *format = formats;
    while (*format && !same((*format)->name, name))
        format++;
    return *format;
}

static struct exchange begin_exchange(struct arena *arena, const char *path, rube_diagnostics *diag)
{
    return (struct exchange){arena, diag, path, .requests.arena = arena, .taken.arena = arena};
}

static void inherit_origins(struct arena *arena, xmlNode *root, const char *path)
{
    for (xmlNode *element = root; element; element = xml_next(element, root)) {
        const char *own = xml_get(element, "origin");
        bool is_ours = element->ns && same((const char *)element->ns->href, MXL_NAMESPACE);
        if (is_ours && (!own || !*own))
            xml_set(arena, element, "origin",
                    element == root ? path : xml_get(element->parent, "origin"));
    }
}

xmlDoc *foreign_read(struct arena *arena, const struct foreign_format *format, const char *path,
                     struct bytes bytes, string_vec *files, rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag);
    struct arena *scratch = arena_child(arena);
    string_vec read = {0};
    struct exchange job = begin_exchange(scratch, path, diag);
    job.files = &read;
    xmlDoc *source = xml_parse_foreign(scratch, path, bytes, diag);
    xmlDoc *made = source ? format->to_mxl(&job, source) : NULL, *doc = NULL;
    vec_each (const char *const, file, &read)
        vec_push(arena, files, arena_strdup(arena, *file));
    if (made && diag_errors(diag) == errors) {
        doc = xml_extract(arena, xmlDocGetRootElement(made));
        xml_set_url(arena, doc, path);
        inherit_origins(arena, xmlDocGetRootElement(doc), path);
    }
    arena_free(scratch);
    return doc;
}

/* The <param> at a path of ids, or NULL. */
static xmlNode *find_parameter(xmlNode *holder, const char *path)
{
    size_t length = strcspn(path, ".");
    xmlNode *found = NULL;
    for (xmlNode *child = xmlFirstElementChild(holder); child && !found;
         child = xmlNextElementSibling(child)) {
        const char *id = xml_get(child, "id");
        if (xml_is(child, "param"))
            found = same(xml_get(child, "name"), path) ? child : NULL;
        else if (!id)
            found = find_parameter(child, path);
        else if (path[length] && strlen(id) == length && strncmp(id, path, length) == 0)
            found = find_parameter(child, path + length + 1);
    }
    return found;
}

static void apply_setting(const struct exchange *job, xmlNode *mxl, struct setting setting)
{
    xmlNode *parameter = find_parameter(mxl, setting.path);
    if (parameter)
        xml_set(job->arena, parameter, "value", setting.value);
    else
        diag_warning(job->diag, origin_of_file(job->path),
                     "the value given for '%s' is left out; set it in the model itself",
                     setting.path);
}

xmlDoc *foreign_write(struct arena *arena, const struct foreign_format *format,
                      const struct model *model, const struct setting *settings,
                      size_t setting_count, rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag);
    struct exchange job = begin_exchange(arena, model->path, diag);
    xmlDoc *source = xml_extract(arena, model->mxl);
    for (size_t i = 0; i < setting_count; i++)
        apply_setting(&job, xmlDocGetRootElement(source), settings[i]);
    xmlDoc *doc = format->from_mxl(&job, source);
    if (!doc || diag_errors(diag) != errors)
        return NULL;
    indent_markup(arena, xmlDocGetRootElement(doc));
    return doc;
}
