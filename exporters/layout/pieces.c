/* What a diagram is made of, and how large its words make each piece. */
#include "base/text.h"
#include "exporters/layout/layout.h"
#include "exporters/tracks/sketch.h"

#define WIDEST_CAPTION 220.0
#define WIDEST_TITLE 880.0
#define WRAPPED_WIDTH 14.5 /* in ems */
#define FRAME_MARGIN 16.0
#define PAGE_MARGIN 26.0
#define WORDS_GAP 4.0
/* Names are often bold, which the estimate of a width does not know. */
#define BOLD_WIDENING 1.1

enum { MOST_LINES = 3 };

/* ---- Words ---------------------------------------------------------------------------------- */

static const char *take_word(struct arena *arena, const char **text)
{
    size_t length = strcspn(*text, " ");
    const char *word = arena_strndup(arena, *text, length);
    *text += length + ((*text)[length] == ' ');
    return word;
}

/* Breaks at a space once a line is full, and before a guard in brackets. */
static string_vec wrap(struct arena *arena, const char *text, double size)
{
    string_vec lines = {0};
    const char *line = take_word(arena, &text);
    while (*text) {
        const char *word = take_word(arena, &text);
        const char *longer = arena_format(arena, "%s %s", line, word);
        bool full = text_width(longer) > WRAPPED_WIDTH && strlen(line) > strlen("after");
        if (lines.count + 1 < MOST_LINES && (full || (*word == '[' && strlen(line) > 8))) {
            vec_push(arena, &lines, text_cut(arena, line, size, WIDEST_CAPTION));
            line = word;
            continue;
        }
        line = longer;
        if (size * text_width(line) > WIDEST_CAPTION)
            break;
    }
    vec_push(arena, &lines, text_cut(arena, line, size, WIDEST_CAPTION));
    return lines;
}

static void give_words(struct arena *arena, struct piece *piece, int index, const char *text)
{
    const struct slot *slot = &piece->symbol->slots[index];
    text = text && slot->shape != NO_INDEX ? plain_words(arena, text) : NULL;
    double room = piece->holder == NO_INDEX ? WIDEST_TITLE : WIDEST_CAPTION;
    if (text && index == SLOT_NOTE && (piece->kind == PIECE_ARROW || !slot->within))
        piece->words[index] = wrap(arena, text, slot->size);
    else if (text)
        vec_push(arena, &piece->words[index], text_cut(arena, text, slot->size, room));
}

/* A sign's name keeps the lines in which it is written. */
static void name_sign(struct arena *arena, struct piece *piece, const char *text)
{
    const struct slot *slot = &piece->symbol->slots[SLOT_NAME];
    for (size_t length; *text && slot->shape != NO_INDEX; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        const char *words = plain_words(arena, arena_strndup(arena, text, length));
        string_vec lines = words ? wrap(arena, words, slot->size) : (string_vec){0};
        vec_each (const char *const, line, &lines)
            vec_push(arena, &piece->words[SLOT_NAME], *line);
    }
}

static void describe(struct arena *arena, struct piece *piece)
{
    const struct element *element = piece->element;
    const char *name = element->label ? element->label : element->name;
    if (piece->kind == PIECE_ARROW) {
        give_words(arena, piece, SLOT_NOTE, element->label ? element->label : element->note);
        return;
    }
    if (element->figure == FIGURE_SIGN) {
        name_sign(arena, piece, name);
        return;
    }
    give_words(arena, piece, SLOT_KEYWORD, element->keyword);
    if (!piece->words[SLOT_KEYWORD].count || !same_ignoring_case(name, element->keyword))
        give_words(arena, piece, SLOT_NAME, name);
    give_words(arena, piece, SLOT_NOTE, element->note);
}

static struct vector words_size(const struct piece *piece, int slot)
{
    double size = piece->symbol->slots[slot].size, widest = 0;
    vec_each (const char *const, line, &piece->words[slot])
        widest = fmax(widest, size * text_width(*line));
    return (struct vector){(slot == SLOT_NOTE ? 1 : BOLD_WIDENING) * widest,
                           LINE_SPACING * size * (double)piece->words[slot].count, 0};
}

/* ---- Sizes ---------------------------------------------------------------------------------- */

/* What lies near the middle stays there, and all else keeps its distance from the nearer edge. */
static double shift_along(double at, double drawn, double wanted)
{
    return fabs(at) < drawn / 8 ? 0 : copysign(1, at) * (wanted - drawn) / 2;
}

struct vector piece_shift(const struct piece *piece, struct vector at)
{
    struct vector drawn = bounds_size(piece->symbol->body);
    return (struct vector){shift_along(at.x, drawn.x, piece->size.x),
                           shift_along(at.y, drawn.y, piece->size.y), 0};
}

/* The words outside a body stand one below the other, on the piece's side. */
static struct vector slot_at_side(const struct piece *piece, int index)
{
    const struct slot *slots = piece->symbol->slots;
    double above = 0, height = 0, width = words_size(piece, index).x;
    for (int i = 0; i < SLOT_COUNT; i++) {
        double own = slots[i].within ? 0 : words_size(piece, i).y;
        above += i < index ? own : 0;
        height += own;
    }
    struct vector edge = {piece->size.x / 2 + WORDS_GAP, piece->size.y / 2 + WORDS_GAP, 0};
    double drawn = index == SLOT_NOTE ? width : width / BOLD_WIDENING;
    const struct vector corners[] = {[SIDE_TOP] = {-drawn / 2, -edge.y - height, 0},
                                     [SIDE_BOTTOM] = {-drawn / 2, edge.y, 0},
                                     [SIDE_LEFT] = {-edge.x - (drawn + width) / 2, -height / 2, 0},
                                     [SIDE_RIGHT] = {edge.x + (width - drawn) / 2, -height / 2, 0}};
    return vector_add(
        corners[piece->side],
        (struct vector){slots[index].anchor * drawn, above + slots[index].size, slots[index].at.z});
}

struct vector piece_slot_at(const struct piece *piece, int index)
{
    const struct slot *slot = &piece->symbol->slots[index];
    const struct slot *note = &piece->symbol->slots[SLOT_NOTE];
    if (piece->kind == PIECE_ARROW) {
        struct vector size = words_size(piece, index);
        return (struct vector){(slot->anchor - 0.5) * size.x, slot->size - size.y / 2, slot->at.z};
    }
    if (piece->kind == PIECE_NODE && piece->side != SIDE_ANY && !slot->within)
        return slot_at_side(piece, index);
    struct vector at = vector_add(slot->at, piece_shift(piece, slot->at));
    bool shares_body = piece->kind == PIECE_NODE && slot->within && note->within;
    if (shares_body && !piece->words[SLOT_NOTE].count && fabs(note->at.x - slot->at.x) < 1)
        at.y += (note->at.y - slot->at.y) / 2;
    return at;
}

static struct bounds words_bounds(const struct piece *piece, int index)
{
    const struct slot *slot = &piece->symbol->slots[index];
    if (!piece->words[index].count)
        return BOUNDS_EMPTY;
    struct vector at = piece_slot_at(piece, index), size = words_size(piece, index);
    struct vector corner = {at.x - slot->anchor * size.x, at.y - slot->size, 0};
    return (struct bounds){corner, vector_add(corner, size)};
}

struct bounds node_outer_words(const struct piece *node)
{
    struct bounds all = BOUNDS_EMPTY;
    for (int i = 0; i < SLOT_COUNT; i++)
        if (!node->symbol->slots[i].within)
            all = bounds_join(all, words_bounds(node, i));
    return all;
}

struct bounds node_extent(const struct piece *node)
{
    struct bounds drawn = node->symbol->extent;
    struct bounds all = {vector_add(drawn.low, piece_shift(node, drawn.low)),
                         vector_add(drawn.high, piece_shift(node, drawn.high))};
    for (int i = 0; i < SLOT_COUNT; i++)
        all = bounds_join(all, words_bounds(node, i));
    return all;
}

/* Only a bar can be turned: any other symbol would be squashed. */
static struct vector wanted_size(const struct piece *piece)
{
    struct vector size = bounds_size(piece->symbol->body);
    if (piece->pin->size.x > 0)
        return (struct vector){piece->pin->size.x, piece->pin->size.y, size.z};
    bool turns = piece->pin->is_turned && size.y > 2 * size.x;
    return turns ? (struct vector){size.y, size.x, size.z} : size;
}

static void fit_node(struct piece *piece)
{
    const struct symbol_design *symbol = piece->symbol;
    piece->size = wanted_size(piece);
    piece->side = piece->pin->side;
    for (int i = 0; i < SLOT_COUNT; i++)
        if (symbol->slots[i].within && piece->words[i].count)
            piece->size.x =
                fmax(piece->size.x,
                     (words_size(piece, i).x + symbol->slots[i].margins) / symbol->slots[i].share);
    struct bounds all = node_extent(piece);
    piece->room =
        (struct vector){2 * fmax(-all.low.x, all.high.x), 2 * fmax(-all.low.y, all.high.y), 0};
}

double frame_header(const struct piece *frame)
{
    double header = 0;
    for (int i = 0; i < SLOT_COUNT; i++) {
        const struct slot *slot = &frame->symbol->slots[i];
        if (frame->words[i].count && slot->at.y < 0)
            header = fmax(header, slot->at.y + 0.5 * slot->size - frame->symbol->body.low.y);
    }
    return header;
}

struct bounds frame_padding(const struct piece *frame)
{
    double margin = frame->holder == NO_INDEX ? PAGE_MARGIN : FRAME_MARGIN;
    double top = fmax(margin, frame_header(frame) + FRAME_MARGIN);
    return (struct bounds){{margin, top, 0}, {margin, margin, 0}};
}

double frame_least_width(const struct piece *frame)
{
    double width = 2 * frame_padding(frame).low.x;
    for (int i = 0; i < SLOT_COUNT; i++)
        width += frame->words[i].count ? words_size(frame, i).x + FRAME_MARGIN : 0;
    return width;
}

/* ---- The list ------------------------------------------------------------------------------- */

static uint32_t piece_of(uint32_t element)
{
    return element == NO_INDEX ? 0 : element + 1;
}

static uint32_t add_piece(struct layout *layout, enum piece_kind kind, uint32_t holder,
                          const char *symbol)
{
    static const struct pin none;
    struct piece piece = {.kind = kind,
                          .pin = &none,
                          .symbol = theme_symbol(layout->theme, symbol),
                          .holder = holder,
                          .depth = holder == NO_INDEX ? 0 : layout->pieces.items[holder].depth + 1};
    vec_push(layout->arena, &layout->pieces, piece);
    return (uint32_t)layout->pieces.count - 1;
}

static void add_element(struct layout *layout, const struct element *element, const struct pin *pin,
                        const char *id, bool holds_others)
{
    static const char *const first_words[] = {
        [FIGURE_PLACE] = "place", [FIGURE_BOX] = "box",         [FIGURE_ARROW] = "arrow",
        [FIGURE_PLOT] = "plot",   [FIGURE_READOUT] = "readout", [FIGURE_SIGN] = "sign"};
    enum piece_kind kind = element->figure == FIGURE_ARROW ? PIECE_ARROW
                           : holds_others                  ? PIECE_FRAME
                                                           : PIECE_NODE;
    add_piece(layout, kind, piece_of(element->parent),
              arena_format(layout->arena, "%s-%s",
                           kind == PIECE_FRAME ? "frame" : first_words[element->figure],
                           element->notation ? element->notation : ""));
    struct piece *piece = &vec_last(&layout->pieces);
    piece->element = element;
    piece->id = id;
    piece->pin = pin;
    piece->from = piece_of(element->from);
    piece->to = piece_of(element->to);
    describe(layout->arena, piece);
    if (pin->is_hidden) {
        piece->kind = PIECE_HIDDEN;
        piece->holder = NO_INDEX;
    }
}

/* The innermost piece that is or holds both. */
static uint32_t common_frame(const struct layout *layout, uint32_t a, uint32_t b)
{
    const struct piece *pieces = layout->pieces.items;
    while (a != b) {
        uint32_t *later = a > b ? &a : &b;
        *later = pieces[*later].holder;
    }
    return a;
}

static void mark_start(struct layout *layout, uint32_t start)
{
    uint32_t holder = layout->pieces.items[start].holder;
    uint32_t dot = add_piece(layout, PIECE_NODE, holder, "dot-start");
    const struct pin *pin = layout->pieces.items[start].pin;
    if (pin->has_start && pin->is_placed) {
        struct pin own = {.is_placed = true, .has_point = true, .at = pin->start};
        layout->pieces.items[dot].pin = arena_copy(layout->arena, &own, 1, sizeof own);
    }
    add_piece(layout, PIECE_ARROW, holder, "arrow-start");
    vec_last(&layout->pieces).from = dot;
    vec_last(&layout->pieces).to = start;
}

/* An arrow between a frame and what it holds ends at a dot within it. `dots` has two for each
 * frame: the way in and the way out. */
static void anchor_arrow(struct layout *layout, uint32_t index, uint32_t *dots)
{
    uint32_t ends[] = {layout->pieces.items[index].from, layout->pieces.items[index].to};
    uint32_t frame = common_frame(layout, ends[0], ends[1]);
    for (uint32_t side = 0; side < 2 && ends[0] != ends[1]; side++) {
        if (ends[side] != frame)
            continue;
        uint32_t *dot = &dots[2 * frame + side];
        ends[side] = *dot = *dot ? *dot : add_piece(layout, PIECE_NODE, frame, "dot-port");
    }
    struct piece *pieces = layout->pieces.items, *arrow = &pieces[index];
    arrow->from = ends[0];
    arrow->to = ends[1];
    arrow->holder = ends[0] == ends[1] ? pieces[frame].holder : frame;
    arrow->depth = pieces[ends[pieces[ends[1]].depth > pieces[ends[0]].depth]].depth;
    arrow->size = words_size(arrow, SLOT_NOTE);
    double gap = bounds_size(arrow->symbol->extent).y + 4; /* between the caption and the line */
    arrow->room = vector_add(arrow->size, (struct vector){gap, gap, 0});
}

struct layout layout_list(struct arena *arena, const struct arrangement *arrangement,
                          struct theme *theme)
{
    const struct outline *outline = &arrangement->outline;
    const struct pin *pins = arrangement->pins.items;
    struct layout layout = {.arena = arena, .theme = theme};
    const struct element *elements = outline->elements.items;
    uint32_t count = (uint32_t)outline->elements.count;
    const char *const *ids = element_ids(arena, outline);
    bool *holders = arena_array(arena, count + 1, bool);
    uint32_t *dots = arena_array(arena, 2 * ((size_t)count + 1), uint32_t);
    for (uint32_t i = 0; i < count; i++)
        holders[piece_of(elements[i].parent)] |=
            elements[i].figure != FIGURE_ARROW && !pins[i].is_hidden;
    add_piece(&layout, PIECE_FRAME, NO_INDEX, "page");
    give_words(arena, layout.pieces.items, SLOT_NAME, outline->title);
    for (uint32_t i = 0; i < count; i++)
        add_element(&layout, &elements[i], &pins[i], ids[i], holders[piece_of(i)]);
    for (uint32_t i = 0; i < count; i++) {
        if (elements[i].initial && !pins[i].is_hidden)
            mark_start(&layout, piece_of(i));
        if (elements[i].figure == FIGURE_ARROW && !pins[i].is_hidden)
            anchor_arrow(&layout, piece_of(i), dots);
    }
    vec_each (struct piece, piece, &layout.pieces)
        if (piece->kind == PIECE_NODE)
            fit_node(piece);
    return layout;
}
