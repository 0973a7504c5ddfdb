#define _XOPEN_SOURCE 700 /* NOLINT: for the calls on descriptors */
#include "study/model_files.h"

#include "base/text.h"
#include "front/decode.h"
#include "front/reach.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file that is yet to be made is known by its folder. If it is a link that leads nowhere, storing
 * replaces the link itself. */
static const char *intended_path(struct arena *arena, const char *path)
{
    const char *found = true_path(arena, path), *slash = strrchr(path, '/');
    if (found || errno != ENOENT)
        return found;
    const char *folder = true_path(arena, path_beside(arena, path, "."));
    return folder ? arena_format(arena, "%s/%s", folder, slash ? slash + 1 : path) : NULL;
}

static const char *locate(const struct file_access *files, struct arena *arena, const char *name,
                          const char **path)
{
    const char *found = intended_path(arena, path_beside(arena, files->model, name));
    *path = NULL;
    if (!found)
        return strerror(errno);
    const char *model = true_path(arena, files->model);
    if (reach_holds(arena, (struct reach){files->model, files->allowed}, found) &&
        !(model && same(found, model)))
        *path = found;
    return NULL;
}

static const char *load(struct arena *arena, const char *path, struct bytes *bytes)
{
    *bytes = (struct bytes){0};
    if (access(path, F_OK) != 0)
        return errno == ENOENT ? NULL : strerror(errno);
    const char *fault = read_plain_file(arena, path, MOST_MEGABYTES_OF_DATA, bytes);
    if (fault)
        return fault;
    struct arena *scratch = arena_child(arena);
    const char *text =
        decode_text_as(arena, path, *bytes, code_page_guess(*bytes), diag_aside(scratch));
    arena_free(scratch);
    *bytes = (struct bytes){text, text ? strlen(text) : 0};
    return text ? NULL : "it is not text; save it as plain text in UTF-8";
}

/* A new file beside `path`. Unlike mkstemp's, it has the permissions that the user's files get. */
static int create_draft(struct arena *arena, const char *path, const char **draft)
{
    for (unsigned attempt = 0;; attempt++) {
        *draft = arena_format(arena, "%s.%u.part", path, attempt);
        int descriptor = open(*draft, O_WRONLY | O_CREAT | O_EXCL, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static bool write_all(int descriptor, struct bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(descriptor, bytes.data + done, bytes.size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static const char *store(struct arena *arena, const char *path, struct bytes bytes)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && access(path, W_OK) != 0)
        return strerror(errno);
    const char *draft;
    int descriptor = create_draft(arena, path, &draft);
    if (descriptor < 0)
        return strerror(errno);
    bool is_whole =
        write_all(descriptor, bytes) && (!exists || fchmod(descriptor, old.st_mode & 0777) == 0);
    if (close(descriptor) == 0 && is_whole && rename(draft, path) == 0)
        return NULL;
    const char *fault = strerror(errno);
    remove(draft);
    return fault;
}

struct file_access model_files(struct arena *arena, const char *model, const char *allowed)
{
    return (struct file_access){locate, load, store, arena_strdup(arena, model),
                                arena_strdup(arena, allowed)};
}

const char *allowed_folder(const struct variant *variant)
{
    const char *folder = NULL;
    vec_each (const struct setting, setting, &variant->settings)
        if (same(setting->path, ALLOWED_FOLDER_SETTING))
            folder = setting->value;
    return folder;
}

struct variant without_allowed_folder(struct arena *arena, const struct variant *variant)
{
    struct variant copy = *variant;
    memset(&copy.settings, 0, sizeof copy.settings);
    vec_each (const struct setting, setting, &variant->settings)
        if (!same(setting->path, ALLOWED_FOLDER_SETTING))
            vec_push(arena, &copy.settings, *setting);
    return copy;
}
