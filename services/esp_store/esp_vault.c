/*
 * The service's part of the vault. A word may be torn, so each value is written to a spare place,
 * and a single byte then says which place counts.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "private/device.h"
#include "private/vault.h"
#include "private/words.h"

#define vaultENTRIES     ( espFILES + 1U )
#define vaultENTRY_WORDS ( sizeof( EspEntry_t ) / 4U )

typedef struct
{
    uint8_t ucFormat, ucState, ucNonces;
    uint8_t ucIcvOwner;               /* 1 + the file, or 0 */
    uint8_t ucPlaces[ vaultENTRIES ]; /* 1 + the index into xEntries, or 0 */
    uint32_t ulNonces[ 2 ][ 2 ];
    uint32_t ulIcvNumber, ulIcv[ 4 ];
    EspEntry_t xEntries[ vaultENTRIES + 1U ];
} Vault_t;

_Static_assert( sizeof( Vault_t ) == 252 && sizeof( Vault_t ) <= deviceVAULT_BYTES, "format 1" );

#define vaultHERE ( ( volatile Vault_t * ) deviceVAULT )

uint32_t ulEspVaultFormat( void )
{
    return vaultHERE->ucFormat;
}

EspState_t eEspVaultState( void )
{
    return vaultHERE->ucState;
}

void vEspSetVaultState( EspState_t eState )
{
    if( vaultHERE->ucFormat == 0U )
    {
        vaultHERE->ucFormat = espFORMAT;
    }

    vaultHERE->ucState = eState;
}

uint64_t ullEspNonces( void )
{
    const volatile uint32_t * pulCount = vaultHERE->ulNonces[ vaultHERE->ucNonces ];

    return ( uint64_t ) pulCount[ 1 ] << 32 | pulCount[ 0 ];
}

uint64_t ullEspTakeNonces( uint32_t ulCount )
{
    size_t uxSpare = !vaultHERE->ucNonces;
    uint64_t ullBefore = ullEspNonces(), ullAfter = ullBefore + ulCount;

    vaultHERE->ulNonces[ uxSpare ][ 0 ] = ( uint32_t ) ullAfter;
    vaultHERE->ulNonces[ uxSpare ][ 1 ] = ( uint32_t ) ( ullAfter >> 32 );
    vaultHERE->ucNonces = ( uint8_t ) uxSpare;
    return ullBefore + 1U;
}

bool xEspGetEntry( size_t uxFile, EspEntry_t * pxEntry )
{
    size_t uxPlace = vaultHERE->ucPlaces[ uxFile ];

    if( uxPlace != 0U )
    {
        prvCopyWords( pxEntry, &vaultHERE->xEntries[ uxPlace - 1U ], vaultENTRY_WORDS );
    }

    return uxPlace != 0U;
}

void vEspPutEntry( size_t uxFile, const EspEntry_t * pxEntry )
{
    uint32_t ulTaken = 1, ulPlace = 0;

    if( pxEntry != NULL )
    {
        for( size_t ux = 0; ux < vaultENTRIES; ux++ )
        {
            ulTaken |= 1UL << vaultHERE->ucPlaces[ ux ];
        }

        ulPlace = __builtin_ctz( ~ulTaken );
        prvCopyWords( &vaultHERE->xEntries[ ulPlace - 1U ], pxEntry, vaultENTRY_WORDS );
    }

    vaultHERE->ucPlaces[ uxFile ] = ( uint8_t ) ulPlace;
}

void vEspDropIcv( void )
{
    vaultHERE->ucIcvOwner = 0;
}

void vEspKeepIcv( size_t uxFile, uint32_t ulNumber, const uint32_t * pulIcv )
{
    vEspDropIcv();
    vaultHERE->ulIcvNumber = ulNumber;
    prvCopyWords( vaultHERE->ulIcv, pulIcv, 4 );
    vaultHERE->ucIcvOwner = ( uint8_t ) ( uxFile + 1U );
}

/* The value of an append that was cut short has a number beyond its file, and never comes out. */
size_t uxEspKeptIcv( uint32_t * pulIcv )
{
    size_t uxFile = vaultHERE->ucIcvOwner - 1U;
    EspEntry_t xEntry;

    if( uxFile >= espFILES || !xEspGetEntry( uxFile, &xEntry ) ||
        xEntry.ulRecords != vaultHERE->ulIcvNumber )
    {
        return espFILES;
    }

    prvCopyWords( pulIcv, vaultHERE->ulIcv, 4 );
    return uxFile;
}
