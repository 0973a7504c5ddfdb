#include "exporters/layout/diagram.h"

#include "exporters/layout/stamp.h"

static struct origin origin_of_layout(struct arena *arena, const struct animation_request *request)
{
    if (request->scene)
        return xml_origin(arena, request->scene);
    const struct outline *outline = request->outline;
    return origin_of_file(outline->elements.count ? outline->elements.items[0].origin.file : NULL);
}

/* The arrows, or the other elements, that are left to Graphviz. */
static size_t count_unplaced(const struct arrangement *arrangement, bool arrows)
{
    const struct pin *pins = arrangement->pins.items;
    size_t count = 0;
    for (size_t i = 0; i < arrangement->pins.count; i++) {
        const struct element *element = &arrangement->outline.elements.items[i];
        if (pins[i].is_hidden || (element->figure == FIGURE_ARROW) != arrows)
            continue;
        count += arrows ? !pins[element->from].is_placed && !pins[element->to].is_placed
                        : !pins[i].is_placed;
    }
    return count;
}

bool fits_diagram(const struct arrangement *arrangement)
{
    return count_unplaced(arrangement, true) <= MOST_LAID_OUT &&
           count_unplaced(arrangement, false) <= MOST_LAID_OUT;
}

static bool check_size(const struct arrangement *arrangement, struct origin origin,
                       rube_diagnostics *diag)
{
    if (fits_diagram(arrangement))
        return true;
    size_t arrows = count_unplaced(arrangement, true), others = count_unplaced(arrangement, false);
    return diag_error(diag, origin,
                      "the model has %zu %s, and at most %d are laid out automatically; draw the "
                      "part that matters, and name the drawing in <scene href> or with --scene",
                      others > MOST_LAID_OUT ? others : arrows,
                      others > MOST_LAID_OUT ? "elements" : "arrows", MOST_LAID_OUT);
}

static struct theme *choose_theme(struct arena *arena, const struct animation_request *request,
                                  enum drawing_format format, rube_diagnostics *diag)
{
    const char *stated = request->scene ? xml_get(request->scene, "theme") : NULL;
    if (request->theme || !stated)
        return theme_open(arena, request->theme ? request->theme : "plain", NULL, format,
                          (struct origin){0}, diag);
    struct origin origin = origin_of_part(xml_origin(arena, request->scene), "theme");
    return theme_open(arena, stated, origin.file, format, origin, diag);
}

xmlDoc *draw_diagram(struct arena *arena, const struct animation_request *request,
                     const struct arrangement *arrangement, enum drawing_format format,
                     rube_diagnostics *diag)
{
    struct origin origin = origin_of_layout(arena, request);
    struct theme *theme = choose_theme(arena, request, format, diag);
    if (!theme || !check_size(arrangement, origin, diag))
        return NULL;
    struct layout layout = layout_list(arena, arrangement, theme);
    if (layout_arrange(&layout))
        return format == DRAWING_X3D ? layout_as_x3d(&layout) : layout_as_svg(&layout);
    diag_error(diag, origin,
               "Graphviz could not lay the model out; check that its 'dot' layout is installed, or "
               "name a drawing in <scene href>");
    return NULL;
}

struct drawing *open_diagram(struct arena *arena, const struct animation_request *request,
                             const struct arrangement *arrangement, enum drawing_format format,
                             struct binding *bindings, rube_diagnostics *diag)
{
    xmlDoc *doc = draw_diagram(arena, request, arrangement, format, diag);
    struct drawing *drawing = doc ? drawing_open(arena, doc, format, diag) : NULL;
    if (!drawing)
        return NULL;
    for (size_t i = 0; i < arrangement->pins.count; i++)
        bindings[i].stated = arrangement->pins.items[i].is_hidden;
    bind_by_name(drawing, &arrangement->outline, bindings);
    for (size_t i = 0; i < arrangement->pins.count; i++)
        bindings[i].stated = true;
    return drawing;
}
