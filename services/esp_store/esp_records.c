/*
 * A file is a row of equal slots: the nonce's age, the encrypted text and the integrity value. The
 * SPI, the sequence number and the rest of the IV come from the vault and the slot's place, so a
 * record is valid nowhere else.
 * SPDX-License-Identifier: Apache-2.0
 *
 * An append that is cut short leaves its text where the next one will go. Had its integrity value
 * reached the memory too, an attacker could later put it in the place of the acknowledged record.
 * So that value goes to the vault, and into the memory only with the next append.
 */

#include <string.h>

#include "private/records.h"

EspPacket_t xEspPacket;

static bool xMounted;
static uint64_t ullSeen; /* the count of nonces, which moves before each write */

EspStatus_t eEspRemount( void )
{
    EspStatus_t eStatus = eEspMount();

    xMounted = eStatus == eEspOk;
    return eStatus;
}

EspStatus_t eEspEnsureMounted( void )
{
    return xMounted && ullSeen == ullEspNonces() ? eEspOk : eEspRemount();
}

void vEspNoteView( void )
{
    ullSeen = ullEspNonces();
}

static EspStatus_t prvRemountTidy( void )
{
    vEspSetVaultState( eEspUntidy );
    return eEspRemount();
}

static size_t prvSlotWords( const EspEntry_t * pxEntry )
{
    return 1U + espTEXT_WORDS( pxEntry->ucRecordBytes ) + espICV_WORDS( pxEntry->ucSuite );
}

/* The slot lies over the packet from the IV's second word on. */
#define recordsSLOT ( &xEspPacket.ulWords[ espHEADER_WORDS - 1U ] )

EspStatus_t eEspFetch( const EspOpened_t * pxFile, uint32_t ulNumber )
{
    const EspEntry_t * pxEntry = &pxFile->xEntry;
    size_t uxWords = prvSlotWords( pxEntry ), uxAt = ( ulNumber - 1U ) * uxWords;
    uint32_t *pulIcv, ulKept[ 4 ];

    xEspPacket.uxTextWords = espFILE_TEXT_WORDS( pxFile );
    pulIcv = espICV( &xEspPacket );

    if( ulNumber == pxEntry->ulRecords && uxEspKeptIcv( ulKept ) == pxFile->uxIndex )
    {
        prvCopyWords( pulIcv, ulKept, 4 );
        uxWords = 1U + xEspPacket.uxTextWords;
    }

    int iLoaded = iEspLoad( ullEspBorn( pxEntry ), uxAt, recordsSLOT, uxWords );

    if( iLoaded < 0 )
    {
        return -iLoaded;
    }

    /* Zeros stand for what an older image lacked when a later record was appended to it. */
    if( ( size_t ) iLoaded < uxWords || *recordsSLOT == 0U ||
        ( pulIcv[ 0 ] | pulIcv[ 1 ] | pulIcv[ 2 ] ) == 0U )
    {
        return eEspMissing;
    }

    xEspPacket.ulSpi = ulEspSwap( pxEntry->ulSpi );
    vEspNumber( &xEspPacket, ulNumber, ullEspIv( pxFile, *recordsSLOT ) );
    return eEspOk;
}

/* Every receiver has the key, so even an authentic length must not reach beyond the slot. */
EspStatus_t eEspOpenRecord( const EspOpened_t * pxFile )
{
    return xEspOpen( &xEspPacket ) &&
                   uxEspPayloadBytes( &xEspPacket ) <= pxFile->xEntry.ucRecordBytes
               ? eEspOk
               : eEspDamaged;
}

/* Makes the payload in xEspPacket into a slot. */
static void
prvSealSlot( const EspOpened_t * pxFile, uint32_t ulNumber, uint32_t ulAge, size_t uxBytes )
{
    xEspPacket.uxTextWords = espFILE_TEXT_WORDS( pxFile );
    vEspWrap( &xEspPacket, pxFile->pxAssociation, configESP_PORT, uxBytes );
    vEspNumber( &xEspPacket, ulNumber, ullEspIv( pxFile, ulAge ) );
    vEspSeal( &xEspPacket );
    *recordsSLOT = ulAge;
}

/* Copies the integrity value from the vault to its slot. If that is in the file of pxAppending,
 * which may be NULL, it is only staged, and goes with the new record. */
static EspStatus_t prvWriteKeptIcv( const EspOpened_t * pxAppending )
{
    uint32_t ulIcv[ 4 ];
    size_t uxFile = uxEspKeptIcv( ulIcv );
    EspEntry_t xEntry;

    if( uxFile == espFILES || !xEspGetEntry( uxFile, &xEntry ) )
    {
        return eEspOk;
    }

    size_t uxWords = espICV_WORDS( xEntry.ucSuite );
    EspStatus_t eStatus =
        eEspStage( ullEspBorn( &xEntry ), xEntry.ulRecords * prvSlotWords( &xEntry ) - uxWords,
                   ulIcv, uxWords );

    return eStatus != eEspOk || ( pxAppending != NULL && pxAppending->uxIndex == uxFile )
               ? eStatus
               : eEspCommit( ullEspBorn( &xEntry ) );
}

static EspStatus_t prvWriteText( const EspOpened_t * pxFile )
{
    const EspEntry_t * pxEntry = &pxFile->xEntry;
    EspStatus_t eStatus = prvWriteKeptIcv( pxFile );

    if( eStatus == eEspOk )
    {
        eStatus = eEspStage( ullEspBorn( pxEntry ), pxEntry->ulRecords * prvSlotWords( pxEntry ),
                             recordsSLOT, 1U + xEspPacket.uxTextWords );
    }

    return eStatus == eEspOk ? eEspCommit( ullEspBorn( pxEntry ) ) : eStatus;
}

EspStatus_t eEspAppendRecord( EspOpened_t * pxFile, const void * pvData, size_t uxBytes )
{
    uint32_t ulAge, ulNumber = pxFile->xEntry.ulRecords + 1U;
    EspStatus_t eStatus = eEspReserve( pxFile, 1, espLIFETIME, &ulAge );

    if( eStatus != eEspOk )
    {
        return eStatus;
    }

    if( uxBytes != 0U )
    {
        memcpy( espPAYLOAD( &xEspPacket ), pvData, uxBytes );
    }

    vEspLoadKeys( eEspSealing, pxFile->pxAssociation );
    prvSealSlot( pxFile, ulNumber, ulAge, uxBytes );

    /* littlefs gives up without looking again at blocks that were freed since its last search. */
    if( ( eStatus = prvWriteText( pxFile ) ) == eEspFull &&
        ( eStatus = prvRemountTidy() ) == eEspOk )
    {
        eStatus = prvWriteText( pxFile );
    }

    if( eStatus != eEspOk )
    {
        xMounted = false;
        return eStatus;
    }

    vEspKeepIcv( pxFile->uxIndex, ulNumber, espICV( &xEspPacket ) );
    pxFile->xEntry.ulRecords = ulNumber;
    vEspPutEntry( pxFile->uxIndex, &pxFile->xEntry );
    return eEspOk;
}

static EspStatus_t
prvWriteCopy( const EspOpened_t * pxFrom, const EspOpened_t * pxTo, uint32_t ulAge )
{
    uint64_t ullBorn = ullEspBorn( &pxTo->xEntry );
    size_t uxWords = prvSlotWords( &pxTo->xEntry );
    EspStatus_t eStatus = prvWriteKeptIcv( NULL ), eSuccess = eEspOk;

    if( eStatus != eEspOk )
    {
        return eStatus;
    }

    /* It would pass for the last record's under the new key. */
    vEspDropIcv();
    vEspSetVaultState( eEspUntidy );
    vEspLoadKeys( eEspOpening, pxFrom->pxAssociation );
    vEspLoadKeys( eEspSealing, pxTo->pxAssociation );

    for( uint32_t ul = 0; eStatus == eEspOk && ul < pxFrom->xEntry.ulRecords; ul++ )
    {
        /* One flipped bit must not keep a key from being given up. */
        if( eEspFetch( pxFrom, ul + 1U ) == eEspOk && eEspOpenRecord( pxFrom ) == eEspOk )
        {
            prvSealSlot( pxTo, ul + 1U, ulAge + ul, uxEspPayloadBytes( &xEspPacket ) );
        }
        else
        {
            prvFillWords( recordsSLOT, 0, uxWords );
            eSuccess = eEspWithGaps;
        }

        eStatus = eEspStage( ullBorn, ul * uxWords, recordsSLOT, uxWords );
    }

    return eStatus ?: eEspCommit( ullBorn ) ?: eSuccess;
}

static EspStatus_t prvEraseStrays( void )
{
    return prvRemountTidy() == eEspOk && eEspVaultState() == eEspTidy ? eEspOk : eEspNotErased;
}

EspStatus_t eEspCopyRecords( const EspOpened_t * pxFrom, uint32_t ulSpi )
{
    EspOpened_t xTo = *pxFrom;
    uint32_t ulAge;
    EspStatus_t eStatus;

    if( ( eStatus = eEspAssociate( &xTo, ulSpi ) ) != eEspOk ||
        ( eStatus = eEspReserve( &xTo, xTo.xEntry.ulRecords, espLIFETIME, &ulAge ) ) != eEspOk ||
        ( eStatus = prvRemountTidy() ) != eEspOk )
    {
        return eStatus;
    }

    eStatus = prvWriteCopy( pxFrom, &xTo, ulAge );

    if( eStatus != eEspOk && eStatus != eEspWithGaps )
    {
        ( void ) prvEraseStrays();
        return eStatus;
    }

    vEspPutEntry( xTo.uxIndex, &xTo.xEntry );
    return prvEraseStrays() ?: eStatus;
}

EspStatus_t eEspRemoveFile( size_t uxFile )
{
    ( void ) ullEspTakeNonces( 1 ); /* so that a restored checkpoint mounts anew, and tidies */
    vEspSetVaultState( eEspUntidy );
    vEspPutEntry( uxFile, NULL );
    return prvEraseStrays();
}
