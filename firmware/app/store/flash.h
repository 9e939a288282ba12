/* The store's region of the SPI flash. Offsets count from its start, and nothing beyond its end is written.
 *
 * The first fault is kept until the next flash_open, and stops every later write. So a caller may write many
 * things in their order, and ask once. */
#ifndef FLASH_H
#define FLASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FLASH_SECTOR_BYTES 4096u

/* Wakes the chip, and checks that it is there and holds the region. */
void flash_open(void);
/* LITECURVE_OK, or a status of the link. */
int flash_fault(void);

/* Reads until two readings agree. It gives up on bits that a power cut has left weak, with no fault. */
void flash_read(uint32_t offset, void *bytes, size_t size);
/* It is a fault if the flash holds anything else. */
void flash_confirm(uint32_t offset, const void *bytes, size_t size);
bool flash_is_blank(uint32_t offset, size_t size);
/* Reads back what it has written. Without `bytes`, it writes zeros. */
void flash_program(uint32_t offset, const void *bytes, size_t size);
void flash_erase_sector(uint32_t offset);

#endif
