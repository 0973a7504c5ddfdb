/* Sounds: what the user asks for, and when they start. */
#include "base/file.h"
#include "base/text.h"
#include "exporters/embed.h"
#include "exporters/tracks/planner.h"
#include "exporters/tracks/timeline.h"

/* In seconds. A signal lasts for a few frames, but is over before a beep is, so that it cannot
 * start the beep twice. */
#define SIGNAL 0.1
#define BEEP 0.15
#define USUAL_PITCH 880.0

enum { SAMPLES_PER_SECOND = 16000 };

static void add_little_endian(struct text *bytes, long value, int size)
{
    for (int i = 0; i < size; i++)
        text_add_char(bytes, (char)((unsigned long)value >> 8 * i & 0xFF));
}

/* A WAV file of 16-bit samples: a tone that swells at once and dies away. */
static const char *beep(struct arena *arena, double pitch)
{
    const long samples = (long)(BEEP * SAMPLES_PER_SECOND);
    struct text wave = {.arena = arena};
    text_add(&wave, "RIFF");
    add_little_endian(&wave, 36 + 2 * samples, 4);
    text_add(&wave, "WAVEfmt ");
    add_little_endian(&wave, 16, 4);
    add_little_endian(&wave, 1, 2); /* PCM */
    add_little_endian(&wave, 1, 2); /* one channel */
    add_little_endian(&wave, SAMPLES_PER_SECOND, 4);
    add_little_endian(&wave, 2L * SAMPLES_PER_SECOND, 4);
    add_little_endian(&wave, 2, 2);
    add_little_endian(&wave, 16, 2);
    text_add(&wave, "data");
    add_little_endian(&wave, 2 * samples, 4);
    for (long i = 0; i < samples; i++) {
        double time = (double)i / SAMPLES_PER_SECOND, left = 1 - time / BEEP;
        double loudness = 20000 * fmin(time / 0.004, 1) * left * left;
        add_little_endian(&wave, lround(loudness * sin(2 * HALF_TURN * pitch * time)), 2);
    }
    return data_uri(arena, "audio/x-wav", (struct bytes){wave.bytes, wave.length});
}

/* An element's own signal, if `on` names one: that it acts, or else that it is active. */
static uint32_t follow_event(const struct planner *planner, const xmlNode *node)
{
    vec_each (const struct element, element, &planner->request->outline->elements) {
        struct probe probe = {.port = element->pulse ? element->pulse : element->lit,
                              .origin = element->origin};
        struct probe_nature nature;
        if (probe.port && same(element->path, xml_get(node, "on")))
            return planner->request->follow(planner->request->context, probe, &nature);
    }
    enum type type;
    return planner_follow_messages(planner, node, &type);
}

void follow_sound(struct planner *planner, const xmlNode *node)
{
    struct origin origin = xml_origin(planner->arena, node);
    if (!xml_get(node, "on") == !xml_get(node, "when")) {
        diag_error(planner->diag, origin,
                   "a <sound> takes either 'on', an element or a port, or 'when', a condition");
        return;
    }
    struct sound sound = {.volume = xml_number(node, "volume", 1)};
    sound.curve = xml_get(node, "on") ? follow_event(planner, node)
                                      : planner_follow(planner, node, "when", TYPE_BOOLEAN);
    const char *href = xml_get(node, "href"), *fault = NULL;
    const char *base =
        planner->request->drawing ? planner->request->drawing_path : planner->request->model_path;
    sound.url = href ? embed_file(planner->arena, base, href, &fault, planner->diag)
                     : beep(planner->arena, xml_number(node, "pitch", USUAL_PITCH));
    if (sound.url)
        vec_push(planner->arena, &planner->plan.sounds, sound);
    else
        diag_error(planner->diag, planner_origin(planner, node, "href"), "cannot use '%s': %s",
                   href, fault);
}

/* An event that comes while the signal of another lasts is not heard. */
static struct track signals_of(const struct reel *reel, const struct curve *curve)
{
    const struct history *history = reel->history;
    struct track track = {.target.shape = NO_INDEX};
    vec_push(reel->arena, &track.keys, (struct key){0, 0});
    double length = SIGNAL / reel->seconds, free_from = 0;
    bool was_true = true;
    vec_each (const struct point, point, &curve->points) {
        double at = (point->time - history->start) / (history->end - history->start);
        bool happens = (curve->nature.messages || (point->value != 0 && !was_true)) && at >= 0;
        was_true = point->value != 0;
        if (!happens || at > 1)
            continue;
        at = fmax(fmin(at, 1 - 1.5 * length), 1e-6); /* so that it begins and ends in the loop */
        if (at < free_from)
            continue;
        vec_push(reel->arena, &track.keys, (struct key){at, 1});
        vec_push(reel->arena, &track.keys, (struct key){fmin(at + length, 1), 0});
        free_from = at + 1.5 * length;
    }
    return track;
}

void add_chimes(struct timeline *timeline, struct reel *reel, const struct plan *plan)
{
    if (reel->still)
        return;
    vec_each (const struct sound, sound, &plan->sounds) {
        struct chime chime = {*sound, signals_of(reel, &reel->history->curves[sound->curve])};
        if (chime.track.keys.count > 1)
            vec_push(reel->arena, &timeline->chimes, chime);
    }
}
