/* Writing a drawn graph as MXL. A formalism says what its nodes and arrows become; the author names
 * and stamps them, binds them to their shapes, and declares what their code uses. */
#ifndef RUBE_SCENE_RECOGNITION_NOTATIONS_AUTHOR_H
#define RUBE_SCENE_RECOGNITION_NOTATIONS_AUTHOR_H

#include "front/identifier.h"
#include "scene/recognition/graph.h"

struct author {
    struct arena *arena;
    struct drawn_graph *graph;
    rube_diagnostics *diag;
    xmlNode *mxl, *scene, *simulation;
    const xmlNode **elements; /* by node, and then by arrow */
    const char **readings;    /* beside them: a few lines, where the element would say too little */
    const char *scope;        /* what goes before an id in the path of the next element */
    struct names taken;       /* identifiers */
    index_vec twins;          /* beside them: how often each has been asked for */
    bool is_endless;          /* so that the run needs an end */
    double longest_delay;     /* of those that are plain numbers */
};

enum likeness { LIKENESS_NONE, LIKENESS_IN_LOOKS, LIKENESS_IN_WORDS, LIKENESS_IN_ROLES };

struct formalism {
    const char *name, *aliases; /* the second is a list with spaces */
    struct notation notation;
    /* The graph has been surveyed in no notation, and may be empty. */
    enum likeness (*likeness)(const struct drawn_graph *graph);
    /* The graph has a node. */
    void (*write)(struct author *author);
};

extern const struct formalism machine_formalism, diagram_formalism, events_formalism, net_formalism;
extern const struct formalism gpss_formalism, layout_formalism;

/* ---- author.c ---- */

struct author author_begin(struct drawn_graph *graph, rube_diagnostics *diag);
void author_finish(struct author *author);

struct origin node_origin(const struct author *author, const struct drawn_node *node);
struct origin arrow_origin(const struct author *author, const struct drawn_arrow *arrow);
void doubt_node(struct author *author, const struct drawn_node *node, const char *message);
void doubt_arrow(struct author *author, const struct drawn_arrow *arrow, const char *message);
/* Takes the lines without a head out of the graph, each with a doubt. */
void leave_out_plain_lines(struct author *author);
/* Least for the node at the top left, as the page is read or as the camera sees it. */
double reading_order(const struct author *author, uint32_t node);

/* The names that code has without declaring them. */
#define BUILT_IN "time pi inf index state elapsed job unit part dt"

/* An identifier that is like the name, or else like the fallback, and that nothing has yet. */
const char *author_fresh_id(struct author *author, const char *name, const char *fallback);
/* Keeps the names that a piece of code uses from being given to nodes. The code may be NULL. */
void author_reserve(struct author *author, const char *code);

/* Appends an element that has the origin of its parent. */
xmlNode *author_add(const struct author *author, xmlNode *parent, const char *kind);
/* The same, with text; does nothing if that is NULL. */
void author_add_text(const struct author *author, xmlNode *parent, const char *kind,
                     const char *text);
/* Does nothing if the value is NULL. */
void author_set(const struct author *author, xmlNode *element, const char *name, const char *value);
/* Makes an element the last child of its parent. */
void move_last(xmlNode *element);
void author_stamp(const struct author *author, xmlNode *element, struct origin origin);

/* Each appends an element with its id or its ends, its label and its markup, and binds it. A node's
 * id is made from `name`. */
xmlNode *author_add_node(struct author *author, xmlNode *parent, const char *kind,
                         const struct drawn_node *node, const char *name);
xmlNode *author_add_arrow(struct author *author, xmlNode *parent, const char *kind,
                          const struct drawn_arrow *arrow);
/* The same for an arrow whose ends are ports. */
xmlNode *author_add_arrow_between(struct author *author, xmlNode *parent, const char *kind,
                                  const struct drawn_arrow *arrow, const char *from,
                                  const char *to);
/* For an arrow that has become part of an element that is there already. The reading may be NULL.
 */
void author_note_arrow(struct author *author, const struct drawn_arrow *arrow,
                       const xmlNode *element, const char *reading);
/* The id of a node that has been added. */
const char *author_id(const struct author *author, uint32_t node);
/* A group without a name is bound by a part that has one. */
uint32_t shape_to_bind(const struct drawing *drawing, const struct drawn_node *node);
/* Binds the element with that id to shapes, as far as they have names. With none it is left out. */
void author_bind(struct author *author, const xmlNode *element, const char *id,
                 const uint32_t *shapes, size_t count);

/* Sets the attributes in the first list from the tags, in place of what the drawn text said. Warns
 * of tags that are in neither list, nor known to all formalisms. */
void author_copy_tags(struct author *author, xmlNode *element, const struct tags *tags,
                      const char *attributes, const char *others);
/* Lets a run that needs an end be long enough for a delay, which may be NULL. */
void author_allow_for(struct author *author, const char *delay);

/* ---- loops.c ---- */

/* By arrow: whether it lies on a loop of those that count. These have a node at each end. */
bool *arrows_on_loops(const struct drawn_graph *graph, const bool *counts);

/* ---- markup.c ---- */

/* Adds the elements of the markup that belong in a scene to that, if `shape` is not NO_INDEX, and
 * all others to `parent`, if that is not NULL. */
void place_markup(struct author *author, const char *markup, struct origin origin, uint32_t shape,
                  xmlNode *parent);
/* What a scene can call a shape, or else the nearest around it that is one thing; or NULL. */
const char *scene_name(const struct drawing *drawing, uint32_t index);

/* ---- declarations.c ---- */

/* Declares what the drawing's own code lists, and whatever else the model uses without saying. */
void declare_names(struct author *author);
/* Declares in a block what its code sends to, and what it assigns to unless the drawing's own code
 * lists that. Returns the names that it only reads or waits for, in the order of their first use.
 */
string_vec declare_within(struct author *author, xmlNode *block);
/* The names in a piece of code, as far as it can be read, but for those that are called. */
string_vec names_in_code(struct arena *arena, const char *code);

#endif
