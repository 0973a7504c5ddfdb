#define _POSIX_C_SOURCE 200809L /* NOLINT: for uselocale */

#include "front/plain_locale.h"

#include <locale.h>

struct change {
    locale_t plain, before;
};

static void undo(void *object)
{
    const struct change *change = object;
    if (!change->plain)
        return;
    uselocale(change->before);
    freelocale(change->plain);
}

void use_plain_locale(struct arena *arena)
{
    struct change *change = arena_defer(arena, undo, arena_make(arena, struct change));
    if (!(change->plain = newlocale(LC_ALL_MASK, "C", (locale_t)0)))
        arena_exhausted(arena);
    change->before = uselocale(change->plain);
}
