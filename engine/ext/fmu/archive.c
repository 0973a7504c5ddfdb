#define _POSIX_C_SOURCE 200809L /* NOLINT: for fchmod and fileno */
#include "ext/fmu/archive.h"

#include "base/names.h"
#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>
#include <zip.h>
#include <zlib.h>

enum {
    MOST_ENTRIES = 20000,
    LONGEST_PATH = 1000,
    MOST_MEGABYTES = 2000,     /* of all files */
    MOST_MEGABYTES_READ = 200, /* of one that is read into memory */
    MEGABYTE = 1000 * 1000,
    PIECE = 1 << 14
};

struct entry {
    zip_uint64_t index, size;
    bool is_program;
};

struct archive {
    struct arena *arena;
    zip_t *zip;
    struct names paths;      /* of its files */
    VEC(struct entry) files; /* beside those */
    zip_uint64_t size;
};

/* ---- Opening -------------------------------------------------------------------------------- */

static void discard(void *zip)
{
    zip_discard(zip);
}

/* With single slashes, which some tools write backwards. NULL if it leads out of the archive. */
static const char *inner_path(struct arena *arena, const char *name)
{
    struct text path = {.arena = arena};
    if (*name == '/' || *name == '\\' || (*name && name[1] == ':'))
        return NULL;
    for (size_t length; *name; name += length + (name[length] != '\0')) {
        length = strcspn(name, "/\\");
        if (length == 2 && strncmp(name, "..", 2) == 0)
            return NULL;
        if (length && !(length == 1 && *name == '.'))
            text_add_format(&path, "%s%.*s", path.length ? "/" : "", (int)length, name);
    }
    return text_string(&path);
}

/* 0 if the archive was not made on Unix. */
static mode_t mode_of(zip_t *zip, zip_uint64_t index)
{
    zip_uint8_t system;
    zip_uint32_t attributes;
    bool is_known = zip_file_get_external_attributes(zip, index, 0, &system, &attributes) == 0;
    return is_known && system == ZIP_OPSYS_UNIX ? attributes >> 16 : 0;
}

static bool is_special(mode_t mode)
{
    return S_ISLNK(mode) || S_ISCHR(mode) || S_ISBLK(mode) || S_ISSOCK(mode);
}

static const char *admit(struct archive *archive, zip_uint64_t index)
{
    struct arena *arena = archive->arena;
    zip_stat_t status;
    if (zip_stat_index(archive->zip, index, 0, &status) != 0)
        return arena_format(arena, "it is damaged (%s)", zip_strerror(archive->zip));
    const char *name = status.name, *path = inner_path(arena, name);
    mode_t mode = mode_of(archive->zip, index);
    if (!*name || strlen(name) > LONGEST_PATH || !is_plain_text(name))
        return "the name of a file in it is empty, too long, or not plain text";
    if (!path)
        return arena_format(arena, "its file '%s' would lie outside it", name);
    if (is_special(mode))
        return arena_format(arena, "its file '%s' is a symbolic link or a device", name);
    if (!*path || strchr("/\\", name[strlen(name) - 1]) || S_ISDIR(mode))
        return NULL;
    if (status.size > (zip_uint64_t)MOST_MEGABYTES * MEGABYTE - archive->size)
        return arena_format(arena, "it would unpack to more than %d MB", MOST_MEGABYTES);
    if (names_add(&archive->paths, path) < archive->files.count)
        return arena_format(arena, "it holds '%s' twice", path);
    archive->size += status.size;
    vec_push(arena, &archive->files, (struct entry){index, status.size, mode & S_IXUSR});
    return NULL;
}

const char *archive_open(struct arena *arena, struct bytes bytes, struct archive **archive)
{
    zip_source_t *source = zip_source_buffer_create(bytes.data, bytes.size, 0, NULL);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!zip) {
        zip_source_free(source);
        return "it is damaged, or no zip archive";
    }
    arena_defer(arena, discard, zip);
    *archive = arena_make(arena, struct archive);
    **archive = (struct archive){arena, zip, .paths.arena = arena};
    zip_int64_t count = zip_get_num_entries(zip, 0);
    if (count > MOST_ENTRIES)
        return arena_format(arena, "it holds more than %d files", MOST_ENTRIES);
    const char *fault = NULL;
    for (zip_int64_t index = 0; index < count && !fault; index++)
        fault = admit(*archive, (zip_uint64_t)index);
    return fault;
}

bool archive_has(const struct archive *archive, const char *name)
{
    return names_find(&archive->paths, name) != NO_INDEX;
}

const char *archive_checksum(struct arena *arena, struct bytes bytes)
{
    return arena_format(arena, "%08lx", crc32_z(0, (const Bytef *)bytes.data, bytes.size));
}

/* ---- Extracting ----------------------------------------------------------------------------- */

/* Gives `take` no more than the size that the archive has stated, whatever the data inflate to. */
static const char *extract(struct archive *archive, uint32_t number,
                           void (*take)(void *context, const char *piece, size_t size),
                           void *context)
{
    struct entry entry = archive->files.items[number];
    const char *path = archive->paths.list.items[number];
    zip_file_t *file = zip_fopen_index(archive->zip, entry.index, 0);
    if (!file)
        return arena_format(archive->arena, "its file '%s' cannot be read (%s)", path,
                            zip_strerror(archive->zip));
    char piece[PIECE];
    zip_int64_t size;
    while ((size = zip_fread(file, piece, sizeof piece)) > 0 && (zip_uint64_t)size <= entry.size) {
        take(context, piece, (size_t)size);
        entry.size -= (zip_uint64_t)size;
    }
    zip_fclose(file);
    return size || entry.size ? arena_format(archive->arena, "its file '%s' is damaged", path)
                              : NULL;
}

static void append(void *cursor, const char *piece, size_t size)
{
    char **at = cursor;
    memcpy(*at, piece, size);
    *at += size;
}

const char *archive_read(struct archive *archive, const char *name, struct bytes *bytes)
{
    uint32_t number = names_find(&archive->paths, name);
    size_t size = archive->files.items[number].size;
    if (size > (size_t)MOST_MEGABYTES_READ * MEGABYTE)
        return arena_format(archive->arena, "its file '%s' is larger than %d MB", name,
                            MOST_MEGABYTES_READ);
    char *cursor = arena_array(archive->arena, size + 1, char);
    *bytes = (struct bytes){cursor, size};
    return extract(archive, number, append, (void *)&cursor);
}

static void write_piece(void *file, const char *piece, size_t size)
{
    fwrite(piece, 1, size, file);
}

/* Whatever fails here also fails the making of the file, which is reported. */
static void make_folders(char *path, size_t existing)
{
    for (char *slash = path + existing; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static const char *unpack_file(struct archive *archive, uint32_t number, const char *folder)
{
    const char *name = archive->paths.list.items[number], *fault = NULL;
    char *path = arena_format(archive->arena, "%s/%s", folder, name);
    make_folders(path, strlen(folder) - 1);
    FILE *file = fopen(path, "wbx");
    if (file) {
        fault = extract(archive, number, write_piece, file);
        bool is_whole = !ferror(file) && (!archive->files.items[number].is_program ||
                                          fchmod(fileno(file), S_IRWXU) == 0);
        if (fclose(file) == 0 && is_whole)
            return fault;
    }
    return fault
               ? fault
               : arena_format(archive->arena, "'%s' cannot be written (%s)", path, strerror(errno));
}

static bool is_for_people(const char *path)
{
    return strstr(path, "sources/") == path || strstr(path, "documentation/") == path;
}

const char *archive_unpack(struct archive *archive, const char *folder)
{
    const char *fault = NULL;
    for (uint32_t number = 0; number < archive->files.count && !fault; number++)
        if (!is_for_people(archive->paths.list.items[number]))
            fault = unpack_file(archive, number, folder);
    return fault;
}
