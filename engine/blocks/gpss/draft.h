/* A GPSS network while it is compiled. */
#ifndef RUBE_BLOCKS_GPSS_DRAFT_H
#define RUBE_BLOCKS_GPSS_DRAFT_H

#include "blocks/gpss/network.h"
#include "kernel/build/build.h"

/* The data of a statement's block. */
struct statement_draft {
    struct block *block;
    struct step *step;
};

/* An SNA of an entity that is given by name or by a constant. */
struct entity_mention {
    enum entity_class class;
    uint32_t name; /* or NO_INDEX */
    double number;
    struct origin origin;
};

/* The data of the network's own block. */
struct draft {
    struct build *build;
    struct block *block;
    struct plan *plan;
    struct names names;   /* beside the plan's */
    struct names equated; /* by the statements that have been built */
    VEC(struct statement_draft) statements;
    VEC(struct entity_mention) mentions;
    uint32_t listener; /* for changes in the rest of the model */
    struct vocabulary vocabulary;

    /* Only in a program that is inspected. */
    struct names spelt;      /* the words of GPSS text, in capitals */
    string_vec spellings;    /* beside those, as they were first written */
    size_t own_names;        /* how many the program itself has */
    bool is_late;            /* statements now come after the link, so they cannot listen */
    const step_vec *edition; /* the blocks after the latest edit, or NULL */
};

static inline const step_vec *draft_blocks(const struct draft *draft)
{
    return draft->edition ? draft->edition : &draft->plan->blocks;
}

/* ---- kinds.c ---- */

bool verb_counts_itself_in(enum verb verb);
struct step *new_step(struct draft *draft, const struct block *block, enum verb verb);
/* Gives a step its operands, and what it draws from or calls. */
void compile_step(struct draft *draft, struct block *block, struct step *step);

/* ---- vocabulary.c ---- */

/* Makes SNAs, GPSS names and the library known to all code in the network's scope. */
void teach_vocabulary(struct draft *draft);
/* The number of a GPSS name, which is added as an automatic one if it is new. */
uint32_t draft_name(struct draft *draft, const char *text);
/* Whether a node is a GPSS name where an entity is expected. */
bool is_bare_name(const struct unit *unit, const struct node *node);
/* A number for an entity. Sets *name, to NO_INDEX unless it is a bare name. */
struct operand compile_entity(struct draft *draft, struct unit *unit, const struct node *node,
                              uint32_t *name);
/* A number, a boolean or a string, as a value of GPSS. */
struct operand compile_gpss_value(struct unit *unit, const struct node *node);
/* If it is one comparison, that may be of such values. */
struct operand compile_gpss_condition(struct unit *unit, const struct node *node);
/* Calls a native that works on the network. */
struct operand emit_network_call(struct draft *draft, struct unit *unit, const struct node *call,
                                 native_function *function, const void *data,
                                 const struct operand *arguments, size_t count);
/* Within such a native. */
struct network *network_of_call(struct machine *machine, const struct native_call *call);

/* ---- view.c ---- */

/* For the code of questions. Its data is another native call, which it makes on a view. */
native_function call_on_view;
/* Notes that a question has an SNA, of an entity that may have a name. That may be an error. */
void check_question(const struct draft *draft, struct unit *unit, struct origin origin,
                    const struct sna *sna, uint32_t name);

/* ---- arguments.c ---- */

void compile_operands(struct draft *draft, struct block *block, struct step *step);

/* ---- inspection.c ---- */

void inspect_network(struct draft *draft);
/* For a block that has its number. */
void inspect_step(struct draft *draft, struct step *step);
/* The name that is spelt so, or else so but for its case; or NO_INDEX. */
uint32_t find_gpss_name(const struct draft *draft, const char *text);
/* A vocabulary's `find_owners`. */
void find_in_network(void *draft, struct arena *arena, const char *name, index_vec *owners);

/* ---- spelling.c ---- */

/* The length of the name or number that GPSS text begins with. */
size_t gpss_word_length(const char *text);
void learn_spelling(struct draft *draft, const char *text);
/* Gives what has been read from GPSS text the spelling that it had there. */
const char *name_as_written(const struct draft *draft, const char *name);
/* Does that to the program's remarks from `first` on. */
void respell_remarks(const struct draft *draft, size_t first);

/* ---- links.c ---- */

/* Joins send, receive and integrate to the rest of the model. */
void build_links(struct draft *draft, struct block *block, struct step *step);

/* ---- help.c, library.c, lint.c ---- */

/* Finds what a help block calls, once its operands are compiled. */
void build_help(struct build *build, const struct block *block, struct step *step);
/* Finds a procedure of the PLUS library. */
bool library_find(struct draft *draft, const char *name, struct symbol *symbol);
/* Warns of likely mistakes, once all statements are compiled. */
void lint_network(struct draft *draft);

#endif
