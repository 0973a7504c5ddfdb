#include "front/gltf/asset.h"

#include "base/names.h"
#include "front/gltf/accessor.h"
#include "front/gltf/check.h"
#include "front/gltf/uri.h"

#include <inttypes.h>

/* A .glb file is a header and chunks, each of which has a header of its own. */
enum { WORD = 4, FILE_HEADER = 12, CHUNK_HEADER = 8, VERSION = 2 };
enum { MAGIC = 0x46546C67, JSON_CHUNK = 0x4E4F534A, BINARY_CHUNK = 0x004E4942 };

json_t *gltf_item(const struct gltf *gltf, const char *list, size_t index)
{
    return json_array_get(member(gltf->json, list), index);
}

json_t *gltf_follow(const struct gltf *gltf, const json_t *object, const char *path,
                    const char *list)
{
    return gltf_item(gltf, list, member_whole(object, path, NO_INDEX));
}

json_t *gltf_scene(const struct gltf *gltf)
{
    return gltf_item(gltf, "scenes", member_whole(gltf->json, "scene", 0));
}

uint32_t gltf_add(struct gltf *gltf, const char *list, json_t *item)
{
    return member_append(gltf->arena, gltf->json, list, item);
}

static size_t padding(size_t size)
{
    return (WORD - size % WORD) % WORD;
}

/* Returns where the data begins. */
static size_t add_data(struct gltf *gltf, const void *data, size_t size)
{
    size_t offset = gltf->binary.length;
    text_add_bytes(&gltf->binary, data, size);
    text_add_bytes(&gltf->binary, "\0\0\0", padding(size));
    return offset;
}

uint32_t gltf_add_view(struct gltf *gltf, const void *data, size_t size)
{
    json_int_t offset = (json_int_t)add_data(gltf, data, size);
    return gltf_add(
        gltf, "bufferViews",
        json_pack("{si sI sI}", "buffer", 0, "byteOffset", offset, "byteLength", (json_int_t)size));
}

struct bytes gltf_view(const struct gltf *gltf, const json_t *view)
{
    return (struct bytes){text_string(&gltf->binary) + member_whole(view, "byteOffset", 0),
                          member_whole(view, "byteLength", 0)};
}

bool gltf_fault(const struct gltf *gltf, rube_diagnostics *diag, const char *place,
                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(gltf->arena, format, arguments);
    va_end(arguments);
    return diag_error(diag, origin_of_file(gltf->path), "%s %s", place, message);
}

struct gltf *gltf_new(struct arena *arena)
{
    struct gltf *gltf = arena_make(arena, struct gltf);
    *gltf = (struct gltf){.arena = arena, .binary.arena = arena, .mark = ""};
    gltf->json = own_json(arena, json_pack("{s{ss}}", "asset", "version", "2.0"));
    return gltf;
}

/* ---- Reading -------------------------------------------------------------------------------- */

static uint32_t word_at(struct bytes bytes, size_t offset)
{
    return little_endian(bytes.data + offset, WORD);
}

/* The version's upper bytes are zero, which no text has. */
static bool is_binary(struct bytes bytes)
{
    return bytes.size >= WORD && word_at(bytes, 0) == MAGIC &&
           (bytes.size < FILE_HEADER || word_at(bytes, WORD) < 256);
}

static struct bytes without_byte_order_mark(struct bytes text)
{
    size_t mark = text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return (struct bytes){text.data + mark, text.size - mark};
}

bool gltf_recognise(struct bytes bytes)
{
    const char *text = without_byte_order_mark(bytes).data;
    return is_binary(bytes) || (text[strspn(text, " \t\r\n")] == '{' && strstr(text, "\"asset\""));
}

static bool split(const struct gltf *gltf, struct bytes file, struct bytes *json,
                  struct bytes *binary, rube_diagnostics *diag)
{
    if (file.size < FILE_HEADER || word_at(file, FILE_HEADER - WORD) > file.size)
        return gltf_fault(gltf, diag, "the file", "is cut short; export it again");
    if (word_at(file, WORD) != VERSION)
        return gltf_fault(gltf, diag, "the file", "is glTF %u; export it as glTF 2.0",
                          word_at(file, WORD));
    size_t end = word_at(file, FILE_HEADER - WORD);
    for (size_t at = FILE_HEADER, chunk = 0; at < end; chunk++) {
        if (end - at < CHUNK_HEADER || word_at(file, at) > end - at - CHUNK_HEADER)
            return gltf_fault(gltf, diag, "the file", "ends within a chunk; export it again");
        struct bytes content = {file.data + at + CHUNK_HEADER, word_at(file, at)};
        if (chunk == 0 && word_at(file, at + WORD) == JSON_CHUNK)
            *json = content;
        if (chunk == 1 && word_at(file, at + WORD) == BINARY_CHUNK)
            *binary = content;
        at += CHUNK_HEADER + content.size;
    }
    return json->data || gltf_fault(gltf, diag, "the file", "does not begin with a chunk of JSON");
}

static bool parse(struct gltf *gltf, struct bytes text, bool has_lines, rube_diagnostics *diag)
{
    json_error_t error;
    json_t *json = json_loadb(text.data, text.size, 0, &error);
    if (!json) {
        struct origin origin = origin_of_file(gltf->path);
        origin.line = has_lines && error.line > 0 ? (uint32_t)error.line : 0;
        return diag_error(diag, origin, "the JSON of this glTF file is damaged%s%s",
                          is_plain_text(error.text) ? ": " : "",
                          is_plain_text(error.text) ? error.text : "");
    }
    gltf->json = own_json(gltf->arena, json);
    gltf->mark = arena_format(gltf->arena, "%08" PRIx32,
                              (uint32_t)name_hash(as_json_text(gltf->arena, json)));
    return true;
}

static bool fetch(struct arena *arena, const struct gltf *gltf, const char *place, const char *uri,
                  struct bytes *bytes, rube_diagnostics *diag)
{
    const char *fault = uri_load(arena, gltf->path, uri, bytes, diag);
    return !fault || gltf_fault(gltf, diag, place, "cannot be read from '%s': %s",
                                strlen(uri) < 200 && is_plain_text(uri) ? uri : "its URI", fault);
}

/* Joins the buffers, and moves their views to match. */
static bool gather_buffers(struct gltf *gltf, struct bytes chunk, rube_diagnostics *diag)
{
    const json_t *buffers = member(gltf->json, "buffers");
    size_t *starts = arena_array(gltf->arena, json_array_size(buffers) + 1, size_t);
    each_item (buffer, i, buffers) {
        const char *place = arena_format(gltf->arena, "buffers/%zu", i);
        const char *uri = member_string(buffer, "uri", NULL);
        struct bytes bytes = i == 0 && chunk.data ? chunk : (struct bytes){"", 0};
        struct arena *scratch = arena_child(gltf->arena);
        if (uri && !fetch(scratch, gltf, place, uri, &bytes, diag))
            return false;
        size_t size = member_whole(buffer, "byteLength", 0);
        if (size > bytes.size)
            return gltf_fault(gltf, diag, place, "has %zu bytes, not %zu", bytes.size, size);
        if (gltf->binary.length + size > INT32_MAX)
            return gltf_fault(gltf, diag, place, "brings the data to more than 2 GiB");
        starts[i] = add_data(gltf, bytes.data, size);
        arena_free(scratch);
    }
    each_item (view, i, member(gltf->json, "bufferViews")) {
        uint32_t buffer = member_whole(view, "buffer", 0);
        uint64_t offset = member_whole(view, "byteOffset", 0);
        if (offset + member_whole(view, "byteLength", 0) >
            member_whole(json_array_get(buffers, buffer), "byteLength", 0))
            return gltf_fault(gltf, diag, arena_format(gltf->arena, "bufferViews/%zu", i),
                              "reaches beyond its buffer");
        member_set(gltf->arena, view, "buffer", json_integer(0));
        member_set(gltf->arena, view, "byteOffset",
                   json_integer((json_int_t)starts[buffer] + (json_int_t)offset));
    }
    return true;
}

static bool gather_images(struct gltf *gltf, rube_diagnostics *diag)
{
    each_item (image, i, member(gltf->json, "images")) {
        const char *place = arena_format(gltf->arena, "images/%zu", i);
        const char *uri = member_string(image, "uri", NULL);
        struct bytes bytes;
        if (!uri)
            continue;
        struct arena *scratch = arena_child(gltf->arena);
        if (!fetch(scratch, gltf, place, uri, &bytes, diag))
            return false;
        const char *type = image_type(bytes);
        type = type ? type : member_string(image, "mimeType", NULL);
        if (!type)
            return gltf_fault(gltf, diag, place, "is neither PNG nor JPEG");
        if (gltf->binary.length + bytes.size > INT32_MAX)
            return gltf_fault(gltf, diag, place, "brings the data to more than 2 GiB");
        member_set(gltf->arena, image, "mimeType", json_string(type));
        member_set(gltf->arena, image, "bufferView",
                   json_integer(gltf_add_view(gltf, bytes.data, bytes.size)));
        json_object_del(image, "uri");
        arena_free(scratch);
    }
    return true;
}

struct gltf *gltf_read(struct arena *arena, const char *path, struct bytes bytes,
                       rube_diagnostics *diag)
{
    struct gltf *gltf = gltf_new(arena);
    gltf->path = arena_strdup(arena, path);
    struct bytes json = {0}, chunk = {0};
    if (!is_binary(bytes))
        json = without_byte_order_mark(bytes);
    else if (!split(gltf, bytes, &json, &chunk, diag))
        return NULL;
    bool is_sound = parse(gltf, json, !is_binary(bytes), diag) && gltf_check(gltf, diag) &&
                    gather_buffers(gltf, chunk, diag) && gather_images(gltf, diag) &&
                    accessors_check(gltf, diag);
    return is_sound ? gltf : NULL;
}

/* ---- Writing -------------------------------------------------------------------------------- */

static void write_word(size_t word, FILE *out)
{
    for (int i = 0; i < WORD; i++)
        fputc((int)(word >> 8 * i & 0xFF), out);
}

void gltf_write(struct gltf *gltf, FILE *out, rube_diagnostics *diag)
{
    size_t data_size = gltf->binary.length;
    json_object_del(gltf->json, "buffers");
    if (data_size)
        gltf_add(gltf, "buffers", json_pack("{sI}", "byteLength", (json_int_t)data_size));
    const char *json = as_json_text(gltf->arena, gltf->json);
    size_t spaces = padding(strlen(json)), json_size = strlen(json) + spaces;
    size_t size =
        FILE_HEADER + CHUNK_HEADER + json_size + (data_size ? CHUNK_HEADER : 0) + data_size;
    if (size > UINT32_MAX) {
        diag_error(diag, origin_of_file(gltf->path), "a .glb file cannot hold more than 4 GiB");
        return;
    }
    const size_t header[] = {MAGIC, VERSION, size, json_size, JSON_CHUNK};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        write_word(header[i], out);
    fputs(json, out);
    fwrite("   ", 1, spaces, out);
    if (!data_size)
        return;
    write_word(data_size, out);
    write_word(BINARY_CHUNK, out);
    fwrite(gltf->binary.bytes, 1, data_size, out);
}
