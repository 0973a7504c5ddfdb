/* Access to the files around a model, for the blocks that read and write them. */
#ifndef RUBE_STUDY_MODEL_FILES_H
#define RUBE_STUDY_MODEL_FILES_H

#include "kernel/host.h"
#include "study/compile.h"

/* Reaches the other files below the folder of the file `model`, and below `allowed` unless that is
 * NULL. What it loads is UTF-8. */
struct file_access model_files(struct arena *arena, const char *model, const char *allowed);

/* The setting by which the user lets a model use the files of a further folder. */
#define ALLOWED_FOLDER_SETTING "gpss:files"
/* That folder, or NULL. */
const char *allowed_folder(const struct variant *variant);
/* A shallow copy without that setting, which is no part of the model. */
struct variant without_allowed_folder(struct arena *arena, const struct variant *variant);

#endif
