#include "front/tidy.h"

#include "front/fmu/interface.h"
#include "front/imports.h"
#include "front/links.h"
#include "front/reach.h"

static size_t line_breaks_before(const xmlNode *node)
{
    size_t count = 0;
    if (node->type != XML_TEXT_NODE && node->prev && node->prev->type == XML_TEXT_NODE)
        for (const xmlChar *at = node->prev->content; at && *at; at++)
            count += *at == '\n';
    return count;
}

bool begins_line(const xmlNode *node)
{
    return node->type == XML_ELEMENT_NODE || line_breaks_before(node) > 0;
}

bool follows_blank_line(const xmlNode *node)
{
    return line_breaks_before(node) > 1;
}

static bool holds_only_markup(const xmlNode *element)
{
    for (const xmlNode *node = element->children; node; node = node->next)
        if (node->type != XML_ELEMENT_NODE && node->type != XML_COMMENT_NODE &&
            !xmlIsBlankNode(node))
            return false;
    return xmlFirstElementChild((xmlNode *)element);
}

static void set_space_before(struct arena *arena, xmlNode *node, const char *space)
{
    if (node->prev && node->prev->type == XML_TEXT_NODE)
        xml_remove(node->prev);
    xmlNode *text = xmlNewDocText(node->doc, BAD_CAST space);
    if (!text)
        arena_exhausted(arena);
    xmlAddPrevSibling(node, text);
}

/* Keeps blank lines, and comments at the ends of lines. */
static void indent_children(struct arena *arena, xmlNode *element)
{
    int width = 0;
    for (const xmlNode *outer = element->parent; outer->parent; outer = outer->parent)
        width += 2;
    const char *own_line = arena_format(arena, "\n\n%*s", width + 2, "");
    for (xmlNode *node = element->children; node; node = node->next)
        if (node->type != XML_TEXT_NODE)
            set_space_before(arena, node,
                             follows_blank_line(node) ? own_line
                             : begins_line(node)      ? own_line + 1
                                                      : " ");
    if (element->last->type == XML_TEXT_NODE)
        xml_remove(element->last);
    xml_add_text(arena, element, arena_format(arena, "\n%*s", width, ""));
}

static void relink(struct arena *arena, xmlNode *element, const char *path, const char *out_path)
{
    const char *href = xml_get(element, "href");
    if (href && href[0] != '/' && !is_built_in_library(href) && out_path)
        xml_set(arena, element, "href", link_from(arena, out_path, path_beside(arena, path, href)));
}

void indent_markup(struct arena *arena, xmlNode *root)
{
    for (xmlNode *element = root; element; element = xml_next(element, root))
        if (holds_only_markup(element))
            indent_children(arena, element);
}

/* A <csv> keeps its data, in place of its link, if a model at `home` may not read the file. */
static void part_with_data(struct arena *arena, xmlNode *csv, const char *path, const char *home)
{
    const char *file = true_path(arena, path_beside(arena, path, xml_get(csv, "href")));
    if (file && reach_holds(arena, (struct reach){home, NULL}, file)) {
        xml_unset(csv, "times");
        xml_unset(csv, "values");
    } else {
        xml_unset(csv, "href");
    }
}

static xmlDoc *extract_for(struct arena *arena, const struct model *model, const char *home)
{
    xmlDoc *doc = xml_extract(arena, model->mxl);
    xmlNode *root = xmlDocGetRootElement(doc);
    /* A drawing carries its data along, and may have lost the files. */
    bool stands_alone = model->mxl == xmlDocGetRootElement(model->doc);
    for (xmlNode *element = root; stands_alone && element; element = xml_next(element, root))
        if (xml_is(element, "csv") && xml_get(element, "href"))
            part_with_data(arena, element, model->path, home);
    return doc;
}

xmlDoc *extract_model(struct arena *arena, const struct model *model)
{
    return extract_for(arena, model, model->path);
}

xmlDoc *tidy_model(struct arena *arena, const struct model *model, const char *out_path)
{
    xmlDoc *doc = extract_for(arena, model, out_path ? out_path : model->path);
    xmlNode *root = xmlDocGetRootElement(doc);
    for (xmlNode *element = root; element; element = xml_next(element, root)) {
        xml_unset(element, "origin");
        xml_unset(element, "merged");
        if (xml_is(element, "fmu"))
            remove_fmu_interface(element);
        relink(arena, element, model->path, out_path);
    }
    indent_markup(arena, root);
    return doc;
}
