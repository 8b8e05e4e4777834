/*
 * littlefs on the non-volatile memory, with the two files that were used last kept open.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "private/device.h"
#include "private/littlefs.h"
#include "private/memory.h"
#include "private/words.h"

#define memoryBLOCK_WORDS ( deviceBLOCK_BYTES / 4U )
#define memoryCACHE_WORDS 32U
#define memoryMAP_WORDS   ( ( deviceBLOCKS + 63U ) / 64U * 2U )
#define memoryNAME_DIGITS 12U

/* An attribute of the root. */
#define memoryLABEL 'Q'
#define memoryMAGIC 0x53455351UL /* "QSES" */

typedef struct
{
    uint32_t ulMagic, ulFormat, ulSerial[ 2 ];
} Label_t;

typedef struct
{
    uint64_t ullBorn; /* 0 if it is closed */
    bool xStaging;
    lfs_file_t xFile;
    struct lfs_file_config xConfig;
    uint32_t ulCache[ memoryCACHE_WORDS ];
} Handle_t;

static lfs_t xFileSystem;
static Handle_t xHandles[ 2 ], *pxLast = xHandles;

/* littlefs may read straight into a buffer of its own that is not aligned. */
static int prvRead( const struct lfs_config * pxConfig,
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
static int prvErase( const struct lfs_config * pxConfig, lfs_block_t ulBlock )
{
    volatile uint32_t * pulFirst = pulDeviceBlock( ulBlock );

    ( void ) pxConfig;

    for( volatile uint32_t * pul = pulFirst + memoryBLOCK_WORDS; pul-- != pulFirst; )
    {
        if( *pul != UINT32_MAX )
        {
            *pul = UINT32_MAX;
        }
    }

    return 0;
}

static int prvSync( const struct lfs_config * pxConfig )
{
    ( void ) pxConfig;
    return 0;
}

static uint32_t ulCaches[ 2 ][ memoryCACHE_WORDS ], ulLookahead[ memoryMAP_WORDS ];

static const struct lfs_config xConfig = {
    .read = prvRead,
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

/* littlefs calls a name too long if it finds no room for it. */
static EspStatus_t prvStatus( int iResult )
{
    return iResult >= 0                                                 ? eEspOk
           : iResult == LFS_ERR_NOSPC || iResult == LFS_ERR_NAMETOOLONG ? eEspFull
           : iResult == LFS_ERR_NOENT                                   ? eEspMissing
                                                                        : eEspDamaged;
}

static const char * prvName( uint64_t ullBorn, char * pcName )
{
    for( size_t ux = memoryNAME_DIGITS; ux-- != 0U; ullBorn >>= 4 )
    {
        pcName[ ux ] = "0123456789abcdef"[ ullBorn & 15U ];
    }

    pcName[ memoryNAME_DIGITS ] = '\0';
    return pcName;
}

static bool prvIsOwned( const char * pcName )
{
    char cName[ memoryNAME_DIGITS + 1U ];
    EspEntry_t xEntry;

    for( size_t ux = 0; ux < espFILES; ux++ )
    {
        if( xEspGetEntry( ux, &xEntry ) &&
            strcmp( pcName, prvName( ullEspBorn( &xEntry ), cName ) ) == 0 )
        {
            return true;
        }
    }

    return false;
}

/* Returns 1 if there was one. */
static int prvRemoveOneStray( void )
{
    struct lfs_info xInfo;
    lfs_dir_t xRoot;
    int iResult = lfs_dir_open( &xFileSystem, &xRoot, "/" );

    if( iResult < 0 )
    {
        return iResult;
    }

    do
    {
        iResult = lfs_dir_read( &xFileSystem, &xRoot, &xInfo );
    } while( iResult > 0 && ( xInfo.type != LFS_TYPE_REG || prvIsOwned( xInfo.name ) ) );

    lfs_dir_close( &xFileSystem, &xRoot );

    if( iResult <= 0 )
    {
        return iResult;
    }

    iResult = lfs_remove( &xFileSystem, xInfo.name );
    return iResult < 0 ? iResult : 1;
}

static int prvMarkUsed( void * pvMap, lfs_block_t ulBlock )
{
    if( ulBlock >= deviceBLOCKS )
    {
        return LFS_ERR_CORRUPT;
    }

    ( ( uint32_t * ) pvMap )[ ulBlock / 32U ] |= 1UL << ulBlock % 32U;
    return 0;
}

/* Free blocks are erased too, or a key that was given up would still open what they hold. */
static int prvTidy( void )
{
    uint32_t ulUsed[ memoryMAP_WORDS ] = { 0 };
    int iResult;

    while( ( iResult = prvRemoveOneStray() ) > 0 )
    {
    }

    if( iResult == 0 )
    {
        iResult = lfs_fs_traverse( &xFileSystem, prvMarkUsed, ulUsed );
    }

    for( uint32_t ulBlock = 0; iResult == 0 && ulBlock < deviceBLOCKS; ulBlock++ )
    {
        if( !( ulUsed[ ulBlock / 32U ] >> ulBlock % 32U & 1U ) &&
            *pulDeviceBlock( ulBlock ) != UINT32_MAX )
        {
            prvErase( &xConfig, ulBlock );
        }
    }

    return iResult;
}

/* The two blocks that a format overwrites. */
static bool prvIsBlank( void )
{
    uint32_t ulAll = UINT32_MAX;

    for( size_t ux = 0; ux < memoryBLOCK_WORDS; ux++ )
    {
        ulAll &= pulDeviceBlock( 0 )[ ux ] & pulDeviceBlock( 1 )[ ux ];
    }

    return ulAll == UINT32_MAX;
}

static bool prvFormat( const Label_t * pxLabel )
{
    vEspSetVaultState( eEspUnformatted );
    vEspDropIcv();

    for( size_t ux = 0; ux < espFILES; ux++ )
    {
        vEspPutEntry( ux, NULL );
    }

    prvErase( &xConfig, 0 );
    prvErase( &xConfig, 1 );

    if( lfs_format( &xFileSystem, &xConfig ) < 0 || lfs_mount( &xFileSystem, &xConfig ) < 0 ||
        lfs_setattr( &xFileSystem, "/", memoryLABEL, pxLabel, sizeof( *pxLabel ) ) < 0 )
    {
        return false;
    }

    vEspSetVaultState( eEspUntidy );
    return true;
}

/* With static buffers, mounting anew needs no unmounting. */
EspStatus_t eEspMount( void )
{
    const Label_t xOurs = { memoryMAGIC, espFORMAT, { deviceSERIAL[ 0 ], deviceSERIAL[ 1 ] } };
    Label_t xLabel = { 0 };

    xHandles[ 0 ].ullBorn = xHandles[ 1 ].ullBorn = 0;

    if( ulEspVaultFormat() > espFORMAT )
    {
        return eEspLaterFormat;
    }

    if( ulEspVaultFormat() == 0U && !prvIsBlank() )
    {
        return eEspForeign;
    }

    if( eEspVaultState() == eEspUnformatted ? !prvFormat( &xOurs )
                                            : lfs_mount( &xFileSystem, &xConfig ) < 0 )
    {
        return eEspUnreadable;
    }

    if( lfs_getattr( &xFileSystem, "/", memoryLABEL, &xLabel, sizeof( xLabel ) ) < 0 )
    {
        return eEspUnreadable;
    }

    if( memcmp( &xLabel, &xOurs, sizeof( xOurs ) ) != 0 )
    {
        return xLabel.ulMagic == memoryMAGIC && xLabel.ulFormat > espFORMAT ? eEspLaterFormat
                                                                            : eEspForeign;
    }

    /* So that a checkpoint from before these writes can tell that its view is stale. */
    ( void ) ullEspTakeNonces( 1 );

    /* A failure of either leaves the records readable, and shows when one is written. */
    if( lfs_fs_mkconsistent( &xFileSystem ) == 0 && eEspVaultState() == eEspUntidy &&
        prvTidy() == 0 )
    {
        vEspSetVaultState( eEspTidy );
    }

    return eEspOk;
}

static void prvClose( Handle_t * pxHandle )
{
    if( pxHandle->ullBorn != 0U )
    {
        lfs_file_close( &xFileSystem, &pxHandle->xFile );
        pxHandle->ullBorn = 0;
    }
}

/* Points pxLast at the file, in place of the one that has been idle longer. */
static int prvUse( uint64_t ullBorn, int iFlags )
{
    char cName[ memoryNAME_DIGITS + 1U ];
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
        iResult = lfs_file_opencfg( &xFileSystem, &pxLast->xFile, prvName( ullBorn, cName ),
                                    LFS_O_RDWR | iFlags, &pxLast->xConfig );
        pxLast->ullBorn = iResult < 0 ? 0U : ullBorn;
    }

    return iResult;
}

/* In littlefs 2.9, a seek from the very end of a block can keep that block's cache. A sync drops
 * it. */
static int prvSeek( lfs_file_t * pxFile, size_t uxAt )
{
    if( ( size_t ) lfs_file_tell( &xFileSystem, pxFile ) == 4U * uxAt )
    {
        return 0;
    }

    int iResult = lfs_file_sync( &xFileSystem, pxFile );

    return iResult < 0 ? iResult : lfs_file_seek( &xFileSystem, pxFile, 4U * uxAt, LFS_SEEK_SET );
}

int iEspLoad( uint64_t ullBorn, size_t uxAt, uint32_t * pulWords, size_t uxWords )
{
    int iResult = prvUse( ullBorn, 0 );

    if( iResult >= 0 && ( iResult = prvSeek( &pxLast->xFile, uxAt ) ) >= 0 &&
        ( iResult = lfs_file_read( &xFileSystem, &pxLast->xFile, pulWords, 4U * uxWords ) ) >= 0 )
    {
        return iResult / 4;
    }

    prvClose( pxLast );
    return -( int ) prvStatus( iResult );
}

/* Block n of a file, from 1 on, begins with ctz(n) + 1 pointers: see littlefs's SPEC.md. */
static size_t prvStartOfBlock( size_t uxAt )
{
    for( size_t uxBlock = uxAt / ( memoryBLOCK_WORDS - 2U ); uxBlock != 0U; uxBlock-- )
    {
        size_t uxStart =
            uxBlock * ( memoryBLOCK_WORDS - 2U ) + 2U + __builtin_popcount( uxBlock - 1U );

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
    static uint32_t ulBlock[ memoryBLOCK_WORDS ];
    size_t uxEnd = lfs_min( lfs_file_size( &xFileSystem, pxFile ) / 4U, uxAt );
    size_t uxStart = prvStartOfBlock( uxEnd ), uxBytes = 4U * ( uxEnd - uxStart );
    int iResult;

    if( ( iResult = prvSeek( pxFile, uxStart ) ) >= 0 &&
        ( iResult = lfs_file_read( &xFileSystem, pxFile, ulBlock, uxBytes ) ) >= 0 &&
        ( iResult = prvSeek( pxFile, uxStart ) ) >= 0 )
    {
        iResult = lfs_file_write( &xFileSystem, pxFile, ulBlock, uxBytes );
    }

    for( ; iResult >= 0 && uxEnd < uxAt; uxEnd += memoryBLOCK_WORDS )
    {
        prvWipe( ulBlock, sizeof( ulBlock ) );
        iResult = lfs_file_write( &xFileSystem, pxFile, ulBlock,
                                  4U * lfs_min( uxAt - uxEnd, memoryBLOCK_WORDS ) );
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
        iResult = lfs_file_write( &xFileSystem, &pxLast->xFile, pulWords, 4U * uxWords );
    }

    return prvStatus( iResult );
}

EspStatus_t eEspCommit( uint64_t ullBorn )
{
    int iResult = prvUse( ullBorn, LFS_O_CREAT );

    pxLast->xStaging = false;
    return prvStatus( iResult < 0 ? iResult : lfs_file_sync( &xFileSystem, &pxLast->xFile ) );
}
