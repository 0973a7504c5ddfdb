/* The rube command. It uses the library only through rube.h, as any other program would. */
#ifndef RUBE_CLI_CLI_H
#define RUBE_CLI_CLI_H

#include "rube.h"

#if defined(__GNUC__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at)
#endif

enum status { STATUS_DONE, STATUS_MODEL_FAULT, STATUS_WRONG_CALL };

enum option_id {
    OPTION_OUTPUT,
    OPTION_DEPFILE,
    OPTION_XSLT,
    OPTION_FMI,
    OPTION_AS,
    OPTION_SCENE,
    OPTION_THEME,
    OPTION_SET,
    OPTION_VARY,
    OPTION_DESIGN,
    OPTION_SAMPLES,
    OPTION_SCENARIOS,
    OPTION_EXPERIMENT,
    OPTION_BASELINE,
    OPTION_SHOW,
    OPTION_MINIMIZE,
    OPTION_MAXIMIZE,
    OPTION_SUBJECT_TO,
    OPTION_SEED,
    OPTION_UNTIL,
    OPTION_SOLVER,
    OPTION_RTOL,
    OPTION_ATOL,
    OPTION_NATIVE,
    OPTION_INPUT,
    OPTION_WATCH,
    OPTION_SAMPLE,
    OPTION_AT,
    OPTION_FROM,
    OPTION_TO,
    OPTION_DURATION,
    OPTION_LOOP,
    OPTION_BUDGET,
    OPTION_FPS,
    OPTION_WIDTH,
    OPTION_WARMUP,
    OPTION_REPLICATION,
    OPTION_REPLICATIONS,
    OPTION_PRECISION,
    OPTION_MOST_REPLICATIONS,
    OPTION_BATCHES,
    OPTION_JOBS,
    OPTION_JOURNAL,
    OPTION_RESUME,
    OPTION_FORMAT,
    OPTION_FOLLOW,
    OPTION_PORT,
    OPTION_REACH,
    OPTION_REACH_LIMIT,
    OPTION_START,
    OPTION_INTEGER_CLOCK,
    OPTION_ALLOW_FILES,
    OPTION_ALLOW_NATIVE,
    OPTION_TIMEOUT,
    OPTION_MOST_MEMORY,
    OPTION_COUNT
};

#define TAKES(option) ((uint64_t)1 << (option))

#define IS_BOUNDED (TAKES(OPTION_TIMEOUT) | TAKES(OPTION_MOST_MEMORY))
#define READS_A_MODEL (TAKES(OPTION_AS) | IS_BOUNDED)
#define WRITES_FILES (TAKES(OPTION_OUTPUT) | TAKES(OPTION_DEPFILE))
/* The options that decide what one run gives, but for its seed. */
#define SHAPES_A_RUN                                                                        \
    (TAKES(OPTION_AS) | TAKES(OPTION_SET) | TAKES(OPTION_UNTIL) | TAKES(OPTION_WARMUP) |    \
     TAKES(OPTION_SOLVER) | TAKES(OPTION_RTOL) | TAKES(OPTION_ATOL) | TAKES(OPTION_INPUT) | \
     TAKES(OPTION_WATCH) | TAKES(OPTION_START) | TAKES(OPTION_INTEGER_CLOCK) |              \
     TAKES(OPTION_ALLOW_FILES) | TAKES(OPTION_ALLOW_NATIVE))
#define OPENS_A_SESSION (IS_BOUNDED | SHAPES_A_RUN | TAKES(OPTION_SEED) | TAKES(OPTION_REPLICATION))
#define SHAPES_A_SWEEP                                                                             \
    (TAKES(OPTION_VARY) | TAKES(OPTION_DESIGN) | TAKES(OPTION_SAMPLES) | TAKES(OPTION_SCENARIOS) | \
     TAKES(OPTION_EXPERIMENT) | TAKES(OPTION_BASELINE) | TAKES(OPTION_SHOW) |                      \
     TAKES(OPTION_MINIMIZE) | TAKES(OPTION_MAXIMIZE) | TAKES(OPTION_SUBJECT_TO))
/* Those that rube_study_set takes. */
#define SHAPES_A_STUDY                                                                        \
    (SHAPES_A_SWEEP | TAKES(OPTION_SEED) | TAKES(OPTION_REPLICATION) |                        \
     TAKES(OPTION_REPLICATIONS) | TAKES(OPTION_PRECISION) | TAKES(OPTION_MOST_REPLICATIONS) | \
     TAKES(OPTION_BATCHES) | TAKES(OPTION_JOBS) | TAKES(OPTION_JOURNAL) | TAKES(OPTION_RESUME))

struct call;

struct command {
    const char *name;
    const char *operands; /* as the usage shows them */
    int operand_count;    /* that it needs; it takes more if the usage ends in "..." */
    uint64_t options;
    const char *summary, *details;
    bool (*perform)(struct call *call);
};

extern const struct command run_command, sweep_command, warmup_command, check_command,
    convert_command, merge_command, animate_command, new_command, explain_command, debug_command,
    serve_command;

enum { MOST_OPERANDS = 2 };

struct words {
    const char **items;
    size_t count;
};

/* A bar on standard error, if that is a terminal. A zeroed one is ready. */
struct progress {
    double began, drawn_at; /* in seconds */
    bool has_begun, is_shown;
};

/* One call of a command, with all that it has opened. */
struct call {
    const struct command *command;
    const char *operands[MOST_OPERANDS];
    struct words further_operands;
    struct words given[OPTION_COUNT]; /* the values of each option, in order */
    rube_options *options;
    rube_style style;
    uint64_t seed, replication, replications, reach_limit, port;
    double most_seconds, most_bytes; /* 0 for no limit */

    rube_diagnostics *diagnostics;
    size_t diagnostics_shown;
    struct progress progress;
    enum status status;
    int signal;               /* that the command is to end by, once it has tidied up; or 0 */
    struct spool *spools;     /* copies of the pipes that have been read */
    rube_transport transport; /* without ranks unless mpirun has started several */
    rube_model *model;
    rube_study *study;
    rube_session *session;
    struct output *outputs; /* one for each -o, and then one for any --depfile */
    struct prerequisite *prerequisites;
};

/* ---- arguments.c ---- */

/* Reads the arguments after the command's name. False if there is nothing more to do. */
bool read_arguments(struct call *call, int count, char **arguments);
/* With its hyphens; NULL past the last. */
const char *option_name(size_t index);
bool option_has_value(enum option_id option);
void print_command_help(const struct command *command, FILE *out);

/* Refuses an option that none of the outputs would heed. */
bool check_output_options(struct call *call);

/* ---- depfile.c ---- */

/* A rube_file_listener whose context is the call. */
void note_prerequisite(void *context, const char *path);
bool was_read(const struct call *call, const char *path);
void free_prerequisites(struct call *call);
/* Refuses outputs for which no depfile can be written. */
bool check_depfile_targets(struct call *call);
bool write_depfile(struct call *call, FILE *out);

/* ---- follow.c ---- */

/* A number that changes with each save; 0 if there is no such file. */
uint64_t stamp_of(const char *path);
/* Whether the model or an input is named as -. */
bool reads_standard_input(const struct call *call);
/* Performs the command, and again after each save of a file that it reads, until interrupted. */
bool follow(struct call *call);

/* ---- study.c ---- */

/* A rube_printer whose context is the call. */
void print_line(void *call, double time, const char *line);
/* Makes call->study, as the options say. */
bool open_study(struct call *call);
/* As rube_study_conduct. It reports failures and an interruption, and sets how the command ends. */
bool conduct_study(struct call *call);
/* For a signal handler. False if no study is being conducted. */
bool interrupt_study(void);

/* ---- watchdog.c ---- */

/* Performs the command. Past --timeout or --max-memory it may end the process instead. */
bool perform_within_limits(struct call *call);

/* ---- session.c ---- */

typedef bool session_reply(rube_session *session, const char *line, rube_style style, FILE *out,
                           rube_diagnostics *diagnostics);

/* Makes call->session of call->model, as the options say. */
bool open_session(struct call *call);
/* Whether what precedes the first of the characters `ends` is among words that end with NULL. */
bool begins_with_any(const char *line, const char *ends, const char *const *words);
/* Replies to each line of standard input. A script ends at its first error; a terminal goes on. */
bool converse(struct call *call, session_reply *reply, const char *prompt);

/* ---- ranks.c ---- */

/* Whether this process is to perform the command. On other ranks it returns once they have served.
 */
bool join_ranks(struct call *call);
void leave_ranks(struct call *call);

/* ---- progress.c ---- */

/* By a clock that is never set back. */
double seconds_now(void);
/* A rube_progress whose context is a struct progress. The bar goes when the task is done. */
bool show_progress(void *context, const char *task, size_t done, size_t total);
/* Takes the bar off the screen, to make way for other text. */
void hide_progress(struct progress *progress);

/* ---- messages.c ---- */

/* Reports a wrong call. Returns false. */
bool refuse(struct call *call, const char *format, ...) PRINTF_LIKE(2, 3);
/* Prints the diagnostics that have not been shown, and lets them decide the status. */
void show_diagnostics(struct call *call);
/* Of the names that `name_at` gives until it gives NULL, the one that `wrong` is a slip for. */
const char *nearest_name(const char *wrong, const char *(*name_at)(size_t index));

/* ---- outputs.c ---- */

/* A file that takes the place of an older one only once it is complete. */
struct output {
    const char *format;
    const char *path; /* NULL for standard output */
    FILE *stream;
    char *draft, *destination; /* both NULL if the content is copied out instead of renamed */
    bool is_sequence;          /* the stream holds frames, each for a numbered file */
};

/* Finds the format and path in PATH.FORMAT, FORMAT:PATH or FORMAT:-, or just - for DXL. */
bool name_output(struct call *call, struct output *output, const char *word,
                 const char *(*format_at)(size_t index));
/* Opens every -o, each of a format that `format_at` gives, and any depfile. None may be a file of
 * the model, if that has been read. */
bool open_outputs(struct call *call, const char *(*format_at)(size_t index));
/* What any of them heeds, as rube_export_heeds gives it. */
unsigned outputs_heed(const struct call *call);
bool writes_to_stdout(const struct call *call);
/* Puts all outputs in their places. */
bool commit_outputs(struct call *call);
/* Removes whatever has not been committed. */
void close_outputs(struct call *call);
/* The same for a process that is about to end. A signal handler may call it. */
void remove_drafts(void);

/* For sequence.c. The reason for a failure is left in errno. */
bool is_input(const struct call *call, const char *path);
FILE *open_draft(struct output *output);
bool place_draft(struct output *output);
void close_output(struct output *output);

/* ---- sequence.c ---- */

/* Whether the name of a file has a place for a number, as in frames/%04d.png. */
bool is_sequence_name(const char *path);
/* The caller frees it. NULL for want of memory. */
char *frame_name(const char *path, size_t number);
/* Makes the stream that gathers the frames. Leaves the reason for a failure in errno. */
FILE *open_sequence(const struct output *output);
/* Gives each frame its file: all of them, or none. Signals must be held back. */
bool commit_sequence(struct call *call, const struct output *output);

/* ---- main.c ---- */

/* Reads the first operand into call->model. */
bool read_model(struct call *call);
/* For a pipe, or the path "-", which it renames: sets `stream` to that from its start, however
 * often it is asked for, and else to NULL. False if an error has been reported. */
bool piped_input(struct call *call, const char **path, FILE **stream);

#endif
