#include "front/links.h"

#include "base/text.h"
#include "front/reach.h"

#include <sys/stat.h>

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Absolute, and ending in a slash; or NULL. */
static const char *folder_of(struct arena *arena, const char *file)
{
    const char *folder = true_path(arena, path_beside(arena, file, "."));
    return folder ? arena_format(arena, "%s%s", folder, same(folder, "/") ? "" : "/") : NULL;
}

const char *link_from(struct arena *arena, const char *from, const char *target)
{
    const char *here = folder_of(arena, from ? from : ""), *there = folder_of(arena, target);
    if (!here || !there)
        return target;
    size_t shared = 0;
    for (size_t i = 0; here[i] && here[i] == there[i]; i++)
        shared = here[i] == '/' ? i + 1 : shared;
    struct text link = {.arena = arena};
    for (const char *rest = here + shared; *rest; rest++)
        text_add(&link, *rest == '/' ? "../" : "");
    const char *slash = strrchr(target, '/');
    text_add(&link, there + shared);
    text_add(&link, slash ? slash + 1 : target);
    return text_string(&link);
}
