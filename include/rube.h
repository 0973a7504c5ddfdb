/* librube: read a model, compile it, run it, and export what happened.
 *
 *     rube_model    a document as read: MXL, DXL, GPSS text, SCXML, PNML, XMILE, or a drawing
 *     rube_program  a compiled model; constant, so threads may share it
 *     rube_run      the mutable state of one run of a program
 *     rube_results  the statistics of a run, or their means over several
 *     rube_export   one output, made by observing a run or its recording
 *
 * The library has no global state, and neither prints nor exits. A function that can fail takes a
 * rube_diagnostics, adds its reasons to it, and returns NULL or false. Each object keeps what it
 * needs of its arguments, except where its constructor says otherwise. Every _free function
 * accepts NULL. All text is UTF-8, and no function depends on the locale. Graphviz does have
 * global state, so only one thread at a time may create an export that has no drawing to show. */
#ifndef RUBE_H
#define RUBE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RUBE_VERSION "0.1.0"

/* The version of the library that is linked, which may be newer than RUBE_VERSION. */
const char *rube_version(void);

/* ---- Diagnostics ---------------------------------------------------------------------------- */

typedef struct rube_diagnostics rube_diagnostics;

typedef enum rube_severity {
    RUBE_WARNING,
    RUBE_MODEL_ERROR, /* a fault in the model or in its run */
    RUBE_CALL_ERROR   /* a wrong argument, or a file that cannot be read or written */
} rube_severity;

/* Later versions may add members at the end. */
typedef struct rube_diagnostic {
    rube_severity severity;
    const char *file;      /* NULL if no file is at fault */
    unsigned line, column; /* from 1, columns in characters; 0 if unknown */
    const char *message;
    const char *excerpt; /* the line in question, or NULL */
} rube_diagnostic;

rube_diagnostics *rube_diagnostics_new(void);
void rube_diagnostics_free(rube_diagnostics *diagnostics);
size_t rube_diagnostics_count(const rube_diagnostics *diagnostics);
/* Valid until the next call that is given the same diagnostics. */
const rube_diagnostic *rube_diagnostics_get(const rube_diagnostics *diagnostics, size_t index);

/* Told the path of each file that a call with these diagnostics is about to read, whether or not it
 * exists. Those that a single run of GPSS opens are told at its end, unless it has written them. */
typedef void rube_file_listener(void *context, const char *path);
/* NULL stands for no listener. */
void rube_diagnostics_on_read(rube_diagnostics *diagnostics, rube_file_listener *listener,
                              void *context);

/* ---- Models --------------------------------------------------------------------------------- */

typedef struct rube_model rube_model;

/* Reads and validates a model, whose format is known by its content. */
rube_model *rube_model_read(const char *path, rube_diagnostics *diagnostics);
/* The same from memory or a stream. `path` names the model in messages and locates the files
 * that it refers to. */
rube_model *rube_model_parse(const char *path, const void *bytes, size_t size,
                             rube_diagnostics *diagnostics);
rube_model *rube_model_read_stream(const char *path, FILE *stream, rube_diagnostics *diagnostics);
void rube_model_free(rube_model *model);

/* The text of a small model to start from, or NULL if there is none. `kind` is a formalism as for
 * rube_options_formalism, "continuous" or "process", and `format` is "svg" or "mxl". */
const char *rube_starter(const char *kind, const char *format);

/* The elements of the model by name, sorted: NULL once `index` is past the last. */
const char *rube_model_element(const rube_model *model, size_t index, size_t *count);
/* The files that the model is made of or refers to: NULL once `index` is past the last. */
const char *rube_model_file(const rube_model *model, size_t index);

bool rube_model_write_dxl(const rube_model *model, FILE *out, rube_diagnostics *diagnostics);
/* Writes the model as MXL for people to edit. `out_path` is where that will stand, so that it still
 * finds the model's scenes and data; it may be NULL. */
bool rube_model_write_mxl(const rube_model *model, const char *out_path, FILE *out,
                          rube_diagnostics *diagnostics);
/* Writes a model that is one GPSS network as GPSS text. Each part that text cannot carry is an
 * error, and then nothing is written. */
bool rube_model_write_gpss(const rube_model *model, FILE *out, rube_diagnostics *diagnostics);
/* Writes the SVG or X3D drawing at `scene_path` with the model inside it. `format` is "svg" or
 * "x3d", as the drawing must be, or NULL for either. `out_path` is where the result will stand, so
 * that it still finds the model's other scenes; it may be NULL. */
bool rube_model_write_merged(const rube_model *model, const char *scene_path, const char *format,
                             const char *out_path, FILE *out, rube_diagnostics *diagnostics);

/* ---- Integrators ---------------------------------------------------------------------------- */

/* The differential equations of a run, y' = f(t, y). Between restarts f is smooth: rube finds the
 * discontinuities, and holds each branch until it does. */
typedef struct rube_equations {
    size_t size; /* at least 1 */
    /* Computes f. A rate that cannot be computed is NaN, and a shorter step may then succeed. */
    void (*rates)(void *context, double time, const double *y, double *rates);
    void *context;
    double rtol, atol; /* a step's error in y[i] should stay near atol + rtol * |y[i]| */
    double min_step;   /* 0 if only the precision of the time limits it */
    double max_step;   /* may be infinite */
    double fixed_step; /* for methods that do not choose their own; within those limits */
    /* Zeroed memory that belongs to the run, or NULL for want of it; an integrator need not use it.
     * Both are given `context`, and the second accepts NULL. */
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *memory);
} rube_equations;

typedef enum rube_step_status {
    RUBE_STEP_TAKEN,
    RUBE_STEP_COLLAPSED, /* no step that is allowed meets the tolerances, or stays finite */
    RUBE_STEP_NO_MEMORY
} rube_step_status;

/* What an integrator tells about a step. It is zeroed before each. */
typedef struct rube_step {
    double time;        /* that was reached */
    unsigned degree;    /* of the polynomial that `interpolate` evaluates */
    unsigned rejected;  /* attempts before it */
    unsigned jacobians; /* computed for it */
    bool stiff;         /* it was taken by an implicit method */
    size_t culprit;     /* after a collapse, the index of the y that was most to blame */
} rube_step;

/* A method of integration. Each run has a state of its own, and may be on a thread of its own. */
typedef struct rube_integrator {
    const char *name;
    /* NULL for want of memory. The equations outlive the state. */
    void *(*create)(const rube_equations *equations, const void *context);
    void (*destroy)(void *state);
    /* Comes before the first step, and after y or f has changed, at a time within the last step.
     * `reshaped` is false if each rate still depends on the same y as before. */
    void (*restart)(void *state, double time, const double *y, bool reshaped);
    /* Takes one step, ending at `limit` at the latest, and then exactly there. The limit may be
     * infinite. */
    rube_step_status (*step)(void *state, double limit, rube_step *step);
    /* Gives y at a time within the last step, and at its ends exactly. How often this is called
     * must have no effect on later steps. */
    void (*interpolate)(void *state, double time, double *y);
    /* For `create`. An integrator without `create` stands for one that cannot be had, and this is
     * then the name of the missing library, for the error. */
    const void *context;
} rube_integrator;

/* ---- Options -------------------------------------------------------------------------------- */

/* What to change in a model as it is compiled or exported. Wherever options are taken, NULL
 * stands for none. The functions that return bool fail only for want of memory. */
typedef struct rube_options rube_options;

rube_options *rube_options_new(void);
rube_options *rube_options_copy(const rube_options *options);
void rube_options_free(rube_options *options);
/* Gives the parameter at `path` the value of an expression. Three paths mean something else:
 * "gpss:start" is a termination count, "gpss:clock" may be "integer", and "gpss:files" is a folder
 * beyond the model's own below which any model may read data, and GPSS may write. */
bool rube_options_set(rube_options *options, const char *path, const char *value);
/* Keeps statistics of a port or variable, and makes it a column of CSV exports. */
bool rube_options_watch(rube_options *options, const char *path);
/* Lets inputs set a parameter, a variable or an item of one, such as "level[2]", during a run. */
bool rube_options_steer(rube_options *options, const char *path);
/* The same for all that a file of inputs sets, which is given as to rube_inputs_read. It fails too
 * if that cannot be read. Studies and sessions see to this themselves. */
bool rube_options_steer_by(rube_options *options, const char *path, FILE *stream,
                           rube_diagnostics *diagnostics);
/* Replaces the model's end time. */
void rube_options_until(rube_options *options, double time);
/* Replaces the time at which statistics begin. */
void rube_options_warmup(rube_options *options, double time);
/* Replace the model's solver, by the name of a built-in one or by an integrator that must outlive
 * the program, and its tolerances. A NaN leaves that tolerance as it is. */
bool rube_options_solver(rube_options *options, const char *name);
void rube_options_integrator(rube_options *options, const rube_integrator *integrator);
void rube_options_tolerances(rube_options *options, double rtol, double atol);
/* Has rube_compile and studies compile the model's code with the system's C compiler, keep the
 * result in the user's cache, and load it. If that fails there is a warning, and the code is
 * interpreted. The results are the same. */
void rube_options_native(rube_options *options, bool is_native);
/* The same with the routines of a file from rube_model_write_c, which must outlive the program.
 * They fit only the release and the parameters that they were written for. */
void rube_options_routines(rube_options *options, const void *routines);
/* Lets runs load the FMUs that a model names. Their code can do all that the process can, so
 * without this such a model can be checked and converted, but not compiled. */
void rube_options_allow_native(rube_options *options, bool allow);
/* What a HELP block of GPSS can call. It is called on the thread of each run, with *result at 0.
 * Returning false fails the run. */
typedef bool rube_callback(void *context, const double *arguments, size_t count, double *result);
/* Offers a callback under a name, whose case does not matter. A function of the model comes first.
 * The context must outlive the program. */
bool rube_options_callback(rube_options *options, const char *name, rube_callback *callback,
                           void *context);
/* Animates this drawing instead of the model's own of the same format. */
bool rube_options_scene(rube_options *options, const char *path);
/* The look of automatic diagrams, in place of the scene's: the name of a built-in theme, or the
 * path of a drawing. */
bool rube_options_theme(rube_options *options, const char *theme);
/* Has rube_model_read_with read a drawing as "fsm", "fbm", "eventgraph", "petri", "gpss" or
 * "layout", whatever it says itself and whatever model it carries. */
bool rube_options_formalism(rube_options *options, const char *name);
/* Gives CSV exports a row every `interval`, instead of one at each tick or change. */
void rube_options_sample(rube_options *options, double interval);
/* The model time that a still picture shows; by default the end. */
void rube_options_still_at(rube_options *options, double time);
/* The model times between which animations and CSV exports show the run. A NaN leaves that end as
 * it is: by default the scene's, or else the run's. */
void rube_options_window(rube_options *options, double from, double to);
/* Replace the scene's seconds of playback, and whether it repeats. */
void rube_options_duration(rube_options *options, double seconds);
void rube_options_loop(rube_options *options, bool loop);
/* An animation ends early, with a warning, once it holds more changes than this. 0 stands for the
 * default. */
void rube_options_budget(rube_options *options, uint64_t changes);
/* The frames in a second of video; by default 25. */
void rube_options_frame_rate(rube_options *options, double rate);
/* The width in pixels of pictures and video. 0 stands for the drawing's own. */
void rube_options_width(rube_options *options, uint64_t pixels);
/* Told how far a long task has come, first with `done` at 0 and, unless the task fails, last with
 * `done` at `total`. Returning false fails the task. */
typedef bool rube_progress(void *context, const char *task, size_t done, size_t total);
/* The context must outlive the exports. */
void rube_options_progress(rube_options *options, rube_progress *progress, void *context);

/* Reads a model as far as the options let it reach: from `stream`, or if that is NULL from the file
 * at `path`. */
rube_model *rube_model_read_with(const char *path, FILE *stream, const rube_options *options,
                                 rube_diagnostics *diagnostics);

/* A new model, made by an XSLT 1.0 stylesheet from the MXL of `model`. The stylesheet has EXSLT,
 * can read only the files in and below its own folder, and can write none. Its messages are
 * warnings. The options are as for rube_model_read_with, and may be NULL. */
rube_model *rube_model_transform(const rube_model *model, const char *stylesheet_path,
                                 const rube_options *options, rube_diagnostics *diagnostics);
/* The same for a result of any kind, which is written as the stylesheet's xsl:output says. */
bool rube_model_write_transformed(const rube_model *model, const char *stylesheet_path, FILE *out,
                                  rube_diagnostics *diagnostics);

/* ---- Programs and runs ---------------------------------------------------------------------- */

typedef struct rube_program rube_program;
typedef struct rube_run rube_run;
typedef struct rube_inputs rube_inputs;

/* Finds the faults that compiling would. What can still be given from outside, an end time or the
 * value of a parameter, is only a warning if it is missing. */
bool rube_check(const rube_model *model, const rube_options *options,
                rube_diagnostics *diagnostics);

rube_program *rube_compile(const rube_model *model, const rube_options *options,
                           rube_diagnostics *diagnostics);
/* Writes the model as a program in C, which needs only this library. */
bool rube_model_write_c(const rube_model *model, const rube_options *options, FILE *out,
                        rube_diagnostics *diagnostics);
void rube_program_free(rube_program *program);
/* The seed that the model asks for; 1 if it names none. */
uint64_t rube_program_seed(const rube_program *program);

/* Reads timed messages for the program's top-level inputs, and values for what it steers, from CSV
 * with the columns time, port and value. `stream` is read if it is not NULL, and else the file at
 * `path`. */
rube_inputs *rube_inputs_read(const rube_program *program, const char *path, FILE *stream,
                              rube_diagnostics *diagnostics);
void rube_inputs_free(rube_inputs *inputs);

/* A run that has not started. The program must outlive it. Replications count from 0. */
rube_run *rube_run_new(const rube_program *program, uint64_t seed, uint64_t replication,
                       rube_diagnostics *diagnostics);
void rube_run_free(rube_run *run);

/* Schedule messages for top-level inputs, or values for what is steered, at times that the run has
 * not passed. `value` is written as in a CSV field. */
bool rube_run_send(rube_run *run, double time, const char *port, const char *value,
                   rube_diagnostics *diagnostics);
bool rube_run_feed(rube_run *run, const rube_inputs *inputs, rube_diagnostics *diagnostics);

/* Receives each line that the model prints; without a printer they are dropped. */
typedef void rube_printer(void *context, double time, const char *line);
void rube_run_set_printer(rube_run *run, rube_printer *printer, void *context);

/* Handles every event up to and including `time`, or until the run ends. */
bool rube_run_advance(rube_run *run, double time, rube_diagnostics *diagnostics);
/* Runs to the end. A run that has failed stays failed. */
bool rube_run_finish(rube_run *run, rube_diagnostics *diagnostics);

/* ---- Results -------------------------------------------------------------------------------- */

typedef struct rube_results rube_results;

typedef enum rube_style { RUBE_STYLE_TEXT, RUBE_STYLE_JSON } rube_style;

/* The statistics of a run as far as it has come. */
rube_results *rube_results_new(rube_run *run, rube_diagnostics *diagnostics);
/* Adds another run of the same program, so that each statistic becomes a mean. */
bool rube_results_add(rube_results *results, rube_run *run, rube_diagnostics *diagnostics);
void rube_results_free(rube_results *results);

size_t rube_results_count(const rube_results *results);
const char *rube_results_name(const rube_results *results, size_t index);
double rube_results_value(const rube_results *results, size_t index);
/* The statistic of that name, such as "state.engine.Off.time"; NaN if there is none. */
double rube_results_get(const rube_results *results, const char *name);
/* The half-width of its 95% confidence interval; NaN too if there is only one run. */
double rube_results_half_width(const rube_results *results, const char *name);
uint64_t rube_results_runs(const rube_results *results);
/* The states that are active at the end of the first run: NULL once `index` is past the last. */
const char *rube_results_active(const rube_results *results, size_t index);
bool rube_results_write(const rube_results *results, rube_style style, FILE *out,
                        rube_diagnostics *diagnostics);

/* ---- Studies -------------------------------------------------------------------------------- */

/* Many runs of a model, on several threads. Its results do not depend on how many there are. */
typedef struct rube_study rube_study;

/* The model must outlive it. The options are copied, and their progress function is used. */
rube_study *rube_study_new(const rube_model *model, const rube_options *options,
                           rube_diagnostics *diagnostics);
void rube_study_free(rube_study *study);

/* Says what to study, as the command's option of that name does: "replications", "precision",
 * "jobs", "journal"... There is one job unless more are asked for, which callbacks and integrators
 * must then bear. */
bool rube_study_set(rube_study *study, const char *name, const char *value,
                    rube_diagnostics *diagnostics);
/* Gives every run these inputs, as for rube_inputs_read. */
bool rube_study_feed(rube_study *study, const char *path, FILE *stream,
                     rube_diagnostics *diagnostics);
/* Receives what the runs print, in their order, on the thread that conducts the study. */
void rube_study_set_printer(rube_study *study, rube_printer *printer, void *context);

/* Later versions may add members at the end. */
typedef struct rube_failure {
    size_t scenario;
    uint64_t seed, replication;
    const char *const *settings; /* the scenario's, each as NAME=VALUE, up to a NULL */
    double until, warmup;        /* NaN where they are the model's */
} rube_failure;

/* Told of each of the first ten runs that fail, once its errors are in the diagnostics. */
typedef void rube_failure_listener(void *context, const rube_failure *failure);
void rube_study_on_failure(rube_study *study, rube_failure_listener *listener, void *context);

/* Makes the runs, once. It returns true if there are results, even though some runs have failed or
 * the study was interrupted. */
bool rube_study_conduct(rube_study *study, rube_diagnostics *diagnostics);
/* Has rube_study_conduct return soon. A signal handler or another thread may call this. */
void rube_study_interrupt(rube_study *study);

/* Later versions may add members at the end. */
typedef struct rube_study_summary {
    size_t scenarios;
    uint64_t runs, failures; /* the first are those that count */
    bool complete;           /* it was not interrupted */
    const char *journal;     /* the path of one that has been kept, or NULL */
    uint64_t ahead; /* finished runs that do not count, since one before them is unfinished */
} rube_study_summary;

const rube_study_summary *rube_study_get(const rube_study *study);
/* Those of one scenario, which belong to the study; NULL past the last. */
const rube_results *rube_study_results(const rube_study *study, size_t scenario);

/* A study on which "seek-warmup" is set suggests a warm-up instead of giving useful results. This
 * writes the suggestion in a format that rube_warmup_format gives, which is NULL past the last. */
bool rube_warmup_write(const rube_study *study, const char *format, FILE *out,
                       rube_diagnostics *diagnostics);
const char *rube_warmup_format(size_t index);

/* A study is a sweep once it has an option that only 'rube sweep' takes, such as "vary".
 * "experiment" names one in the model, or with "" its first if it has any. What a sweep has found
 * can be written in these formats; NULL past the last. */
const char *rube_study_format(size_t index);
bool rube_study_write(rube_study *study, const char *format, FILE *out,
                      rube_diagnostics *diagnostics);

/* ---- Studies over several processes --------------------------------------------------------- */

/* Carries messages, in order, between rank 0 and the other ranks, as MPI does. Only the thread that
 * conducts or serves calls it. If it fails, it must end all ranks. */
typedef struct rube_transport {
    unsigned ranks; /* how many there are */
    /* It may wait for the receiver only if the message has more than 64 bytes. */
    void (*send)(void *context, unsigned rank, const void *bytes, size_t size);
    /* Returns NULL at once if nothing has come. The bytes, of which there may be none, last until
     * its next call. */
    const void *(*receive)(void *context, unsigned *rank, size_t *size);
    void *context;
} rube_transport;

/* On rank 0: has the others make runs too, each with as many jobs. The transport is copied. */
void rube_study_spread(rube_study *study, const rube_transport *transport);
/* On each other rank: makes the runs of any studies, until it is dismissed. Models and inputs are
 * sent to it, so of the options only the callbacks and the integrator count. If it fails, the
 * caller must end all ranks. */
bool rube_ranks_serve(const rube_transport *transport, const rube_options *options,
                      rube_diagnostics *diagnostics);
/* On rank 0, after the last study or instead of any. */
void rube_ranks_dismiss(const rube_transport *transport);

/* ---- Sessions ------------------------------------------------------------------------------- */

/* One run that can be questioned. It is replayed for each answer, so callbacks are called again,
 * and must give the same results. */
typedef struct rube_session rube_session;

/* The model must outlive it. `seed` may be NULL for the model's own. Answers can quote the files
 * that were read with these diagnostics. */
rube_session *rube_session_new(const rube_model *model, const rube_options *options,
                               const uint64_t *seed, uint64_t replication,
                               rube_diagnostics *diagnostics);
void rube_session_free(rube_session *session);
/* Gives the run these inputs, as for rube_inputs_read. */
bool rube_session_feed(rube_session *session, const char *path, FILE *stream,
                       rube_diagnostics *diagnostics);

/* Writes the answer to a question such as "why engine.Off at 12": as JSON, one object on one line.
 */
bool rube_session_ask(rube_session *session, const char *question, rube_style style, FILE *out,
                      rube_diagnostics *diagnostics);
/* The same for a command of the debugger, such as "step" or "set rate 2", or a question. "results"
 * writes what rube_results_write does, and "save" writes the file that it names. */
bool rube_session_command(rube_session *session, const char *line, rube_style style, FILE *out,
                          rube_diagnostics *diagnostics);
/* Receives what the model prints while commands move the run forwards. */
void rube_session_set_printer(rube_session *session, rube_printer *printer, void *context);
/* Writes the inputs that were fed and what commands have changed, as one CSV file of inputs that
 * repeats the run. It warns of a change that it may not repeat exactly. */
bool rube_session_write_inputs(rube_session *session, FILE *out, rube_diagnostics *diagnostics);
/* Has the call in progress return soon. A signal handler or another thread may call this. */
void rube_session_interrupt(rube_session *session);

/* For a server with the routes of docs/serving.md: the page that shows a session and steers it.
 * `is_spatial` adds the player of 3D scenes. */
bool rube_live_page_write(bool is_spatial, FILE *out, rube_diagnostics *diagnostics);
/* What that page shows, as JSON: the run as it will go unless more is changed, from a time until
 * the options' budget is spent. `pace` is the model time in a second of playback. Either may be NaN
 * for the scene's. Of the options only those for exports count. A run that fails is shown until it
 * does.
 */
bool rube_session_write_view(rube_session *session, const rube_options *options, double from,
                             double pace, FILE *out, rube_diagnostics *diagnostics);

/* ---- Reachability --------------------------------------------------------------------------- */

typedef struct rube_reach rube_reach;

#define RUBE_REACH_LIMIT 1000000

/* Later versions may add members at the end. */
typedef struct rube_reach_summary {
    uint64_t markings;
    uint64_t edges;          /* pairs of a marking and a transition that it enables */
    uint64_t dead;           /* markings that enable none */
    double bound;            /* the most tokens in any one place */
    bool complete;           /* if not, the limit was met, and each figure above is a lower bound */
    const char *const *path; /* the transitions on a shortest way to a dead marking, if any */
    size_t path_length;
} rube_reach_summary;

/* Explores the markings of a model's Petri nets, ignoring time and priority, and keeps at most
 * `limit` of them: RUBE_REACH_LIMIT if that is 0. A model without a net is an error. */
rube_reach *rube_reach_new(const rube_model *model, const rube_options *options, size_t limit,
                           rube_diagnostics *diagnostics);
const rube_reach_summary *rube_reach_get(const rube_reach *reach);
void rube_reach_free(rube_reach *reach);

/* ---- Exports -------------------------------------------------------------------------------- */

typedef struct rube_export rube_export;

/* The formats that can be exported, such as "svg": NULL once `index` is past the last. "pngs" is a
 * PNG file for each frame, one after the other. "gif" and "mp4" run the program ffmpeg, which is
 * sought on the PATH. */
const char *rube_export_format(size_t index);

/* The options that only some formats heed. */
enum {
    RUBE_HEEDS_2D_SCENE = 1 << 0, /* an SVG drawing */
    RUBE_HEEDS_3D_SCENE = 1 << 1,
    RUBE_HEEDS_WINDOW = 1 << 2,
    RUBE_HEEDS_PLAYBACK = 1 << 3, /* duration, loop and budget */
    RUBE_HEEDS_SAMPLE = 1 << 4,
    RUBE_HEEDS_STILL_AT = 1 << 5,
    RUBE_HEEDS_FRAME_RATE = 1 << 6,
    RUBE_HEEDS_WIDTH = 1 << 7
};

/* Those that a format heeds, joined by |; 0 if there is no such format. */
unsigned rube_export_heeds(const char *format);

/* Prepares an output. The model and `out` must outlive it. Whatever is wrong with the scene is
 * reported here, before anything runs. */
rube_export *rube_export_new(const rube_model *model, const rube_options *options,
                             const char *format, FILE *out, rube_diagnostics *diagnostics);
void rube_export_free(rube_export *output);

/* Makes an export observe a run that has not started, of the same model and options. Both must
 * last until rube_export_finish. Observing never changes a run, but a fault in a scene's
 * expression fails the call that comes upon it. */
bool rube_export_observe(rube_export *output, rube_run *run, rube_diagnostics *diagnostics);
/* Completes the output of a run that has finished. */
bool rube_export_finish(rube_export *output, rube_diagnostics *diagnostics);

/* Writes what an export would have written while observing the run that `recording_path` holds.
 * The recording supplies the parameters and the end time. */
bool rube_export_recording(const rube_model *model, const rube_options *options,
                           const char *recording_path, const char *format, FILE *out,
                           rube_diagnostics *diagnostics);

/* Writes the model's automatic diagram at rest, as "svg", "x3d" or "glb", to be restyled and used
 * as its scene. */
bool rube_model_write_diagram(const rube_model *model, const rube_options *options,
                              const char *format, FILE *out, rube_diagnostics *diagnostics);

/* Writes the model as "scxml", "pnml" or "xmile". What the format cannot carry is a warning if the
 * rest behaves as before; otherwise it is an error, and nothing is written. Parameters have
 * the values that the options give them. */
bool rube_model_write_foreign(const rube_model *model, const rube_options *options,
                              const char *format, FILE *out, rube_diagnostics *diagnostics);

/* Writes the model as an FMU for co-simulation, in `version` 2 or 3 of FMI. Parameters start with
 * the values that the options give them, and what those watch is an output. A model that needs more
 * than libc and libm is an error, and then nothing is written. */
bool rube_model_write_fmu(const rube_model *model, const rube_options *options, unsigned version,
                          FILE *out, rube_diagnostics *diagnostics);

/* Writes the model for Graphviz: its elements and arrows or, if it was read from DXL, its blocks,
 * ports and connectors. */
bool rube_model_write_dot(const rube_model *model, const rube_options *options, FILE *out,
                          rube_diagnostics *diagnostics);

/* Writes an SVG picture of the model that a drawing shows, with its doubts marked. It does so even
 * if that model has faults, which only reading the model reports. */
bool rube_drawing_write_overlay(const char *path, const rube_options *options, FILE *out,
                                rube_diagnostics *diagnostics);

/* Checks each scene of a model against it, as an export would, and writes nothing. */
bool rube_check_scenes(const rube_model *model, const rube_options *options,
                       rube_diagnostics *diagnostics);

#ifdef __cplusplus
}
#endif

#endif
