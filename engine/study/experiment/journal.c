#define _DEFAULT_SOURCE /* NOLINT: for flock, and the calls on descriptors */

#include "study/experiment/journal.h"

#include "base/number.h"
#include "front/reach.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define MAGIC "rube journal "
#define VERSION "1"

/* The first line is MAGIC, VERSION and three hashes, each after a space. */
enum { HASH_DIGITS = 16, FIELD = HASH_DIGITS + 1, HASHES = sizeof MAGIC VERSION - 1 };
enum { HEADING = HASHES + 3 * FIELD + 1, RECORD_HEAD = 8 };

struct journal {
    struct arena *arena;
    const char *path;
    int file;
    off_t end, size; /* of what is known to be whole, and of the file as it was found */
    bool is_ours, has_failed;
};

/* ---- Telling one study from another --------------------------------------------------------- */

static void add_settings(struct text *words, const struct setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_add_format(words, "%s=%s\n", settings[i].path, settings[i].value);
}

static void add_digest(struct text *words, struct bytes bytes)
{
    text_add_format(words, "%zu %08lx\n", bytes.size,
                    crc32_z(0, (const Bytef *)bytes.data, bytes.size));
}

/* All that decides what each run gives, but not how many there are, so that a study can be
 * extended. Journals keep this hash: what it covers may grow only by what is new and given. */
static uint64_t hash_of_request(struct arena *arena, const struct experiment *experiment)
{
    const struct request *request = &experiment->request;
    const struct variant *variant = &experiment->variant;
    struct text words = {.arena = arena};
    text_add_format(&words, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %s %s %s %s %s\n", request->seed,
                    request->first_replication, request->batches, number_exact(variant->until).text,
                    number_exact(variant->warmup).text, variant->solver ? variant->solver : "-",
                    number_exact(variant->rtol).text, number_exact(variant->atol).text);
    vec_each (const char *const, name, &variant->watched)
        text_add_format(&words, "%s\n", *name);
    add_settings(&words, variant->settings.items, variant->settings.count);
    vec_each (const struct feed, feed, &request->feeds)
        add_digest(&words, feed->bytes);
    vec_each (const struct scenario, scenario, &experiment->scenarios) {
        text_add_char(&words, '\n');
        add_settings(&words, scenario->settings.items, scenario->settings.count);
    }
    return name_hash(text_string(&words));
}

/* The fingerprint outlives a change of comments, and this a change in how models are lowered. A
 * model can name any file, so those beyond its folder are left to the fingerprint. */
static uint64_t hash_of_sources(struct arena *arena, const struct model *model)
{
    struct text words = {.arena = arena};
    struct arena *scratch = arena_child(arena);
    rube_diagnostics *unheard = diag_aside(scratch);
    text_add_format(&words, "%08" PRIx32 "\n", model->checksum);
    for (size_t i = 1; i < model->files.count; i++) {
        struct bytes bytes;
        if (reach_read(scratch, (struct reach){model->path, NULL}, model->files.items[i],
                       (struct origin){0}, &bytes, unheard))
            add_digest(&words, bytes);
    }
    arena_free(scratch);
    return name_hash(text_string(&words));
}

static const char *own_name(struct arena *arena, const char *model, uint64_t hash)
{
    const char *name = path_name(model);
    size_t length = strcspn(name, ".<>");
    return arena_format(arena, "%.*s-%08" PRIx32 ".journal", length ? (int)length : 5,
                        length ? name : "study", (uint32_t)hash);
}

/* ---- Opening -------------------------------------------------------------------------------- */

static bool same_field(const char *found, const char *heading, size_t field)
{
    return memcmp(found + HASHES + field * FIELD, heading + HASHES + field * FIELD, FIELD) == 0;
}

static bool check_version(const char *found, struct origin origin, rube_diagnostics *diag)
{
    int length = (int)(strlen(MAGIC) + strspn(found + strlen(MAGIC), "0123456789"));
    return strncmp(found, MAGIC VERSION " ", HASHES + 1) == 0 ||
           diag_call_error(diag, origin,
                           "the journal is in the format '%.*s' of a newer rube, and rube %s reads "
                           "only '" MAGIC VERSION "'; name another file with --journal",
                           length, found, RUBE_VERSION);
}

/* Why a file cannot be resumed as the journal with that heading, or NULL. */
static const char *mismatch(const char *found, const char *heading)
{
    if (!same_field(found, heading, 0))
        return "is of a study with other parameters, inputs, times or seed";
    return same_field(found, heading, 1) || same_field(found, heading, 2)
               ? NULL
               : "is of the model as it was before a change";
}

static bool write_at_end(struct journal *journal, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(journal->file, bytes + done, size - done, journal->end);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
        journal->end += written > 0 ? written : 0;
    }
    return true;
}

static bool begin_afresh(struct journal *journal, const char *heading, rube_diagnostics *diag)
{
    journal->size = 0;
    if (ftruncate(journal->file, 0) == 0 && write_at_end(journal, heading, HEADING))
        return true;
    diag_call_error(diag, origin_of_file(journal->path), "cannot write the journal: %s",
                    strerror(errno));
    if (journal->is_ours)
        unlink(journal->path);
    return false;
}

/* A journal that the user has named is never overwritten, and no other file ever is. */
static bool take_over(struct journal *journal, const char *heading, bool resumes,
                      rube_diagnostics *diag)
{
    struct origin origin = origin_of_file(journal->path);
    char found[HEADING + 1] = "";
    ssize_t length = pread(journal->file, found, HEADING, 0);
    if (length > 0 &&
        strncmp(found, MAGIC, length < (ssize_t)strlen(MAGIC) ? (size_t)length : strlen(MAGIC)) !=
            0)
        return diag_call_error(diag, origin,
                               "this is no journal; name another file with --journal");
    if (length > HASHES && !check_version(found, origin, diag))
        return false;
    if (journal->size <= HEADING) {
        if (resumes && journal->size < HEADING)
            diag_warning(diag, origin,
                         "there is no journal of this study, so it starts from the beginning");
        return begin_afresh(journal, heading, diag);
    }
    if (resumes) {
        journal->end = HEADING;
        return !mismatch(found, heading) ||
               diag_call_error(diag, origin, "the journal %s; undo that, or leave out --resume",
                               mismatch(found, heading));
    }
    if (!journal->is_ours)
        return diag_call_error(diag, origin,
                               "the journal holds runs already; add --resume, or remove it");
    if (!mismatch(found, heading))
        diag_warning(diag, origin,
                     "the study starts again; --resume would have kept the runs in this journal");
    return begin_afresh(journal, heading, diag);
}

static void close_journal(void *journal)
{
    close(((struct journal *)journal)->file);
}

/* Returns why the file cannot be had, or NULL. Some file systems have no locks. */
static const char *claim(struct journal *journal)
{
    struct stat status;
    journal->file = open(journal->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (journal->file < 0)
        return strerror(errno);
    arena_defer(journal->arena, close_journal, journal);
    if (flock(journal->file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return "another study is using it";
    if (fstat(journal->file, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a plain file";
    journal->size = status.st_size;
    return NULL;
}

bool journal_open(struct arena *arena, const struct experiment *experiment, uint64_t fingerprint,
                  struct journal **opened, rube_diagnostics *diag)
{
    const struct request *request = &experiment->request;
    *opened = NULL;
    if (!request->is_journaled)
        return true;
    uint64_t hash = hash_of_request(arena, experiment);
    struct journal *journal = arena_make(arena, struct journal);
    *journal =
        (struct journal){.arena = arena, .path = request->journal, .is_ours = !request->journal};
    if (journal->is_ours)
        journal->path = own_name(experiment->arena, experiment->model->path, hash);
    const char *fault = claim(journal);
    if (fault && (request->resumes || !journal->is_ours))
        return diag_call_error(diag, origin_of_file(journal->path), "cannot use the journal: %s",
                               fault);
    if (fault) {
        diag_warning(diag, origin_of_file(journal->path),
                     "cannot keep a journal, so the study cannot be resumed: %s", fault);
        return true;
    }
    *opened = journal;
    return take_over(journal,
                     arena_format(arena,
                                  MAGIC VERSION " %016" PRIx64 " %016" PRIx64 " %016" PRIx64 "\n",
                                  hash, fingerprint, hash_of_sources(arena, experiment->model)),
                     request->resumes, diag);
}

/* ---- Records: a parcel's size, its CRC-32, and the parcel ----------------------------------- */

struct record {
    const struct journal *journal;
    struct delivery delivery;
    uint32_t checksum;
};

static void read_record(void *context)
{
    struct record *record = context;
    struct bytes *bytes = &record->delivery.bytes;
    char *data = arena_array(record->delivery.arena, bytes->size + 1, char);
    if (pread(record->journal->file, data, bytes->size, record->journal->end + RECORD_HEAD) ==
            (ssize_t)bytes->size &&
        crc32_z(0, (const Bytef *)data, bytes->size) == record->checksum)
        bytes->data = data;
}

bool journal_replay(struct journal *journal, struct delivery *delivery)
{
    char head[RECORD_HEAD] = "";
    bool has_head = pread(journal->file, head, sizeof head, journal->end) == sizeof head;
    struct unpacking unpacking = unpacking_of((struct bytes){head, sizeof head});
    struct record record = {journal, {.bytes.size = unpack_whole(&unpacking)}, 0};
    record.checksum = unpack_whole(&unpacking);
    off_t end = journal->end + RECORD_HEAD + (off_t)record.delivery.bytes.size;
    if (has_head && record.delivery.bytes.size >= PARCEL_HEAD && end <= journal->size) {
        record.delivery.arena = arena_new();
        if (!record.delivery.arena || !arena_protect(record.delivery.arena, read_record, &record)) {
            arena_free(record.delivery.arena);
            arena_exhausted(journal->arena);
        }
    }
    if (record.delivery.bytes.data) {
        journal->end = end;
        *delivery = record.delivery;
        return true;
    }
    arena_free(record.delivery.arena);
    journal->has_failed = ftruncate(journal->file, journal->end) != 0;
    return false;
}

void journal_add(struct journal *journal, struct bytes parcel, rube_diagnostics *diag)
{
    if (journal->has_failed || parcel.size > UINT32_MAX)
        return;
    char head[RECORD_HEAD];
    put_whole(head, (uint32_t)parcel.size);
    put_whole(head + RECORD_HEAD / 2,
              (uint32_t)crc32_z(0, (const Bytef *)parcel.data, parcel.size));
    journal->has_failed = !write_at_end(journal, head, sizeof head) ||
                          !write_at_end(journal, parcel.data, parcel.size);
    if (journal->has_failed)
        diag_warning(diag, origin_of_file(journal->path),
                     "cannot add to the journal, so later runs cannot be resumed: %s",
                     strerror(errno));
}

const char *journal_end(struct journal *journal, bool is_complete)
{
    bool is_spent = is_complete || journal->end == HEADING;
    return journal->is_ours && is_spent && unlink(journal->path) == 0 ? NULL : journal->path;
}
