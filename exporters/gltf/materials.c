#include "exporters/gltf/materials.h"

#include "front/gltf/uri.h"
#include "scene/x3d_fields.h"

/* ---- Textures ------------------------------------------------------------------------------- */

static bool has_alpha_channel(struct bytes image)
{
    enum { PNG_COLOUR_TYPE = 25, WITH_ALPHA = 4, CHUNKS = 8, CHUNK_FRAME = 12 };
    if (!same(image_type(image), "image/png"))
        return false;
    for (size_t at = CHUNKS; at + CHUNK_FRAME <= image.size;) {
        const unsigned char *chunk = (const unsigned char *)image.data + at;
        if (memcmp(chunk + 4, "tRNS", 4) == 0)
            return true;
        at += CHUNK_FRAME +
              ((size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3]);
    }
    return image.data[PNG_COLOUR_TYPE] & WITH_ALPHA;
}

static uint32_t add_texture(struct conversion *conversion, const xmlNode *node, struct bytes image)
{
    struct gltf *gltf = conversion->gltf;
    json_int_t view = gltf_add_view(gltf, image.data, image.size);
    json_int_t source = gltf_add(
        gltf, "images", json_pack("{sI ss}", "bufferView", view, "mimeType", image_type(image)));
    json_int_t sampler = gltf_add(
        gltf, "samplers",
        json_pack("{si si}", "wrapS", x3d_flag(node, "repeatS", true) ? GLTF_REPEAT : GLTF_CLAMP,
                  "wrapT", x3d_flag(node, "repeatT", true) ? GLTF_REPEAT : GLTF_CLAMP));
    return gltf_add(gltf, "textures", json_pack("{sI sI}", "source", source, "sampler", sampler));
}

/* The first of its URLs that leads to an image. */
static uint32_t load_texture(struct conversion *conversion, struct arena *arena,
                             const xmlNode *node)
{
    string_vec urls = x3d_strings(arena, node, "url");
    const char *fault = "it has no url", *name = "";
    vec_each (const char *, url, &urls) {
        struct bytes image;
        const char *reason = uri_load(arena, conversion->path, *url, &image, conversion->diag);
        if (!reason && image_type(image))
            return add_texture(conversion, node, image);
        if (url == urls.items) {
            fault = reason ? reason : "it is neither PNG nor JPEG";
            name = strlen(*url) < 200 ? arena_format(arena, " '%s'", *url) : "";
        }
    }
    warn_lost(conversion, node, arena_format(arena, "the texture%s: %s", name, fault));
    return NO_INDEX;
}

static void find_texture(struct conversion *conversion, struct surface *surface)
{
    const struct gltf *gltf = conversion->gltf;
    const xmlNode *node = resolved_child(conversion, surface->appearance, "ImageTexture");
    if (!node)
        return;
    struct arena *scratch = arena_child(conversion->arena);
    const char *url = xml_get(node, "url");
    uint32_t *slot = memo_slot(&conversion->textures,
                               arena_format(scratch, "%d %d %s", x3d_flag(node, "repeatS", true),
                                            x3d_flag(node, "repeatT", true), url ? url : ""));
    if (*slot == NO_INDEX)
        *slot = load_texture(conversion, scratch, node);
    arena_free(scratch);
    surface->texture = *slot;
    const json_t *image = gltf_follow(gltf, gltf_item(gltf, "textures", *slot), "source", "images");
    if (image)
        surface->has_alpha |= has_alpha_channel(
            gltf_view(gltf, gltf_follow(gltf, image, "bufferView", "bufferViews")));
}

/* ---- Surfaces ------------------------------------------------------------------------------- */

static void warn_of_others(const struct conversion *conversion, const xmlNode *appearance)
{
    xml_each_child (child, appearance)
        if (!xml_is(child, "Material") && !xml_is(child, "ImageTexture") &&
            !xml_is(child, "TextureTransform") && !xml_is(child, "LineProperties") &&
            !xml_is(child, "ROUTE") && !x3d_is_metadata(child))
            warn_lost(conversion, child,
                      arena_format(conversion->arena, "this <%s>", (const char *)child->name));
}

struct surface surface_of(struct conversion *conversion, const xmlNode *shape,
                          const xmlNode *geometry, bool with_texture)
{
    const char *kind = (const char *)geometry->name;
    const xmlNode *appearance = resolved_child(conversion, shape, "Appearance");
    bool has_faces = !strstr(kind, "LineSet") && !same(kind, "PointSet");
    bool is_flat = same(kind, "Text") || strstr(kind, "2D"),
         has_alpha = x3d_child(geometry, "ColorRGBA");
    struct surface surface = {.appearance = appearance,
                              .material = resolved_child(conversion, appearance, "Material"),
                              .texture = NO_INDEX,
                              .has_faces = has_faces,
                              .is_double_sided =
                                  !has_faces || !x3d_flag(geometry, "solid", !is_flat),
                              .has_colours = has_alpha || x3d_child(geometry, "Color"),
                              .has_alpha = has_alpha};
    if (appearance)
        warn_of_others(conversion, appearance);
    if (with_texture && has_faces)
        find_texture(conversion, &surface);
    return surface;
}

struct look look_as_drawn(const struct surface *surface)
{
    const xmlNode *material = surface->material;
    if (!material)
        return (struct look){.emissive = {1, 1, 1}};
    return (struct look){x3d_vector(material, "diffuseColor", (struct vector){0.8, 0.8, 0.8}),
                         x3d_vector(material, "emissiveColor", (struct vector){0}),
                         x3d_number(material, "transparency", 0)};
}

bool is_lit(const struct surface *surface, struct look look)
{
    return surface->has_faces && surface->material &&
           (surface->has_colours || vector_length(look.diffuse) > 0);
}

/* ---- Materials ------------------------------------------------------------------------------ */

static uint32_t share_material(struct conversion *conversion, struct arena *scratch,
                               json_t *material)
{
    uint32_t *slot = memo_slot(&conversion->materials, as_json_text(scratch, material));
    if (*slot == NO_INDEX)
        *slot = gltf_add(conversion->gltf, "materials", json_incref(material));
    return *slot;
}

static void set_base(struct arena *arena, json_t *material, struct vector colour,
                     double transparency)
{
    double alpha = 1 - fmin(fmax(transparency, 0), 1);
    member_set(arena, material, GLTF_BASE_COLOUR,
               numbers_json(arena, (double[]){colour.x, colour.y, colour.z, alpha}, 4));
    if (alpha < 1) {
        member_set(arena, material, "alphaMode", json_string("BLEND"));
        json_object_del(material, "alphaCutoff");
    }
}

/* X3D adds colours as they are on the screen, and glTF adds light. This makes the two agree both in
 * the shade and in full light. */
static void set_lit_colours(struct arena *arena, json_t *material, struct look look)
{
    struct vector glow = linear_colour(look.emissive);
    struct vector base = vector_sub(linear_colour(vector_add(look.diffuse, look.emissive)), glow);
    set_base(arena, material, (struct vector){fmax(base.x, 0), fmax(base.y, 0), fmax(base.z, 0)},
             look.transparency);
    json_object_del(material, "emissiveFactor");
    if (vector_length(glow) > 0)
        member_set(arena, material, "emissiveFactor",
                   numbers_json(arena, (double[]){glow.x, glow.y, glow.z}, 3));
}

static double roughness_of(const xmlNode *material)
{
    struct vector specular = x3d_vector(material, "specularColor", (struct vector){0});
    double gloss = 0.5 + 0.3 * fmin(fmax(x3d_number(material, "shininess", 0.2), 0), 1);
    return 1 - gloss * fmin(2 * vector_length(specular), 1);
}

uint32_t material_for(struct conversion *conversion, const struct surface *surface,
                      struct look look)
{
    struct arena *scratch = arena_child(conversion->arena);
    json_t *material =
        own_json(scratch, json_pack("{s{si sf}}", "pbrMetallicRoughness", "metallicFactor", 0,
                                    "roughnessFactor", roughness_of(surface->material)));
    bool lit = is_lit(surface, look);
    if (surface->has_colours) /* they take the material's place */
        *(lit ? &look.diffuse : &look.emissive) = (struct vector){1, 1, 1};
    if (lit) {
        set_lit_colours(scratch, material, look);
    } else {
        set_base(scratch, material, linear_colour(look.emissive), look.transparency);
        member_set(scratch, material, "extensions/" GLTF_UNLIT, json_object());
        use_extension(conversion, GLTF_UNLIT);
    }
    if (surface->texture != NO_INDEX)
        member_set(scratch, material, GLTF_BASE_TEXTURE "/index", json_integer(surface->texture));
    if (surface->has_alpha)
        member_set(scratch, material, "alphaMode", json_string("BLEND"));
    if (surface->is_double_sided)
        member_set(scratch, material, "doubleSided", json_true());
    uint32_t index = share_material(conversion, scratch, material);
    arena_free(scratch);
    return index;
}

/* Within what rounding in an animated X3D file can do. */
static bool is_near(double distance)
{
    return fabs(distance) < 0.002;
}

uint32_t own_material_for(struct conversion *conversion, uint32_t original,
                          const struct surface *surface, struct look look)
{
    const json_t *own = gltf_item(conversion->gltf, "materials", original);
    struct look drawn = look_of_material(own, surface->has_faces);
    bool keeps_colours =
        is_near(vector_distance(look.emissive, drawn.emissive)) &&
        (!surface->has_faces || is_near(vector_distance(look.diffuse, drawn.diffuse)));
    if (keeps_colours && is_near(look.transparency - drawn.transparency))
        return original;
    struct arena *scratch = arena_child(conversion->arena);
    json_t *material = own_json(scratch, own ? json_deep_copy(own) : json_object());
    if (keeps_colours) {
        set_base(scratch, material, member_vector(own, GLTF_BASE_COLOUR, (struct vector){1, 1, 1}),
                 look.transparency);
    } else if (!surface->has_faces || member(own, "extensions/" GLTF_UNLIT)) {
        set_base(scratch, material, linear_colour(look.emissive), look.transparency);
    } else {
        set_lit_colours(scratch, material, look);
        json_object_del(material, "emissiveTexture");
        json_object_del(member(material, "extensions"), "KHR_materials_emissive_strength");
    }
    uint32_t index = share_material(conversion, scratch, material);
    arena_free(scratch);
    return index;
}
