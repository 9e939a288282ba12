/* A kilobyte of flash for one record. Cells are numbered from the region's second sector.
 *
 * A write that the power cuts short may leave bits that read differently each time. So every step is followed
 * by a mark, and a step whose mark is missing is done again. The marks and the label are at both ends of the
 * cell, so that damage at one end neither hides a key nor takes its name. */
#ifndef CELL_H
#define CELL_H

#include "store/flash.h"
#include "store/record.h"

#define CELL_BYTES 1024u
#define CELLS_PER_SECTOR (FLASH_SECTOR_BYTES / CELL_BYTES)

/* Each but the first has its mark. */
typedef enum { CELL_FREE, CELL_BEGUN, CELL_KEPT, CELL_ERASED, CELL_WIPED } cell_stage;

static inline uint32_t cell_offset(unsigned cell) { return FLASH_SECTOR_BYTES + cell * CELL_BYTES; }

cell_stage cell_stage_of(unsigned cell);
void cell_mark(unsigned cell, cell_stage stage);

/* Returns whether the record is intact. */
bool cell_read(unsigned cell, record *found);
/* It is a fault of the flash if the cell does not read as `found` again. */
void cell_confirm(unsigned cell, const record *found);
void cell_read_id(unsigned cell, uint8_t id[PROTOCOL_ID_BYTES]);
/* The record's own, or the copy if that is damaged. */
void cell_read_name(unsigned cell, record_name *name);

/* Into a blank cell, or one that has the same. A header has no `name`. */
void cell_write(unsigned cell, const record *sealed, const record_name *name);
/* Overwrites all of it with zeros. */
void cell_wipe(unsigned cell);

#endif
