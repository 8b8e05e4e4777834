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

static EspStatus_t prvTidy( void )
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

EspStatus_t eEspFetchOpen( const EspOpened_t * pxFile, uint32_t ulNumber )
{
    EspStatus_t eStatus = eEspFetch( pxFile, ulNumber );

    return eStatus == eEspOk && !xEspOpen( &xEspPacket ) ? eEspDamaged : eStatus;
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

/* Moves the integrity value from the vault to its slot. If that is in uxNextFile, it is only
 * staged, and goes with the next record. */
static EspStatus_t prvWriteKeptIcv( size_t uxNextFile )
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

    return eStatus != eEspOk || uxFile == uxNextFile ? eStatus
                                                     : eEspCommit( ullEspBorn( &xEntry ) );
}

static EspStatus_t prvWriteText( const EspOpened_t * pxFile )
{
    const EspEntry_t * pxEntry = &pxFile->xEntry;
    EspStatus_t eStatus = prvWriteKeptIcv( pxFile->uxIndex );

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
    EspStatus_t eStatus = eEspReserve( pxFile, 1, 0, &ulAge );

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
    if( ( eStatus = prvWriteText( pxFile ) ) == eEspFull && ( eStatus = prvTidy() ) == eEspOk )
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
    EspStatus_t eStatus = prvWriteKeptIcv( espFILES );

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
        if( ( eStatus = eEspFetchOpen( pxFrom, ul + 1U ) ) == eEspOk )
        {
            prvSealSlot( pxTo, ul + 1U, ulAge + ul, uxEspPayloadBytes( &xEspPacket ) );
            eStatus = eEspStage( ullBorn, ul * uxWords, recordsSLOT, uxWords );
        }
    }

    return eStatus == eEspOk ? eEspCommit( ullBorn ) : eStatus;
}

EspStatus_t eEspCopyRecords( const EspOpened_t * pxFrom, uint32_t ulSpi )
{
    EspOpened_t xTo = *pxFrom;
    uint32_t ulAge;
    EspStatus_t eStatus;

    if( ( eStatus = eEspAssociate( &xTo, ulSpi ) ) != eEspOk ||
        ( eStatus = eEspReserve( &xTo, xTo.xEntry.ulRecords, 0, &ulAge ) ) != eEspOk ||
        ( eStatus = prvTidy() ) != eEspOk )
    {
        return eStatus;
    }

    if( ( eStatus = prvWriteCopy( pxFrom, &xTo, ulAge ) ) == eEspOk )
    {
        vEspPutEntry( xTo.uxIndex, &xTo.xEntry );
    }

    /* Whichever copy has no entry now is removed. */
    ( void ) prvTidy();
    return eStatus;
}

void vEspRemoveFile( size_t uxFile )
{
    vEspSetVaultState( eEspUntidy );
    vEspPutEntry( uxFile, NULL );
    ( void ) eEspRemount();
}
