#include "cell.h"

#define MARKS CELL_WIPED
#define UNMARKED 0xffu

enum {
    RECORD_AT = MARKS,
    NAME_AT = RECORD_AT + sizeof(record),
    LAST_MARKS_AT = NAME_AT + sizeof(record_name)
};

_Static_assert(LAST_MARKS_AT + MARKS == CELL_BYTES, "the parts fill the cell");

/* One of its two marks is enough to keep a key, and it takes both to lose one. */
cell_stage cell_stage_of(unsigned cell) {
    uint8_t first[MARKS], last[MARKS];
    flash_read(cell_offset(cell), first, MARKS);
    flash_read(cell_offset(cell) + LAST_MARKS_AT, last, MARKS);
    unsigned stage = CELL_FREE;
    while (stage < CELL_KEPT && (first[stage] & last[stage]) != UNMARKED) {
        stage++;
    }
    for (unsigned mark = CELL_KEPT; mark < MARKS; mark++) {
        stage = first[mark] != UNMARKED && last[mark] != UNMARKED ? mark + 1 : stage;
    }
    return (cell_stage)stage;
}

void cell_mark(unsigned cell, cell_stage stage) {
    uint32_t offset = cell_offset(cell) + stage - 1;
    flash_program(offset, NULL, 1);
    flash_program(offset + LAST_MARKS_AT, NULL, 1);
}

bool cell_read(unsigned cell, record *found) {
    uint32_t offset = cell_offset(cell) + RECORD_AT;
    flash_read(offset, found, RECORD_HEAD_BYTES);
    flash_read(offset + RECORD_HEAD_BYTES, found->body, record_bytes(found) - RECORD_HEAD_BYTES);
    return record_is_intact(found);
}

void cell_confirm(unsigned cell, const record *found) {
    flash_confirm(cell_offset(cell) + RECORD_AT, found, record_bytes(found));
}

void cell_read_id(unsigned cell, uint8_t id[PROTOCOL_ID_BYTES]) {
    flash_read(cell_offset(cell) + RECORD_AT + offsetof(record, seal.nonce), id, PROTOCOL_ID_BYTES);
}

void cell_read_name(unsigned cell, record_name *name) {
    flash_read(cell_offset(cell) + RECORD_AT + RECORD_HEAD_BYTES, name, sizeof *name);
    if (name->crc != record_name_crc(name)) {
        flash_read(cell_offset(cell) + NAME_AT, name, sizeof *name);
    }
}

void cell_write(unsigned cell, const record *sealed, const record_name *name) {
    cell_mark(cell, CELL_BEGUN);
    flash_program(cell_offset(cell) + NAME_AT, name, name != NULL ? sizeof *name : 0);
    flash_program(cell_offset(cell) + RECORD_AT, sealed, record_bytes(sealed));
    cell_mark(cell, CELL_KEPT);
}

void cell_wipe(unsigned cell) {
    cell_mark(cell, CELL_ERASED);
    flash_program(cell_offset(cell) + RECORD_AT, NULL, LAST_MARKS_AT - RECORD_AT);
    cell_mark(cell, CELL_WIPED);
}
