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
    uint32_t is_due; /* a cell: its state has been entered in this step of the machine */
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
    VEC(struct invocation *) invocations;
};

extern const struct kind session_kind, invoke_kind, invoked_kind;

/* ---- invocation.c --------------------------------------------------------------------------- */

/* Starts those whose states are new. Returns whether there were any. */
bool start_invocations(struct run *run, const struct session *session);
/* choose(invocation, source), for the host: returns whether there is such a candidate. */
duk_ret_t choose_candidate(duk_context *context);

/* ---- document.c ----------------------------------------------------------------------------- */

/* parse(text), for the host: the parts of an XML document, as scripts/document.js takes them. */
duk_ret_t parse_document(duk_context *context);

#endif
