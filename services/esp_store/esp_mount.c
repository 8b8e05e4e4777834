/*
 * Mounting, formatting, and erasing what no file owns.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "private/blocks.h"
#include "private/memory.h"

/* An attribute of the root. */
#define mountLABEL 'Q'
#define mountMAGIC 0x53455351UL /* "QSES" */

typedef struct
{
    uint32_t ulMagic, ulFormat, ulSerial[ 2 ];
} Label_t;

lfs_t xEspFileSystem;

static bool prvIsOwned( const char * pcName )
{
    char cName[ espNAME_DIGITS + 1U ];
    EspEntry_t xEntry;

    for( size_t ux = 0; ux < espFILES; ux++ )
    {
        if( xEspGetEntry( ux, &xEntry ) &&
            strcmp( pcName, pcEspName( ullEspBorn( &xEntry ), cName ) ) == 0 )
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
    int iResult = lfs_dir_open( &xEspFileSystem, &xRoot, "/" );

    if( iResult < 0 )
    {
        return iResult;
    }

    do
    {
        iResult = lfs_dir_read( &xEspFileSystem, &xRoot, &xInfo );
    } while( iResult > 0 && ( xInfo.type != LFS_TYPE_REG || prvIsOwned( xInfo.name ) ) );

    lfs_dir_close( &xEspFileSystem, &xRoot );

    if( iResult <= 0 )
    {
        return iResult;
    }

    /* littlefs does not end a forged name that fills the array. */
    xInfo.name[ LFS_NAME_MAX ] = '\0';
    iResult = lfs_remove( &xEspFileSystem, xInfo.name );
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

/* A further pair of blocks for the directory keeps one as littlefs found it, until it compacts. */
static int prvUnmarkIdle( uint32_t * pulUsed )
{
    struct lfs_info xInfo;
    lfs_dir_t xRoot;
    int iResult = lfs_dir_open( &xEspFileSystem, &xRoot, "/" );

    if( iResult < 0 )
    {
        return iResult;
    }

    while( ( iResult = lfs_dir_read( &xEspFileSystem, &xRoot, &xInfo ) ) > 0 )
    {
        lfs_block_t ulIdle = xRoot.m.pair[ 1 ];

        if( ulIdle > 1U && ulIdle < deviceBLOCKS )
        {
            pulUsed[ ulIdle / 32U ] &= ~( 1UL << ulIdle % 32U );
        }
    }

    lfs_dir_close( &xEspFileSystem, &xRoot );
    return iResult;
}

/* Free blocks are erased too, or a key that was given up would still open what they hold. */
static int prvTidy( void )
{
    uint32_t ulUsed[ espMAP_WORDS ] = { 0 };
    int iResult;

    while( ( iResult = prvRemoveOneStray() ) > 0 )
    {
    }

    if( iResult == 0 && ( iResult = lfs_fs_traverse( &xEspFileSystem, prvMarkUsed, ulUsed ) ) == 0 )
    {
        iResult = prvUnmarkIdle( ulUsed );
    }

    for( uint32_t ulBlock = 0; iResult == 0 && ulBlock < deviceBLOCKS; ulBlock++ )
    {
        if( !( ulUsed[ ulBlock / 32U ] >> ulBlock % 32U & 1U ) &&
            *pulDeviceBlock( ulBlock ) != UINT32_MAX )
        {
            vEspEraseBlock( ulBlock );
        }
    }

    return iResult;
}

static bool prvIsBlank( void )
{
    uint32_t ulAll = UINT32_MAX;

    for( uint32_t ulBlock = 0; ulBlock < deviceBLOCKS; ulBlock++ )
    {
        const volatile uint32_t * pulBlock = pulDeviceBlock( ulBlock );

#pragma GCC unroll 16
        for( size_t ux = 0; ux < espBLOCK_WORDS; ux++ )
        {
            ulAll &= pulBlock[ ux ];
        }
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

    vEspEraseBlock( 0 );
    vEspEraseBlock( 1 );

    if( lfs_format( &xEspFileSystem, &xEspBlocks ) < 0 ||
        lfs_mount( &xEspFileSystem, &xEspBlocks ) < 0 ||
        lfs_setattr( &xEspFileSystem, "/", mountLABEL, pxLabel, sizeof( *pxLabel ) ) < 0 )
    {
        return false;
    }

    vEspSetVaultState( eEspUntidy );
    return true;
}

/* With static buffers, mounting anew needs no unmounting. */
EspStatus_t eEspMount( void )
{
    const Label_t xOurs = { mountMAGIC, espFORMAT, { deviceSERIAL[ 0 ], deviceSERIAL[ 1 ] } };
    Label_t xLabel = { 0 };

    vEspForgetFiles();

    if( ulEspVaultFormat() > espFORMAT )
    {
        return eEspLaterFormat;
    }

    if( ulEspVaultFormat() == 0U && !prvIsBlank() )
    {
        return eEspForeign;
    }

    if( eEspVaultState() == eEspUnformatted ? !prvFormat( &xOurs )
                                            : lfs_mount( &xEspFileSystem, &xEspBlocks ) < 0 )
    {
        return eEspUnreadable;
    }

    if( lfs_getattr( &xEspFileSystem, "/", mountLABEL, &xLabel, sizeof( xLabel ) ) < 0 )
    {
        return eEspUnreadable;
    }

    if( memcmp( &xLabel, &xOurs, sizeof( xOurs ) ) != 0 )
    {
        return xLabel.ulMagic == mountMAGIC && xLabel.ulFormat > espFORMAT ? eEspLaterFormat
                                                                           : eEspForeign;
    }

    /* So that a checkpoint from before these writes can tell that its view is stale. */
    ( void ) ullEspTakeNonces( 1 );

    /* A failure of either leaves the records readable, and shows when one is written. */
    if( lfs_fs_mkconsistent( &xEspFileSystem ) == 0 && eEspVaultState() == eEspUntidy &&
        prvTidy() == 0 )
    {
        vEspSetVaultState( eEspTidy );
    }

    return eEspOk;
}
