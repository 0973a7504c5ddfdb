#include "exporters/html/reasons.h"

#include "exporters/html/sources.h"

enum {
    MOST_FACTS = 10000,
    MOST_BYTES = 2000000, /* of their words, before those are packed */
    MOST_STEPS = 1000000, /* events and facts, from the start of the run */
};

struct gathering {
    const rube_export *output;
    struct arena *arena;
    struct session session;
    uint32_t *elements; /* by owner: its number on the page, from 1; or 0 */
    struct data facts, places;
    struct names known_places;
    struct source_lines lines;
    double from;    /* when the window begins */
    uint32_t first; /* the serial of the first fact */
    size_t count, bytes;
};

/* ---- Whether the run can be made again ------------------------------------------------------ */

static const char *excuse_for(const rube_export *output, const struct results *results)
{
    const struct program *program = output->playback->run.program;
    if (program->uses_files)
        return "the model uses files, which a second run would read and write again";
    if (output->run && output->run->variant->callbacks.count)
        return "a second run would call the callbacks of HELP again";
    if (output->run)
        return output->run->has_late_inputs ? "inputs were sent while the run went on" : NULL;
    if (program->has_foreign_state)
        return "it was made from a recording, for which no native code is run";
    if (results->fingerprint != program->fingerprint)
        return "the model has changed since the run was recorded";
    return program->entrances.count ? "it was made from a recording, which does not keep the inputs"
                                    : NULL;
}

/* A model that needs callbacks does not compile without them. */
static bool open_replay(struct gathering *job, const struct results *results)
{
    const rube_export *output = job->output;
    const rube_run *run = output->run;
    if (!session_open(&job->session, job->arena, output->model,
                      run ? run->variant : &output->variant, &results->seed,
                      results->first_replication, diag_aside(job->arena)))
        return false;
    if (run)
        job->session.replay.inputs = run->inputs;
    return true;
}

/* ---- Gathering ------------------------------------------------------------------------------ */

static void number_elements(struct gathering *job, const struct shown_values *values)
{
    const struct build *build = job->session.build;
    struct names paths = {.arena = job->arena};
    index_vec numbers = {0};
    for (uint32_t i = 0; i < values->elements.count; i++)
        if (names_add(&paths, values->elements.items[i].path) == numbers.count)
            vec_push(job->arena, &numbers, i + 1);
    job->elements = arena_array(job->arena, build->program->owners.count, uint32_t);
    for (const struct block *block = build->blocks + 1; block < build->blocks + build->block_count;
         block++) {
        uint32_t found =
            names_find(&paths, block->element == NO_INDEX
                                   ? block->path
                                   : build->outline.elements.items[block->element].path);
        if (found < numbers.count)
            job->elements[block->owner] = numbers.items[found];
    }
}

static uint32_t place_of(struct gathering *job, struct arena *scratch, struct origin origin)
{
    size_t known = job->known_places.list.count;
    origin.line = origin_locate(origin, NULL).line;
    uint32_t place =
        names_add(&job->known_places, arena_format(scratch, "%u:%s", (unsigned)origin.line,
                                                   origin.file ? origin.file : ""));
    if (place == known)
        source_add(data_object(job->places, NULL), &job->lines, job->output, origin);
    return place;
}

/* Facts are numbered from 1 on the page. One that came before the window is told by its own number.
 */
static size_t number_of(const struct gathering *job, uint32_t serial)
{
    return !serial ? 0 : serial < job->first ? job->count : serial - job->first + 1;
}

static void add_words(struct gathering *job, struct data row, struct arena *scratch,
                      struct story story)
{
    struct answer answer = {.arena = scratch};
    story.account.origin = (struct origin){0};
    answer_story(&answer, &job->session, &story, TELL_FULLY);
    vec_each (const struct answer_line, line, &answer.lines) {
        data_text(row, NULL,
                  line->role == LINE_ADVICE ? arena_format(scratch, "Hint: %s", line->text)
                                            : line->text);
        job->bytes += strlen(line->text);
    }
}

/* In the order of the type Row in reasons.js. */
static void add_fact(struct gathering *job, struct arena *scratch, const struct story *story)
{
    const struct fact *fact = &story->fact;
    struct data row = data_array(job->facts, NULL);
    data_text(row, NULL, number_rounded(fact->time, TIME_DIGITS).text);
    data_index(row, NULL, fact->outcome);
    data_index(row, NULL, job->elements[fact->subject]);
    data_index(row, NULL, job->elements[fact->also]);
    data_index(row, NULL, fact->number);
    data_index(row, NULL, place_of(job, scratch, story->account.origin));
    struct data causes = data_array(row, NULL);
    data_index(causes, NULL, number_of(job, fact->cause));
    vec_each (const uint32_t, source, &story->account.sources)
        data_index(causes, NULL, number_of(job, *source));
    add_words(job, row, scratch, *story);
}

static bool has_time(void *context, struct run *run)
{
    (void)context;
    return run->witness->events + run->witness->facts < MOST_STEPS;
}

static bool hear(void *context, struct run *run, const struct fact *fact)
{
    struct gathering *job = context;
    if (job->count == MOST_FACTS || job->bytes > MOST_BYTES || !has_time(NULL, run))
        return false;
    if (fact->time < job->from)
        return true;
    struct arena *scratch = arena_child(job->arena);
    struct story story = story_of(scratch, run, fact);
    if (!job->count++)
        job->first = fact->serial;
    add_fact(job, scratch, &story);
    arena_free(scratch);
    return true;
}

/* Returns an excuse if there is nothing to tell. */
static const char *gather(struct gathering *job, const struct history *history, struct data reasons)
{
    struct replay *replay = &job->session.replay;
    struct data packed = data_new(job->arena);
    job->facts = data_array(packed, "facts");
    job->places = data_array(packed, "places");
    struct errand errand = {
        .until = history->end, .hear = hear, .rest = has_time, .context = job, .meddles = true};
    enum halt halt = replay_run(replay, &errand);
    bool is_whole = halt == HALT_TIME || halt == HALT_END;
    if (!is_whole && !job->count)
        return "its window lies too far into the run";
    if (!is_whole)
        data_text(reasons, "cutAt", number_rounded(replay->spot.time, TIME_DIGITS).text);
    data_packed(reasons, "packed", packed);
    return NULL;
}

void reasons_add(const rube_export *output, const struct results *results,
                 const struct history *history, const struct shown_values *values,
                 struct data reasons)
{
    struct arena *arena = arena_child(output->arena);
    struct gathering *job = arena_make(arena, struct gathering);
    *job = (struct gathering){output, arena, .known_places.arena = arena, .from = history->start};
    const char *excuse = excuse_for(output, results);
    if (!excuse && !open_replay(job, results))
        excuse = "the run cannot be made again without the program that made it";
    if (!excuse) {
        number_elements(job, values);
        excuse = gather(job, history, reasons);
    }
    data_text(reasons, "excuse", excuse);
    arena_free(arena);
}
