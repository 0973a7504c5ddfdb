#include "blocks/gpss/data_streams.h"

#include "base/number.h"

#include <math.h>

enum data_error {
    DATA_OK,
    OPEN_NAME_TOO_LONG = 10,
    OPEN_UNREADABLE = 11,
    READ_NOT_OPEN = 22,
    WRITE_TOO_FAR = 31,
    WRITE_NOT_OPEN = 32,
    CLOSE_UNWRITABLE = 41,
    CLOSE_NOT_OPEN = 43,
    SEEK_NOT_OPEN = 51,
};

enum { LONGEST_NAME = 200, MOST_LINES = 1 << 26 };

struct data_stream {
    struct arena *arena;     /* NULL while it is closed */
    const char *name, *path; /* the latter is NULL if it has no file */
    const char *line_end;
    struct origin opened_at;
    string_vec lines;
    size_t current; /* from 0; it may be beyond the last */
    bool is_unsaved;
    enum data_error error;
};

static struct data_stream *stream_numbered(struct network *network, double number)
{
    struct entity *entity = entity_numbered(network, CLASS_STREAM, number, NO_INDEX);
    if (!entity->data)
        entity->data = arena_make(network->arena, struct data_stream);
    return entity->data;
}

/* A procedure may be called from outside the network. */
static struct origin origin_in_hand(const struct network *network)
{
    return network->step ? network->step->origin : network->plan->origin;
}

static int note_error(struct data_stream *stream, enum data_error error)
{
    if (!stream->error)
        stream->error = error;
    return (int)error;
}

static void forget_lines(struct data_stream *stream)
{
    if (stream->arena)
        arena_free(stream->arena);
    *stream = (struct data_stream){.error = stream->error};
}

/* ---- Files ---------------------------------------------------------------------------------- */

/* Few models look at the error code, and a code does not say what went wrong. */
static int refuse_file(struct network *network, struct data_stream *stream, enum data_error error,
                       const char *reason)
{
    diag_warning(network->run->machine.diag, origin_in_hand(network), "cannot %s '%s': %s",
                 error == CLOSE_UNWRITABLE ? "write" : "read", stream->name, reason);
    forget_lines(stream);
    return note_error(stream, error);
}

/* Programs come from Windows. */
static const char *with_slashes(struct arena *arena, const char *name)
{
    char *copy = arena_strdup(arena, name);
    for (char *c = strchr(copy, '\\'); c; c = strchr(c, '\\'))
        *c = '/';
    return copy;
}

static void split_lines(struct data_stream *stream, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        vec_push(stream->arena, &stream->lines, arena_strndup(stream->arena, text, length));
        text += length;
        if (text[0] == '\r' && text[1] == '\n') {
            stream->line_end = "\r\n";
            text++;
        }
        text += *text != '\0';
    }
}

/* A run with a witness is replayed again and again, so what it would write stays in memory. */
struct kept_file {
    const char *path;
    struct arena *arena; /* of its bytes */
    struct bytes bytes;
    struct kept_file *older;
};

static struct kept_file *kept_file(const struct network *network, const char *path)
{
    struct kept_file *file = network->run->attachments[network->plan->files_slot];
    while (file && !same(file->path, path))
        file = file->older;
    return file;
}

static void keep_file(struct network *network, const char *path, const struct text *text)
{
    struct arena *arena = network->run->machine.arena;
    void **newest = &network->run->attachments[network->plan->files_slot];
    struct kept_file *file = kept_file(network, path);
    if (file) {
        arena_free(file->arena);
    } else {
        file = arena_make(arena, struct kept_file);
        *file = (struct kept_file){.path = arena_strdup(arena, path), .older = *newest};
        *newest = file;
    }
    file->arena = arena_child(arena);
    file->bytes = (struct bytes){arena_strdup(file->arena, text_string(text)), text->length};
}

/* From the folder of the outermost model. */
static const char *file_name(const struct network *network, const struct data_stream *stream)
{
    return path_beside(stream->arena, network->plan->source, stream->name);
}

static void note_file(struct network *network, struct names *files,
                      const struct data_stream *stream)
{
    files->arena = network->arena;
    names_add(files,
              path_beside(stream->arena, network->plan->files.model, file_name(network, stream)));
}

static int load_file(struct network *network, struct data_stream *stream)
{
    const struct file_access *files = &network->plan->files;
    const char *fault = files->locate ? files->locate(files, stream->arena,
                                                      file_name(network, stream), &stream->path)
                                      : NULL;
    if (fault)
        return refuse_file(network, stream, OPEN_UNREADABLE, fault);
    if (!stream->path)
        network_fail(network,
                     "a model may open only other files below its own folder, and '%s' is not one; "
                     "allow another folder with --allow-files",
                     stream->name);
    note_file(network, &network->files_opened, stream);
    const struct kept_file *kept = kept_file(network, stream->path);
    struct bytes bytes = kept ? kept->bytes : (struct bytes){0};
    fault = kept ? NULL : files->load(stream->arena, stream->path, &bytes);
    if (fault)
        return refuse_file(network, stream, OPEN_UNREADABLE, fault);
    if (bytes.data)
        split_lines(stream, bytes.data);
    return DATA_OK;
}

static void store_file(struct network *network, struct data_stream *stream)
{
    struct text text = {.arena = stream->arena};
    vec_each (const char *, line, &stream->lines) {
        text_add(&text, *line);
        text_add(&text, stream->line_end);
    }
    note_file(network, &network->files_stored, stream);
    if (network->run->witness || network->run->spares_files) {
        keep_file(network, stream->path, &text);
        return;
    }
    const char *fault = network->plan->files.store(stream->arena, stream->path,
                                                   (struct bytes){text.bytes, text.length});
    if (fault)
        refuse_file(network, stream, CLOSE_UNWRITABLE, fault);
}

/* ---- Operations ----------------------------------------------------------------------------- */

/* Opening a stream that is open only goes back to its first line. */
int data_open(struct network *network, double number, const char *name)
{
    struct data_stream *stream = stream_numbered(network, number);
    stream->current = 0;
    if (stream->arena)
        return DATA_OK;
    if (strlen(name) > LONGEST_NAME)
        return note_error(stream, OPEN_NAME_TOO_LONG);
    struct arena *arena = arena_child(network->arena);
    *stream = (struct data_stream){.arena = arena,
                                   .name = with_slashes(arena, name),
                                   .line_end = "\n",
                                   .opened_at = origin_in_hand(network)};
    return *name ? load_file(network, stream) : DATA_OK;
}

int data_close(struct network *network, double number)
{
    struct data_stream *stream = stream_numbered(network, number);
    if (!stream->arena)
        note_error(stream, CLOSE_NOT_OPEN);
    if (stream->is_unsaved)
        store_file(network, stream);
    forget_lines(stream);
    int error = (int)stream->error;
    stream->error = DATA_OK;
    return error;
}

/* Strings reach recordings, which are XML. */
static const char *as_plain_text(struct arena *arena, const char *line)
{
    if (is_plain_text(line))
        return line;
    char *copy = arena_strdup(arena, line);
    for (char *c = copy; *c; c++)
        if ((unsigned char)*c > '~' || (*c < ' ' && *c != '\t'))
            *c = '?';
    return copy;
}

/* Such a line may as well be a pair, so it is not taken for a number. */
static bool has_decimal_comma(const char *line)
{
    const char *whole_end = line + strspn(line, " \t+-0123456789.");
    return whole_end[0] == ',' && is_digit(whole_end[1]) &&
           !whole_end[1 + strspn(whole_end + 1, " \t0123456789")];
}

static double string_read(struct network *network, const struct data_stream *stream,
                          const char *line)
{
    if (stream->path && has_decimal_comma(line))
        diag_warning(network->run->machine.diag, origin_in_hand(network),
                     "numbers with a comma in '%s' are read as strings; write a decimal point",
                     stream->name);
    return value_of_string(
        machine_intern(&network->run->machine, as_plain_text(stream->arena, line)));
}

bool data_read(struct network *network, double number, double *value)
{
    struct data_stream *stream = stream_numbered(network, number);
    if (!stream->arena)
        note_error(stream, READ_NOT_OPEN);
    if (stream->current >= stream->lines.count)
        return false;
    const char *line = stream->lines.items[stream->current++];
    if (!number_parse(line, value) || !isfinite(*value))
        *value = string_read(network, stream, line);
    return true;
}

static void make_room(struct data_stream *stream)
{
    string_vec *lines = &stream->lines;
    if (stream->current > lines->count)
        stream->current = lines->count;
    vec_reserve(stream->arena, lines, 1);
    const char **at = lines->items + stream->current;
    memmove(at + 1, at, (lines->count++ - stream->current) * sizeof *at);
}

int data_write(struct network *network, double number, const char *text, bool insert)
{
    struct data_stream *stream = stream_numbered(network, number);
    if (!stream->arena)
        return note_error(stream, WRITE_NOT_OPEN);
    if ((insert ? stream->lines.count : stream->current) >= MOST_LINES)
        return note_error(stream, WRITE_TOO_FAR);
    if (insert)
        make_room(stream);
    while (stream->lines.count <= stream->current)
        vec_push(stream->arena, &stream->lines, "");
    stream->lines.items[stream->current++] = arena_strdup(stream->arena, text);
    stream->is_unsaved = stream->path != NULL;
    return DATA_OK;
}

int data_seek(struct network *network, double number, double line)
{
    struct data_stream *stream = stream_numbered(network, number);
    if (!stream->arena)
        return note_error(stream, SEEK_NOT_OPEN);
    stream->current = (size_t)fmin(fmax(line - 1, 0), UINT32_MAX);
    return DATA_OK;
}

void data_warn(struct network *network, const struct entity *entity)
{
    const struct data_stream *stream = entity->data;
    if (stream && stream->is_unsaved)
        diag_warning(
            network->run->machine.diag, stream->opened_at,
            "what was written to '%s' is lost, since the stream was not closed; add a CLOSE",
            stream->name);
}

void data_announce_inputs(const struct network *network)
{
    vec_each (const char *const, path, &network->files_opened.list)
        if (names_find(&network->files_stored, *path) == NO_INDEX)
            diag_announce_read(network->run->machine.diag, *path);
}

/* ---- Blocks --------------------------------------------------------------------------------- */

/* All five have the stream second, and all but SEEK have an exit third. */
enum { SUBJECT, STREAM, EXIT, INSERT };

static double stream_of(struct network *network, const struct step *step)
{
    return argument_whole(network, &step->arguments[STREAM], 1, 1);
}

static bool leave(struct network *network, const struct step *step, struct transaction *transaction,
                  bool has_failed)
{
    if (has_failed && step->arguments[EXIT].given)
        transaction_jump(network, transaction, argument_block(network, &step->arguments[EXIT]));
    return true;
}

static const char *text_of(struct network *network, const struct argument *argument)
{
    return argument->given ? value_text(network, argument_value(network, argument)) : "";
}

bool perform_open(struct network *network, const struct step *step, struct transaction *transaction)
{
    double number = stream_of(network, step);
    int error = data_open(network, number, text_of(network, &step->arguments[SUBJECT]));
    return leave(network, step, transaction, error);
}

bool perform_close(struct network *network, const struct step *step,
                   struct transaction *transaction)
{
    int error = data_close(network, stream_of(network, step));
    parameter_set(network, transaction_place(network, transaction), &step->arguments[SUBJECT],
                  error);
    return leave(network, step, transaction, error);
}

bool perform_read(struct network *network, const struct step *step, struct transaction *transaction)
{
    double value;
    bool has_read = data_read(network, stream_of(network, step), &value);
    if (has_read)
        parameter_set(network, transaction_place(network, transaction), &step->arguments[SUBJECT],
                      value);
    return leave(network, step, transaction, !has_read);
}

bool perform_write(struct network *network, const struct step *step,
                   struct transaction *transaction)
{
    double number = stream_of(network, step);
    int error = data_write(network, number, text_of(network, &step->arguments[SUBJECT]),
                           argument_flag(&step->arguments[INSERT], true));
    return leave(network, step, transaction, error);
}

bool perform_seek(struct network *network, const struct step *step, struct transaction *transaction)
{
    (void)transaction;
    double number = stream_of(network, step);
    data_seek(network, number, argument_number(network, &step->arguments[SUBJECT], 1));
    return true;
}
