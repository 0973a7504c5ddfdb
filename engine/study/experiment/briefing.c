#include "study/experiment/briefing.h"

/* ---- Packing -------------------------------------------------------------------------------- */

static void pack_settings(struct text *briefing, const struct setting *settings, size_t count)
{
    pack_large(briefing, count);
    for (size_t i = 0; i < count; i++) {
        pack_text(briefing, settings[i].path);
        pack_text(briefing, settings[i].value);
    }
}

static void pack_variant(struct text *briefing, const struct variant *variant)
{
    pack_settings(briefing, variant->settings.items, variant->settings.count);
    pack_large(briefing, variant->watched.count);
    vec_each (const char *const, name, &variant->watched)
        pack_text(briefing, *name);
    pack_number(briefing, variant->until);
    pack_number(briefing, variant->warmup);
    pack_number(briefing, variant->rtol);
    pack_number(briefing, variant->atol);
    pack_text(briefing, variant->solver);
    pack_whole(briefing, variant->is_native);
    pack_whole(briefing, variant->allows_native);
}

static void pack_request(struct text *briefing, const struct request *request)
{
    pack_large(briefing, request->seed);
    pack_large(briefing, request->first_replication);
    pack_large(briefing, request->batches);
    pack_large(briefing, request->jobs);
    pack_whole(briefing, request->is_sliced);
    pack_number(briefing, request->sliced_until);
    pack_large(briefing, request->feeds.count);
    vec_each (const struct feed, feed, &request->feeds) {
        pack_text(briefing, feed->path);
        pack_bytes(briefing, feed->bytes);
    }
}

void briefing_pack(struct text *briefing, const struct experiment *experiment,
                   const rube_diagnostics *sources)
{
    pack_text(briefing, RUBE_VERSION);
    pack_text(briefing, experiment->model->path);
    pack_bytes(briefing, experiment->model->dxl);
    pack_variant(briefing, &experiment->variant);
    pack_request(briefing, &experiment->request);
    pack_large(briefing, experiment->scenarios.count);
    vec_each (const struct scenario, scenario, &experiment->scenarios)
        pack_settings(briefing, scenario->settings.items, scenario->settings.count);
    const char *file;
    for (size_t i = 0; (file = diag_source_file(sources, i)); i++) {
        pack_text(briefing, file);
        pack_text(briefing, diag_source(sources, file));
    }
}

/* ---- Unpacking ------------------------------------------------------------------------------ */

static struct setting unpack_setting(struct unpacking *briefing)
{
    const char *path = unpack_text(briefing);
    return (struct setting){path, unpack_text(briefing)};
}

static void unpack_variant(struct unpacking *briefing, struct arena *arena, struct variant *variant)
{
    for (size_t left = unpack_count(briefing); left > 0; left--)
        vec_push(arena, &variant->settings, unpack_setting(briefing));
    for (size_t left = unpack_count(briefing); left > 0; left--)
        vec_push(arena, &variant->watched, unpack_text(briefing));
    variant->until = unpack_number(briefing);
    variant->warmup = unpack_number(briefing);
    variant->rtol = unpack_number(briefing);
    variant->atol = unpack_number(briefing);
    const char *solver = unpack_text(briefing);
    variant->solver = *solver ? solver : NULL;
    variant->is_native = unpack_whole(briefing);
    variant->allows_native = unpack_whole(briefing);
}

static void unpack_request(struct unpacking *briefing, struct arena *arena, struct request *request)
{
    request->seed = unpack_large(briefing);
    request->first_replication = unpack_large(briefing);
    request->batches = unpack_large(briefing);
    request->jobs = unpack_large(briefing);
    request->is_sliced = unpack_whole(briefing);
    request->sliced_until = unpack_number(briefing);
    for (size_t left = unpack_count(briefing); left > 0; left--) {
        const char *path = unpack_text(briefing);
        vec_push(arena, &request->feeds, (struct feed){path, unpack_bytes(briefing)});
    }
}

static struct scenario unpack_scenario(struct unpacking *briefing, struct arena *arena)
{
    struct scenario scenario = {0};
    for (size_t left = unpack_count(briefing); left > 0; left--)
        vec_push(arena, &scenario.settings, unpack_setting(briefing));
    return scenario;
}

bool briefing_unpack(struct unpacking *briefing, struct experiment *experiment,
                     rube_diagnostics *diag)
{
    struct arena *arena = experiment->arena;
    const char *version = unpack_text(briefing);
    if (!same(version, RUBE_VERSION))
        return diag_call_error(diag, (struct origin){0},
                               "the first rank has rube %s, and this one has " RUBE_VERSION
                               "; install the same on all machines",
                               version);
    struct model *model = arena_make(arena, struct model);
    model->path = unpack_text(briefing);
    model->dxl = unpack_bytes(briefing);
    experiment->model = model;
    unpack_variant(briefing, arena, &experiment->variant);
    unpack_request(briefing, arena, &experiment->request);
    for (size_t left = unpack_count(briefing); left > 0; left--)
        vec_push(arena, &experiment->scenarios, unpack_scenario(briefing, arena));
    while (briefing->at < briefing->end && !briefing->is_damaged) {
        const char *file = unpack_text(briefing), *text = unpack_text(briefing);
        diag_add_source(diag, file, text, strlen(text));
    }
    return !briefing->is_damaged ||
           diag_call_error(diag, (struct origin){0}, "the study has not arrived whole");
}
