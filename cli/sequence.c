/* Frames in numbered files. They gather in one nameless file, so that until the call has succeeded
 * there is nothing to clear away. */
#define _XOPEN_SOURCE 700 /* NOLINT: for strndup */

#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Names ---------------------------------------------------------------------------------- */

/* Where %d, or %01d to %09d, stands in a name. */
struct slot {
    const char *start, *end; /* NULL if there is none */
    int digits;
};

static struct slot find_slot(const char *path)
{
    const char *slash = strrchr(path, '/');
    for (const char *at = slash ? slash : path; (at = strchr(at, '%')); at++) {
        if (at[1] == 'd')
            return (struct slot){at, at + 2, 1};
        if (at[1] == '0' && at[2] >= '1' && at[2] <= '9' && at[3] == 'd')
            return (struct slot){at, at + 4, at[2] - '0'};
    }
    return (struct slot){0};
}

bool is_sequence_name(const char *path)
{
    return find_slot(path).start;
}

char *frame_name(const char *path, size_t number)
{
    struct slot slot = find_slot(path);
    size_t size = strlen(path) + sizeof "18446744073709551615";
    char *name = malloc(size);
    if (name)
        snprintf(name, size, "%.*s%0*zu%s", (int)(slot.start - path), path, slot.digits, number,
                 slot.end);
    return name;
}

static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? strndup(path, (size_t)(slash + 1 - path)) : strdup(".");
}

/* A folder that is missing is made when the frames are ready; here that is only tried. */
FILE *open_sequence(const struct output *output)
{
    char *folder = folder_of(output->path);
    bool is_fit = folder && (access(folder, W_OK | X_OK) == 0 ||
                             (errno == ENOENT && mkdir(folder, 0777) == 0 && rmdir(folder) == 0));
    free(folder);
    return is_fit ? tmpfile() : NULL;
}

/* ---- Files ---------------------------------------------------------------------------------- */

struct frames {
    struct output *items; /* which own their paths */
    size_t count, capacity;
};

static bool copy_bytes(FILE *from, FILE *to, size_t count)
{
    char buffer[1 << 14];
    for (size_t size; count; count -= size) {
        size = fread(buffer, 1, count < sizeof buffer ? count : sizeof buffer, from);
        if (!size || fwrite(buffer, 1, size, to) != size)
            return false;
    }
    return true;
}

/* A PNG is a signature, and then chunks up to IEND: each a length, a type, data and a checksum. */
static bool copy_png(FILE *from, FILE *to)
{
    enum { SIGNATURE = 8, CHECKSUM = 4 };
    unsigned char head[8] = {0};
    bool done = copy_bytes(from, to, SIGNATURE);
    while (done && memcmp(head + 4, "IEND", 4) != 0) {
        done = fread(head, sizeof head, 1, from) && fwrite(head, sizeof head, 1, to);
        size_t length = 0;
        for (int i = 0; i < 4; i++)
            length = length << 8 | head[i];
        done = done && copy_bytes(from, to, length + CHECKSUM);
    }
    return done;
}

static struct output *add_frame(struct frames *frames, const char *path)
{
    if (frames->count == frames->capacity) {
        size_t capacity = 2 * frames->capacity + 64;
        struct output *items = realloc(frames->items, capacity * sizeof *items);
        if (!items)
            return NULL;
        *frames = (struct frames){items, frames->count, capacity};
    }
    struct output *frame = &frames->items[frames->count];
    *frame = (struct output){.path = frame_name(path, frames->count++)};
    return frame->path ? frame : NULL;
}

static bool draft_frame(struct call *call, const struct output *sequence, struct frames *frames)
{
    struct output *frame = add_frame(frames, sequence->path);
    if (!frame)
        return refuse(call, "out of memory");
    if (is_input(call, frame->path))
        return refuse(call, "'%s' is an input of this call; write to another file", frame->path);
    FILE *stream = open_draft(frame);
    bool done = stream && copy_png(sequence->stream, stream);
    if ((stream && fclose(stream) != 0) || !done)
        return refuse(call, "cannot write '%s': %s", frame->path, strerror(errno));
    return frame->draft || refuse(call, "cannot write '%s': it is no ordinary file", frame->path);
}

static bool has_more(FILE *stream)
{
    return ungetc(getc(stream), stream) != EOF;
}

static void warn_of_older_frames(const char *path, size_t count)
{
    char *next = frame_name(path, count);
    if (next && access(next, F_OK) == 0)
        fprintf(stderr, "rube: warning: '%s' and any later frames are left from an older export\n",
                next);
    free(next);
}

static bool write_frames(struct call *call, const struct output *sequence)
{
    struct frames frames = {0};
    bool done = fseek(sequence->stream, 0, SEEK_SET) == 0 ||
                refuse(call, "cannot write '%s': %s", sequence->path, strerror(errno));
    while (done && has_more(sequence->stream))
        done = draft_frame(call, sequence, &frames);
    for (size_t i = 0; i < frames.count; i++) {
        struct output *frame = &frames.items[i];
        if (done && !place_draft(frame))
            done = refuse(call, "cannot write '%s': %s", frame->path, strerror(errno));
        close_output(frame);
        free((void *)frame->path);
    }
    free(frames.items);
    if (done)
        warn_of_older_frames(sequence->path, frames.count);
    return done;
}

bool commit_sequence(struct call *call, const struct output *output)
{
    char *folder = folder_of(output->path);
    bool is_new = folder && mkdir(folder, 0777) == 0;
    bool done = write_frames(call, output);
    if (is_new && !done)
        rmdir(folder);
    free(folder);
    return done;
}
