/*
 * The non-volatile memory, as littlefs's block device.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "private/blocks.h"
#include "private/words.h"

/* littlefs may read straight into a buffer of its own that is not aligned. */
static int prvReadBlock( const struct lfs_config * pxConfig,
                         lfs_block_t ulBlock,
                         lfs_off_t ulAt,
                         void * pvTo,
                         lfs_size_t ulBytes )
{
    const volatile uint32_t * pulFrom = &pulDeviceBlock( ulBlock )[ ulAt / 4U ];

    ( void ) pxConfig;

    if( ( uintptr_t ) pvTo % 4U == 0U )
    {
        prvCopyWords( pvTo, pulFrom, ulBytes / 4U );
    }
    else
    {
        memcpy( pvTo, ( const void * ) pulFrom, ulBytes );
    }

    return 0;
}

static int prvProgram( const struct lfs_config * pxConfig,
                       lfs_block_t ulBlock,
                       lfs_off_t ulAt,
                       const void * pvFrom,
                       lfs_size_t ulBytes )
{
    ( void ) pxConfig;
    prvCopyWords( &pulDeviceBlock( ulBlock )[ ulAt / 4U ], pvFrom, ulBytes / 4U );
    return 0;
}

/* Backwards, so that a block is blank if its first word is. */
void vEspEraseBlock( lfs_block_t ulBlock )
{
    volatile uint32_t * pulFirst = pulDeviceBlock( ulBlock );

    for( volatile uint32_t * pul = pulFirst + espBLOCK_WORDS; pul-- != pulFirst; )
    {
        if( *pul != UINT32_MAX )
        {
            *pul = UINT32_MAX;
        }
    }
}

static int prvErase( const struct lfs_config * pxConfig, lfs_block_t ulBlock )
{
    ( void ) pxConfig;
    vEspEraseBlock( ulBlock );
    return 0;
}

static int prvSync( const struct lfs_config * pxConfig )
{
    ( void ) pxConfig;
    return 0;
}

static uint32_t ulCaches[ 2 ][ espCACHE_WORDS ], ulLookahead[ espMAP_WORDS ];

const struct lfs_config xEspBlocks = {
    .read = prvReadBlock,
    .prog = prvProgram,
    .erase = prvErase,
    .sync = prvSync,
    .read_size = 4,
    .prog_size = 4,
    .block_size = deviceBLOCK_BYTES,
    .block_count = deviceBLOCKS,
    .block_cycles = deviceBLOCK_CYCLES,
    .cache_size = sizeof( ulCaches[ 0 ] ),
    .lookahead_size = sizeof( ulLookahead ),
    .read_buffer = ulCaches[ 0 ],
    .prog_buffer = ulCaches[ 1 ],
    .lookahead_buffer = ulLookahead,
    .inline_max = ( lfs_size_t ) -1,
};
