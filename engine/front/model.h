/* Reading a model of any format as far as DXL. */
#ifndef RUBE_FRONT_MODEL_H
#define RUBE_FRONT_MODEL_H

#include "base/file.h"
#include "base/vec.h"
#include "front/xml.h"

struct element_count {
    const char *name;
    size_t count;
};

struct model {
    const char *path;
    xmlDoc *doc;       /* as read: MXL, or a drawing with the model inside. NULL if DXL was read. */
    xmlNode *mxl;      /* within it: valid, stamped, and with its data files copied in */
    struct bytes gltf; /* the file, if the drawing was glTF: `doc` is then its X3D */
    uint32_t checksum; /* of its own file */
    struct bytes dxl;
    VEC(struct element_count) counts; /* sorted by name; for DXL, of the kinds of block */
    string_vec files; /* the model's own, those it includes, its data and its scenes */
};

struct model_options {
    /* GPSS text may include files below its own folder, and below this one unless it is NULL. */
    const char *allowed_folder;
    /* What a drawing shows, or NULL. If it is given, a model that the drawing carries is ignored.
     */
    const char *formalism;
    /* Reads the model that a drawing shows; NULL if it has reported an error. */
    xmlDoc *(*recognise)(struct arena *arena, xmlDoc *drawing, const char *formalism,
                         rube_diagnostics *diag);
};

/* The bytes need not outlive the call. */
bool model_read(struct arena *arena, struct model *model, const char *path, struct bytes bytes,
                const struct model_options *options, rube_diagnostics *diag);

/* The rest of reading, for a model that has its path and files, and a document that is stamped. */
bool model_take(struct arena *arena, struct model *model, xmlDoc *doc,
                const struct model_options *options, rube_diagnostics *diag);

/* The <mxl> element, of any version, that is a document's root or that a drawing carries; or NULL.
 */
xmlNode *model_within(xmlDoc *doc);
/* Refuses such an element unless its version is ours. */
bool model_check_version(const char *path, const xmlNode *mxl, rube_diagnostics *diag);

#endif
