/*
 * Reading and writing littlefs's files, of which the two that were used last stay open.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "private/blocks.h"
#include "private/memory.h"
#include "private/words.h"

typedef struct
{
    uint64_t ullBorn; /* 0 if it is closed */
    bool xStaging;
    lfs_file_t xFile;
    struct lfs_file_config xConfig;
    uint32_t ulCache[ espCACHE_WORDS ];
} Handle_t;

static Handle_t xHandles[ 2 ], *pxLast = xHandles;

/* littlefs calls a name too long if it finds no room for it. */
static EspStatus_t prvStatus( int iResult )
{
    return iResult >= 0                                                 ? eEspOk
           : iResult == LFS_ERR_NOSPC || iResult == LFS_ERR_NAMETOOLONG ? eEspFull
           : iResult == LFS_ERR_NOENT                                   ? eEspMissing
                                                                        : eEspDamaged;
}

const char * pcEspName( uint64_t ullBorn, char * pcName )
{
    for( size_t ux = espNAME_DIGITS; ux-- != 0U; ullBorn >>= 4 )
    {
        pcName[ ux ] = "0123456789abcdef"[ ullBorn & 15U ];
    }

    pcName[ espNAME_DIGITS ] = '\0';
    return pcName;
}

void vEspForgetFiles( void )
{
    xHandles[ 0 ].ullBorn = xHandles[ 1 ].ullBorn = 0;
}

static void prvClose( Handle_t * pxHandle )
{
    if( pxHandle->ullBorn != 0U )
    {
        lfs_file_close( &xEspFileSystem, &pxHandle->xFile );
        pxHandle->ullBorn = 0;
    }
}

/* Points pxLast at the file, in place of the one that has been idle longer. */
static int prvUse( uint64_t ullBorn, int iFlags )
{
    char cName[ espNAME_DIGITS + 1U ];
    int iResult = 0;

    if( pxLast->ullBorn != ullBorn )
    {
        pxLast = &xHandles[ pxLast == xHandles ];
    }

    if( pxLast->ullBorn != ullBorn )
    {
        prvClose( pxLast );
        pxLast->xStaging = false;
        pxLast->xConfig.buffer = pxLast->ulCache;
        iResult = lfs_file_opencfg( &xEspFileSystem, &pxLast->xFile, pcEspName( ullBorn, cName ),
                                    LFS_O_RDWR | iFlags, &pxLast->xConfig );
        pxLast->ullBorn = iResult < 0 ? 0U : ullBorn;
    }

    return iResult;
}

/* In littlefs 2.9, a seek from the very end of a block can keep that block's cache. A sync drops
 * it. */
static int prvSeek( lfs_file_t * pxFile, size_t uxAt )
{
    if( ( size_t ) lfs_file_tell( &xEspFileSystem, pxFile ) == 4U * uxAt )
    {
        return 0;
    }

    int iResult = lfs_file_sync( &xEspFileSystem, pxFile );

    return iResult < 0 ? iResult
                       : lfs_file_seek( &xEspFileSystem, pxFile, 4U * uxAt, LFS_SEEK_SET );
}

int iEspLoad( uint64_t ullBorn, size_t uxAt, uint32_t * pulWords, size_t uxWords )
{
    int iResult = prvUse( ullBorn, 0 );

    if( iResult >= 0 && ( iResult = prvSeek( &pxLast->xFile, uxAt ) ) >= 0 &&
        ( iResult = lfs_file_read( &xEspFileSystem, &pxLast->xFile, pulWords, 4U * uxWords ) ) >=
            0 )
    {
        return iResult / 4;
    }

    prvClose( pxLast );
    return -( int ) prvStatus( iResult );
}

/* Block n of a file, from 1 on, begins with ctz(n) + 1 pointers: see littlefs's SPEC.md. */
static size_t prvStartOfBlock( size_t uxAt )
{
    for( size_t uxBlock = uxAt / ( espBLOCK_WORDS - 2U ); uxBlock != 0U; uxBlock-- )
    {
        size_t uxStart =
            uxBlock * ( espBLOCK_WORDS - 2U ) + 2U + __builtin_popcount( uxBlock - 1U );

        if( uxStart <= uxAt )
        {
            return uxStart;
        }
    }

    return 0;
}

/* To write within a block, littlefs copies its start, and fills a gap, a byte at a time. Writing
 * both here, in whole words, makes an append several times as fast. */
static int prvWriteUpTo( lfs_file_t * pxFile, size_t uxAt )
{
    static uint32_t ulBlock[ espBLOCK_WORDS ];
    size_t uxEnd = lfs_min( lfs_file_size( &xEspFileSystem, pxFile ) / 4U, uxAt );
    size_t uxStart = prvStartOfBlock( uxEnd ), uxBytes = 4U * ( uxEnd - uxStart );
    int iResult;

    if( ( iResult = prvSeek( pxFile, uxStart ) ) >= 0 &&
        ( iResult = lfs_file_read( &xEspFileSystem, pxFile, ulBlock, uxBytes ) ) >= 0 &&
        ( iResult = prvSeek( pxFile, uxStart ) ) >= 0 )
    {
        iResult = lfs_file_write( &xEspFileSystem, pxFile, ulBlock, uxBytes );
    }

    for( ; iResult >= 0 && uxEnd < uxAt; uxEnd += espBLOCK_WORDS )
    {
        prvWipe( ulBlock, sizeof( ulBlock ) );
        iResult = lfs_file_write( &xEspFileSystem, pxFile, ulBlock,
                                  4U * lfs_min( uxAt - uxEnd, espBLOCK_WORDS ) );
    }

    return iResult;
}

EspStatus_t eEspStage( uint64_t ullBorn, size_t uxAt, const uint32_t * pulWords, size_t uxWords )
{
    int iResult = prvUse( ullBorn, LFS_O_CREAT );

    if( iResult >= 0 && !pxLast->xStaging )
    {
        pxLast->xStaging = true;
        iResult = prvWriteUpTo( &pxLast->xFile, uxAt );
    }

    if( iResult >= 0 )
    {
        iResult = lfs_file_write( &xEspFileSystem, &pxLast->xFile, pulWords, 4U * uxWords );
    }

    return prvStatus( iResult );
}

EspStatus_t eEspCommit( uint64_t ullBorn )
{
    int iResult = prvUse( ullBorn, LFS_O_CREAT );

    pxLast->xStaging = false;
    return prvStatus( iResult < 0 ? iResult : lfs_file_sync( &xEspFileSystem, &pxLast->xFile ) );
}
