/* A session of SCXML: the letters of a machine whose code is JavaScript, and what it invokes. Their
 * data and addresses are kept by scripts/session.js; the kernel keeps their time and order. */
#ifndef RUBE_EXT_JAVASCRIPT_SESSION_H
#define RUBE_EXT_JAVASCRIPT_SESSION_H

#include "blocks/agenda.h"
#include "blocks/fsm/plan.h"
#include "ext/javascript/realm.h"

/* One of the charts that an invocation can start. */
struct candidate {
    const char *source; /* by which it is selected; or NULL */
    uint32_t activity;
};

struct invocation {
    const struct session *session;
    uint32_t number; /* in the session */
    const char *state_name;
    bool forwards;
    uint32_t activity;
    struct formula call, finalize;
    VEC(struct candidate) candidates;
    uint32_t phase;  /* a cell */
    uint32_t chosen; /* a cell with the candidate that runs, from 1; or 0 */
};

struct session {
    struct realm *realm;
    const struct chart *chart;
    const char *name;
    bool is_invoked;
    struct names state_names;  /* by ids and labels */
    index_vec states;          /* the numbers of those */
    uint32_t deliverer, timer; /* handlers */
    struct agenda delayed;
    bool has_no_end;        /* the run has none */
    uint32_t time_outs;     /* a cell that counts them since the last arrival, if so */
    string_vec descriptors; /* of its transitions, if it is the model's own */
    VEC(struct invocation *) invocations;
};

extern const struct kind session_kind, invoke_kind, invoked_kind;

/* ---- arrivals.c ----------------------------------------------------------------------------- */

void listen_to_inputs(struct build *build, const struct block *block);
/* For the model's own session: the events that it waits for become inputs of the model, and any
 * other can be admitted. */
void open_entrances(struct build *build, struct block *block);

/* ---- delays.c ------------------------------------------------------------------------------- */

void build_delays(struct build *build, const struct block *block);
/* For the host: schedule(delay, letter), which returns a ticket, and unschedule(ticket). */
duk_ret_t schedule_letter(duk_context *context);
duk_ret_t unschedule_letter(duk_context *context);

/* ---- invocation.c --------------------------------------------------------------------------- */

/* Starts those whose states are new. Returns whether there were any. */
bool start_invocations(struct run *run, const struct session *session);
/* Runs the code of the invocation that has sent the open letter, if any has. */
void finalize_for_sender(struct run *run, const struct session *session);
/* choose(invocation, source), for the host: returns whether there is such a candidate. */
duk_ret_t choose_candidate(duk_context *context);

/* ---- document.c ----------------------------------------------------------------------------- */

/* parse(text), for the host: the parts of an XML document, as scripts/document.js takes them. */
duk_ret_t parse_document(duk_context *context);

#endif
