/*
 * The protocol, after Algorithm 1 of Suslowicz, Krishnan, Dinu and Schaumont, "Secure Application
 * Continuity in Intermittent Systems": two slots written in turn, a counter, and chained tags.
 * SPDX-License-Identifier: Apache-2.0
 *
 * There, writing the tag commits a checkpoint, and an attacker who puts the old tag back undoes it.
 * Here one byte in the vault commits it. And the counter moves before the first byte of a slot, not
 * with the commit, so an attempt that the power cuts short has used up its nonce.
 */

#include "private/store.h"
#include "private/device.h"

/*
 * A file of ciphers/ defines Cipher_t and these functions. Each pass over a slot is one Start, then
 * Check, Open or Seal for each region, then one Finish.
 *
 *     prvCipherPrepare( pxCipher )                            takes the key
 *     prvCipherStart( pxCipher, pxHeader )
 *     prvCipherCheck( pxCipher, pulStored, uxBytes )          only adds to the tag
 *     prvCipherOpen( pxCipher, pulTo, pulStored, uxBytes )    reads each stored word once
 *     prvCipherSeal( pxCipher, pulStored, pulFrom, uxBytes )  reads no stored word
 *     prvCipherFinish( pxCipher, pxHeader, pulTag )
 *     prvCipherForget( pxCipher )                             wipes the key
 */
#if defined( checkpointBENCH_CIPHER )
    #include checkpointBENCH_CIPHER
#elif configCHECKPOINT_PROTECTION == checkpointNONE
    #include "ciphers/none.h"
#elif configCHECKPOINT_PROTECTION == checkpointCHASKEY
    #include "ciphers/chaskey.h"
#elif configCHECKPOINT_PROTECTION == checkpointAES_CMAC && configCHECKPOINT_ACCELERATOR
    #include "ciphers/cmac_accelerated.h"
#elif configCHECKPOINT_PROTECTION == checkpointAES_CMAC
    #include "ciphers/cmac_software.h"
#elif configCHECKPOINT_ACCELERATOR
    #include "ciphers/gcm_accelerated.h"
#else
    #include "ciphers/gcm_software.h"
#endif

/* The preprocessor takes a misspelt word for 0; the compiler does not. */
_Static_assert( ( configCHECKPOINT_ACCELERATOR ) >= 0, "configCHECKPOINT_ACCELERATOR is 0 or 1" );

#define storeMAGIC      0x50435351UL /* "QSCP" */
#define storeSLOT_BYTES ( deviceNVM_BYTES / 2U )
#define storeMOST_BYTES ( storeSLOT_BYTES - deviceOTHERS_BYTES - sizeof( Record_t ) )

#define storeKIND                                                           \
    ( checkpointFORMAT | ( ( configCHECKPOINT_PROTECTION ) & 0xffU ) << 8 | \
      ( configCHECKPOINT_KEY_BITS ) / 8U << 16 )

#define storeUNROLLED _Pragma( "GCC unroll 16" )

typedef struct
{
    CheckpointHeader_t xHeader;
    uint32_t ulTag[ checkpointTAG_WORDS ];
} Record_t;

/* A word may be torn, so each value has two places, and a single byte says which one counts. */
typedef struct
{
    uint8_t ucFormat;
    uint8_t ucLive; /* 0 before the first commit, then 1 + the live slot */
    uint8_t ucCounter;
    uint8_t ucRestores; /* of the live checkpoint, if there is a limit */
    uint32_t ulCounters[ 2 ][ 2 ];
    Record_t xRecords[ 2 ]; /* by slot */
} Vault_t;

typedef struct
{
    CheckpointHeader_t xHeader;
    uint32_t ulBody[];
} Slot_t;

#define storeVAULT           ( ( volatile Vault_t * ) deviceVAULT )
#define storeSLOT( uxIndex ) ( ( volatile Slot_t * ) ( deviceNVM + ( uxIndex ) * storeSLOT_BYTES ) )

static portFORCE_INLINE void
prvCopy( volatile void * pvTo, const volatile void * pvFrom, size_t uxWords )
{
    storeUNROLLED for( size_t ux = 0; ux < uxWords; ux++ )
    {
        deviceWORDS( pvTo )[ ux ] = deviceWORDS( pvFrom )[ ux ];
    }
}

/* In constant time. */
static portFORCE_INLINE BaseType_t prvDiffer( const volatile void * pvOne,
                                              const volatile void * pvOther,
                                              size_t uxWords )
{
    uint32_t ulDifference = 0;

    storeUNROLLED for( size_t ux = 0; ux < uxWords; ux++ )
    {
        ulDifference |= deviceWORDS( pvOne )[ ux ] ^ deviceWORDS( pvOther )[ ux ];
    }

    return ulDifference != 0U;
}

static uint64_t prvCount( const volatile uint32_t * pulCounter )
{
    return ( uint64_t ) pulCounter[ 1 ] << 32 | pulCounter[ 0 ];
}

static const volatile uint32_t * prvAdvanceCounter( void )
{
    size_t uxSpare = !storeVAULT->ucCounter;
    uint64_t ullNext = prvCount( storeVAULT->ulCounters[ !uxSpare ] ) + 1U;

    storeVAULT->ulCounters[ uxSpare ][ 0 ] = ( uint32_t ) ullNext;
    storeVAULT->ulCounters[ uxSpare ][ 1 ] = ( uint32_t ) ( ullNext >> 32 );
    storeVAULT->ucCounter = ( uint8_t ) uxSpare;
    return storeVAULT->ulCounters[ uxSpare ];
}

int iCheckpointSeal( const CheckpointRegion_t * pxRegions, size_t uxCount )
{
    size_t uxSpare = storeVAULT->ucLive == 1U, uxBytes = 0;
    volatile Record_t * pxRecord = &storeVAULT->xRecords[ uxSpare ];
    volatile CheckpointHeader_t * pxHeader = &pxRecord->xHeader;
    volatile uint32_t * pulStored = storeSLOT( uxSpare )->ulBody;
    uint32_t ulTag[ checkpointTAG_WORDS ];
    Cipher_t xCipher;

    for( size_t ux = 0; ux < uxCount; ux++ )
    {
        uxBytes += pxRegions[ ux ].uxBytes;
    }

    if( uxBytes > storeMOST_BYTES )
    {
        return checkpointTOO_LARGE;
    }

    prvCipherPrepare( &xCipher );
    storeVAULT->ucFormat = checkpointFORMAT;
    prvCopy( pxHeader->ulCounter, prvAdvanceCounter(), 2 );
    pxHeader->ulMagic = storeMAGIC;
    pxHeader->ulKind = storeKIND | uxSpare << 24;
    pxHeader->ulBytes = uxBytes;
    pxHeader->ulLastStart = ( uintptr_t ) pxRegions[ uxCount - 1U ].pulStart;
    prvCopy( pxHeader->ulSerial, deviceSERIAL, 2 );
    prvCopy( pxHeader->ulImage, deviceIMAGE_ID, 4 );
    prvCopy( pxHeader->ulPreviousTag, storeVAULT->xRecords[ !uxSpare ].ulTag, 4 );
    prvCopy( &storeSLOT( uxSpare )->xHeader, pxHeader, checkpointHEADER_WORDS );

    prvCipherStart( &xCipher, pxHeader );

    for( const CheckpointRegion_t * px = pxRegions; px < pxRegions + uxCount; px++ )
    {
        if( px->uxBytes != 0U )
        {
            prvCipherSeal( &xCipher, pulStored, px->pulStart, px->uxBytes );
            pulStored += px->uxBytes / 4U;
        }
    }

    prvCipherFinish( &xCipher, pxHeader, ulTag );
    prvCipherForget( &xCipher );
    prvCopy( pulStored, ulTag, checkpointTAG_WORDS );
    prvCopy( pxRecord->ulTag, ulTag, checkpointTAG_WORDS );
    storeVAULT->ucLive = ( uint8_t ) ( 1U + uxSpare );

    if( configCHECKPOINT_MOST_RESTORES )
    {
        storeVAULT->ucRestores = 0;
    }

    return checkpointSEALED;
}

static BaseType_t prvIsCheckpoint( const volatile CheckpointHeader_t * pxHeader )
{
    return pxHeader->ulMagic == storeMAGIC;
}

static BaseType_t prvIsErased( const volatile CheckpointHeader_t * pxHeader )
{
    return pxHeader->ulMagic == pxHeader->ulKind && pxHeader->ulMagic + 1U <= 1U;
}

static size_t prvWordsThatDiffer( const volatile void * pvHeader, const volatile void * pvOther )
{
    size_t uxWords = 0;

    for( size_t ux = 0; ux < checkpointHEADER_WORDS; ux++ )
    {
        uxWords += deviceWORDS( pvHeader )[ ux ] != deviceWORDS( pvOther )[ ux ];
    }

    return uxWords;
}

/* A guess at why the live slot's header is not the vault's. An attacker can sway it. */
static __attribute__( ( cold ) ) int prvDiagnose( size_t uxLive )
{
    const volatile CheckpointHeader_t * pxWanted = &storeVAULT->xRecords[ uxLive ].xHeader;
    const volatile CheckpointHeader_t * pxFound = &storeSLOT( uxLive )->xHeader;
    const volatile CheckpointHeader_t * pxOther = &storeSLOT( !uxLive )->xHeader;

    if( !prvDiffer( pxOther, pxWanted, checkpointHEADER_WORDS ) )
    {
        return eCheckpointSwapped;
    }

    if( prvIsErased( pxFound ) )
    {
        pxFound = pxOther;
    }

    if( !prvIsCheckpoint( pxFound ) )
    {
        return prvIsErased( pxFound ) ? eCheckpointErased : eCheckpointDamaged;
    }

    if( ( pxFound->ulKind & 0xffU ) > checkpointFORMAT )
    {
        return eCheckpointLaterFormat;
    }

    /* Any other checkpoint's header differs in more than one word. */
    if( prvWordsThatDiffer( pxFound, pxWanted ) == 1U )
    {
        return eCheckpointDamaged;
    }

    if( prvDiffer( pxFound->ulSerial, deviceSERIAL, 2 ) )
    {
        return eCheckpointOtherDevice;
    }

    return prvCount( pxFound->ulCounter ) < prvCount( pxWanted->ulCounter ) ? eCheckpointOlder
                                                                            : eCheckpointDamaged;
}

/* A device that has never begun a checkpoint must not write over another's. */
static __attribute__( ( cold ) ) int prvOpenNew( void )
{
    BaseType_t xUsed =
        prvIsCheckpoint( &storeSLOT( 0 )->xHeader ) || prvIsCheckpoint( &storeSLOT( 1 )->xHeader );

    return xUsed && storeVAULT->ucFormat == 0U ? eCheckpointOtherDevice : checkpointEMPTY;
}

static BaseType_t prvIsAuthentic( Cipher_t * pxCipher, const volatile Record_t * pxRecord )
{
    uint32_t ulTag[ checkpointTAG_WORDS ];

    prvCipherFinish( pxCipher, &pxRecord->xHeader, ulTag );
    return !prvDiffer( ulTag, pxRecord->ulTag, checkpointTAG_WORDS );
}

static __attribute__( ( cold ) ) void prvWipe( const CheckpointRegion_t * pxRegion )
{
    for( size_t ux = 0; ux < pxRegion->uxBytes / 4U; ux++ )
    {
        deviceWORDS( pxRegion->pulStart )[ ux ] = 0;
    }
}

/* The first pass keeps a refusal from touching RAM. The second checks the tag again, since a memory
 * in an attacker's hands need not give the same answer twice. */
static int prvLoad( Cipher_t * pxCipher,
                    const volatile Record_t * pxRecord,
                    const volatile uint32_t * pulStored,
                    const CheckpointRegion_t * pxRegions,
                    size_t uxCount )
{
    prvCipherStart( pxCipher, &pxRecord->xHeader );
    prvCipherCheck( pxCipher, pulStored, pxRecord->xHeader.ulBytes );

    if( !prvIsAuthentic( pxCipher, pxRecord ) )
    {
        return eCheckpointDamaged;
    }

    /* Counted before the first share is handled, since the power may fail at any time after. */
    if( configCHECKPOINT_MOST_RESTORES )
    {
        int iRestores = storeVAULT->ucRestores + 1;

        if( iRestores > ( configCHECKPOINT_MOST_RESTORES ) )
        {
            return eCheckpointSpent;
        }

        storeVAULT->ucRestores = ( uint8_t ) iRestores;
    }

    prvCipherStart( pxCipher, &pxRecord->xHeader );

    for( const CheckpointRegion_t * px = pxRegions; px < pxRegions + uxCount; px++ )
    {
        if( px->uxBytes != 0U )
        {
            prvCipherOpen( pxCipher, px->pulStart, pulStored, px->uxBytes );
            pulStored += px->uxBytes / 4U;
        }
    }

    if( prvIsAuthentic( pxCipher, pxRecord ) )
    {
        return checkpointOPENED;
    }

    while( uxCount > 0U )
    {
        prvWipe( &pxRegions[ --uxCount ] );
    }

    return checkpointUNSTEADY;
}

int iCheckpointOpen( CheckpointRegion_t * pxRegions, size_t uxCount )
{
    size_t uxLive = storeVAULT->ucLive == 2U;
    const volatile Record_t * pxRecord = &storeVAULT->xRecords[ uxLive ];
    const volatile Slot_t * pxSlot = storeSLOT( uxLive );
    size_t uxBytes = pxRecord->xHeader.ulBytes;
    Cipher_t xCipher;
    int iResult;

    if( storeVAULT->ucFormat > checkpointFORMAT )
    {
        return eCheckpointLaterFormat;
    }

    if( storeVAULT->ucLive == 0U )
    {
        return prvOpenNew();
    }

    if( prvDiffer( pxRecord->xHeader.ulImage, deviceIMAGE_ID, 4 ) )
    {
        return eCheckpointOtherFirmware;
    }

    if( prvDiffer( &pxSlot->xHeader, &pxRecord->xHeader, checkpointHEADER_WORDS ) )
    {
        return prvDiagnose( uxLive );
    }

    if( prvDiffer( &pxSlot->ulBody[ uxBytes / 4U ], pxRecord->ulTag, checkpointTAG_WORDS ) )
    {
        return eCheckpointDamaged;
    }

    for( size_t ux = 0; ux + 1U < uxCount; ux++ )
    {
        uxBytes -= pxRegions[ ux ].uxBytes;
    }

    pxRegions[ uxCount - 1U ] =
        ( CheckpointRegion_t ){ ( uint32_t * ) pxRecord->xHeader.ulLastStart, uxBytes };

    prvCipherPrepare( &xCipher );
    iResult = prvLoad( &xCipher, pxRecord, pxSlot->ulBody, pxRegions, uxCount );
    prvCipherForget( &xCipher );
    return iResult;
}
