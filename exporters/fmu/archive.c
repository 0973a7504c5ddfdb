/* libzip seeks as it writes, and the output may be a pipe, so the archive is made in memory. Thus
 * nothing but a want of that can make libzip fail. */
#include "exporters/fmu/archive.h"

#include <time.h>
#include <zip.h>

/* Higher levels take several times as long to save a few per cent. */
enum { COMPRESSION_LEVEL = 4 };

static void free_source(void *source)
{
    zip_source_free(source);
}

/* ZIP keeps local time, so this is the same date in every zone. */
static time_t fixed_date(void)
{
    return mktime(&(struct tm){.tm_year = 100, .tm_mday = 1, .tm_hour = 12, .tm_isdst = -1});
}

static bool add_file(zip_t *archive, const struct archived_file *file)
{
    zip_source_t *source = zip_source_buffer(archive, file->bytes.data, file->bytes.size, 0);
    zip_int64_t added = source ? zip_file_add(archive, file->path, source, ZIP_FL_ENC_UTF_8) : -1;
    if (added < 0) {
        zip_source_free(source);
        return false;
    }
    zip_uint64_t index = (zip_uint64_t)added;
    return zip_file_set_mtime(archive, index, fixed_date(), 0) == 0 &&
           zip_file_set_external_attributes(archive, index, 0, ZIP_OPSYS_UNIX, 0100644U << 16) ==
               0 &&
           zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, COMPRESSION_LEVEL) == 0;
}

static bool fill(zip_source_t *buffer, const archived_file_vec *files)
{
    zip_t *archive = zip_open_from_source(buffer, ZIP_TRUNCATE, NULL);
    if (!archive)
        return false;
    zip_source_keep(buffer); /* which the archive has taken over */
    bool is_whole = true;
    vec_each (const struct archived_file, file, files)
        is_whole = is_whole && add_file(archive, file);
    if (is_whole && zip_close(archive) == 0)
        return true;
    zip_discard(archive);
    return false;
}

void archive_write(struct arena *arena, const archived_file_vec *files, FILE *out)
{
    zip_source_t *buffer =
        arena_defer(arena, free_source, zip_source_buffer_create(NULL, 0, 0, NULL));
    if (!fill(buffer, files) || zip_source_open(buffer) < 0)
        arena_exhausted(arena);
    char piece[BUFSIZ];
    zip_int64_t size;
    while ((size = zip_source_read(buffer, piece, sizeof piece)) > 0)
        fwrite(piece, 1, (size_t)size, out);
    zip_source_close(buffer);
    if (size < 0)
        arena_exhausted(arena);
}
