/*
 * What esp_blocks.c, esp_mount.c and esp_memory.c share.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ESP_BLOCKS_H
#define ESP_BLOCKS_H

#include "device.h"
#include "littlefs.h"

#define espBLOCK_WORDS ( deviceBLOCK_BYTES / 4U )
#define espCACHE_WORDS 32U
#define espMAP_WORDS   ( ( deviceBLOCKS + 63U ) / 64U * 2U ) /* with a bit for each block */
#define espNAME_DIGITS 12U

extern const struct lfs_config xEspBlocks;
extern lfs_t xEspFileSystem;

void vEspEraseBlock( lfs_block_t ulBlock );

/* Fills espNAME_DIGITS + 1 characters. */
const char * pcEspName( uint64_t ullBorn, char * pcName );

/* Before a mount, which knows of no open file. */
void vEspForgetFiles( void );

#endif /* ESP_BLOCKS_H */
