/* What all instruments are drawn with. */
#include "exporters/tracks/scale.h"

#include "base/text.h"

static const struct vector pen_up = {NAN, NAN, 0};

rgba colour_between(rgba from, rgba to, double share)
{
    double mixed[3];
    for (enum colour_part i = CHANNEL_RED; i <= CHANNEL_BLUE; i++)
        mixed[i] = (1 - share) * colour_channel(from, i) + share * colour_channel(to, i);
    return colour_of(mixed[0], mixed[1], mixed[2], 1);
}

rgba series_colour(size_t series, bool dark)
{
    static const rgba colours[][2] = {
        {OPAQUE(0x1F77C4), OPAQUE(0x5CB3FA)}, {OPAQUE(0xE8590C), OPAQUE(0xFFA05C)},
        {OPAQUE(0x2B9348), OPAQUE(0x69DB7C)}, {OPAQUE(0x9C36B5), OPAQUE(0xDA8FF2)},
        {OPAQUE(0xC9184A), OPAQUE(0xFF7D9C)}, {OPAQUE(0x0C8599), OPAQUE(0x4FD3E3)}};
    return colours[series % COUNT_OF(colours)][dark];
}

struct palette chart_palette(const struct chart *chart)
{
    rgba paper = colour_channel(chart->background, CHANNEL_ALPHA) > 0.5 ? chart->background : WHITE;
    bool dark = colour_is_dark(paper);
    rgba ink = dark ? WHITE : INK, own = chart->count ? chart->series->colour : TRANSPARENT;
    return (struct palette){.dark = dark,
                            .ink = ink,
                            .faint = dark ? OPAQUE(0xC4CCD4) : FAINT_INK,
                            .grid = colour_between(paper, ink, dark ? 0.17 : 0.11),
                            .axis = OPAQUE(0x98A4B0),
                            .face = dark ? colour_between(paper, OPAQUE(0), 0.35) : WHITE,
                            .groove = colour_between(paper, ink, dark ? 0.2 : 0.12),
                            .accent = own ? own : series_colour(0, dark)};
}

/* ---- Text ----------------------------------------------------------------------------------- */

const char *text_cut(struct arena *arena, const char *text, double size, double room)
{
    if (size * text_width(text) <= room + 1e-6)
        return text;
    struct text cut = {.arena = arena};
    for (double width = text_width("..."); *text;) {
        size_t start = cut.length, length = utf8_length(text);
        text_add_bytes(&cut, text, length);
        width += text_width(text_string(&cut) + start);
        if (size * width > room)
            return arena_format(arena, "%.*s...", (int)start, text_string(&cut));
        text += length;
    }
    return text_string(&cut);
}

double reading_width(const struct reel *reel, const struct track *texts)
{
    double widest = 0;
    vec_each (const struct key, key, &texts->keys)
        widest = fmax(widest, text_width(reel->texts.list.items[(size_t)key->value]));
    return widest;
}

void sketch_write(const struct reel *reel, struct sketch *sketch, struct caption caption,
                  double room)
{
    room = fmax(room, 1) / (caption.bold ? BOLD : 1);
    if (caption.text)
        caption.text = text_cut(reel->arena, caption.text, caption.size, room);
    else
        caption.size = fmin(caption.size, room / reading_width(reel, &caption.live));
    if (caption.text || caption.live.keys.count)
        vec_push(reel->arena, &sketch->captions, caption);
}

/* ---- Lines and areas ------------------------------------------------------------------------ */

void stroke_add_rule(struct arena *arena, struct pen_line *stroke, struct vector from,
                     struct vector to)
{
    vec_push(arena, &stroke->points, from);
    vec_push(arena, &stroke->points, to);
    vec_push(arena, &stroke->points, pen_up);
}

struct patch *sketch_patch(struct arena *arena, struct sketch *sketch, rgba colour, int layer)
{
    vec_push(arena, &sketch->patches, (struct patch){.colour = colour, .layer = layer});
    return &vec_last(&sketch->patches);
}

void patch_add_polygon(struct arena *arena, struct patch *patch, const struct vector *corners,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        vec_push(arena, &patch->points, corners[i]);
    vec_push(arena, &patch->points, pen_up);
}

void patch_add_box(struct arena *arena, struct patch *patch, struct bounds box, double radius)
{
    struct vector size = bounds_size(box);
    radius = fmin(radius, fmin(size.x, size.y) / 2);
    int steps = (int)fmin(ceil(2.2 * sqrt(radius)), 24);
    for (int corner = 0; corner < 4; corner++) {
        struct vector centre = {corner % 3 ? box.low.x + radius : box.high.x - radius,
                                corner < 2 ? box.high.y - radius : box.low.y + radius, 0};
        /* Where no straight side follows, the next corner starts at this one's end. */
        bool side = (corner % 2 ? size.y : size.x) > 2 * radius + 0.02;
        for (int i = 0; i < steps + (side || !steps); i++) {
            double angle = 90 * DEGREE * (corner + i / fmax(steps, 1));
            struct vector offset = {radius * cos(angle), radius * sin(angle), 0};
            vec_push(arena, &patch->points, vector_add(centre, offset));
        }
    }
    vec_push(arena, &patch->points, pen_up);
}

/* ---- Charts --------------------------------------------------------------------------------- */

const struct curve *chart_curve(const struct reel *reel, const struct chart *chart, size_t series)
{
    return &reel->history->curves[chart->series[series].curve];
}

const char *chart_heading(struct arena *arena, const struct chart *chart)
{
    const char *title = chart->title || chart->count != 1 ? chart->title : chart->series->label;
    const char *unit = chart->instrument.unit;
    return title && unit ? arena_format(arena, "%s (%s)", title, unit) : title ? title : unit;
}

/* Enough for three digits of the largest value, so that the figures do not jump about. */
static int fitting_decimals(const struct reel *reel, const struct chart *chart)
{
    struct spread spread = spread_of(reel, chart);
    double largest = fmax(fabs(spread.low), fabs(spread.high));
    if (spread.whole || !(largest > 1e-6 && largest < 1e9))
        return -1;
    return (int)fmax(2 - floor(log10(largest)), 0);
}

struct track chart_reading(struct reel *reel, const struct chart *chart)
{
    const struct instrument *instrument = &chart->instrument;
    struct cue cue = {.target = {.shape = NO_INDEX, .property = PROPERTY_TEXT},
                      .curve = chart->series->curve,
                      .decimals = instrument->fixed ? instrument->decimals : -1};
    if (!instrument->fixed && instrument->kind != INSTRUMENT_READOUT)
        cue.decimals = fitting_decimals(reel, chart);
    struct track track = track_of_cue(reel, &cue);
    vec_each (struct key, key, &track.keys) {
        const char *text = reel->texts.list.items[(size_t)key->value];
        if (instrument->unit && *instrument->unit && *text)
            key->value =
                names_add(&reel->texts, arena_format(reel->arena, "%s %s", text, instrument->unit));
    }
    return track;
}

struct track track_of_curve(struct reel *reel, const struct curve *curve, struct target target)
{
    struct history history = *reel->history;
    struct reel own = *reel;
    history.curves = curve;
    own.history = &history;
    return track_of_cue(&own, &(struct cue){.target = target});
}
