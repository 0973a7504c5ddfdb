/* Data streams: numbered lists of lines, each with a current line. One that has a file is read from
 * it when it is opened, and written to it when it is closed.
 *
 * The functions that return a number give 0 or an error code of GPSS World. A stream keeps its
 * first error, which closing it returns. */
#ifndef RUBE_BLOCKS_GPSS_DATA_STREAMS_H
#define RUBE_BLOCKS_GPSS_DATA_STREAMS_H

#include "blocks/gpss/network.h"

/* With "" for a name, the stream is in memory only. A file that is out of bounds stops the run. */
int data_open(struct network *network, double number, const char *name);
int data_close(struct network *network, double number);
/* False at the end, and on an error. A line that is just a number is read as that number. */
bool data_read(struct network *network, double number, double *value);
/* Puts the text before the current line, or in its place. */
int data_write(struct network *network, double number, const char *text, bool insert);
/* Lines count from 1. */
int data_seek(struct network *network, double number, double line);

/* Warns if a stream has lines that never reached its file. */
void data_warn(struct network *network, const struct entity *entity);
/* Tells of the files that were opened and not written, which are inputs of the run. */
void data_announce_inputs(const struct network *network);

#endif
