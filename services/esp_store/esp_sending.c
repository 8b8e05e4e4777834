/*
 * The four modes, which are experiments A to D of Bagci, Raza, Chung, Roedig and Voigt, "Combined
 * Secure Storage and Communication for the Internet of Things".
 * SPDX-License-Identifier: Apache-2.0
 */

#include "private/records.h"

typedef struct
{
    EspMode_t eMode;
    EspOpened_t xFile, xTransport;
    const EspAssociation_t * pxOnWire;
    const uint8_t * pucTo;
    uint32_t ulSequence;
    uint64_t ullIv;
} Sending_t;

/* Chooses the way and the numbers, and loads what keys the mode needs. */
static EspStatus_t prvPrepare( Sending_t * pxSending, uint32_t ulFirst, uint32_t ulCount )
{
    const EspOpened_t * pxFile = &pxSending->xFile;
    EspMode_t eMode = pxSending->eMode;
    const EspOpened_t * pxNumbering = eMode == eEspModeA ? &pxSending->xTransport : pxFile;
    EspStatus_t eStatus;
    uint32_t ulAge;

    if( eMode == eEspModeA && ( eStatus = eEspOpenTransport( &pxSending->xTransport ) ) != eEspOk )
    {
        return eStatus;
    }

    pxSending->pxOnWire = pxNumbering->pxAssociation;
    pxSending->pucTo = pxSending->pucTo ?: pxSending->pxOnWire->ucDestination;
    pxSending->ulSequence = ulFirst;
    pxSending->ullIv = ullEspIv( pxFile, 0 );

    if( !xEspFits( pxSending->pxOnWire, pxSending->pucTo, espFILE_TEXT_WORDS( pxFile ) ) )
    {
        return eEspTooLarge;
    }

    if( eMode == eEspModeD )
    {
        return eEspOk;
    }

    if( ( eStatus = eEspReserve( pxNumbering, ulCount, espLIFETIME, &ulAge ) ) != eEspOk )
    {
        return eStatus;
    }

    vEspLoadKeys( eEspOpening, pxFile->pxAssociation );
    pxSending->ulSequence = espLIFETIME + ulAge;

    if( eMode == eEspModeA )
    {
        vEspLoadKeys( eEspSealing, pxSending->pxOnWire );
        pxSending->ulSequence = ulAge;
        pxSending->ullIv = ullEspIv( pxNumbering, ulAge );
    }

    return eEspOk;
}

/* Makes a fetched record into the range's packet at ulIndex. Returns false if it is damaged. */
static bool prvRework( const Sending_t * pxSending, uint32_t ulIndex )
{
    if( pxSending->eMode == eEspModeA )
    {
        if( eEspOpenRecord( &pxSending->xFile ) != eEspOk )
        {
            return false;
        }

        vEspWrap( &xEspPacket, pxSending->pxOnWire, configESP_PORT,
                  uxEspPayloadBytes( &xEspPacket ) );
        vEspNumber( &xEspPacket, pxSending->ulSequence + ulIndex, pxSending->ullIv + ulIndex );
        vEspSeal( &xEspPacket );
        return true;
    }

    if( !xEspCheck( &xEspPacket ) )
    {
        return false;
    }

    if( pxSending->eMode == eEspModeC )
    {
        vEspPatch( &xEspPacket, pxSending->pxOnWire->ucDestination, pxSending->pucTo );
    }

    xEspPacket.ulSequence = ulEspSwap( pxSending->ulSequence + ulIndex );
    vEspSign( &xEspPacket );
    return true;
}

EspStatus_t eEspSendRange( size_t uxFile,
                           uint32_t ulFirst,
                           uint32_t ulCount,
                           EspMode_t eMode,
                           const uint8_t * pucTo,
                           EspReport_t * pxReport )
{
    Sending_t xSending;
    const EspEntry_t * pxEntry = &xSending.xFile.xEntry;
    EspStatus_t eStatus;

    xSending.eMode = eMode;
    xSending.pucTo = pucTo;

    if( eMode < eEspModeA || eMode > eEspModeD || ( eMode == eEspModeC ) != ( pucTo != NULL ) )
    {
        return eEspBadArgument;
    }

    if( ( eStatus = eEspOpenFile( &xSending.xFile, uxFile, eMode != eEspModeD ) ) != eEspOk )
    {
        return eStatus;
    }

    pxReport->ulFileSpi = pxEntry->ulSpi;
    pxReport->ulRecords = pxEntry->ulRecords;

    if( pxEntry->ucSuite == eEspGcm && ( eMode == eEspModeB || eMode == eEspModeC ) )
    {
        return eEspNotWithGcm;
    }

    if( ulFirst - 1U > pxEntry->ulRecords )
    {
        return eEspNoRecord;
    }

    uint32_t ulLeft = pxEntry->ulRecords - ( ulFirst - 1U );

    ulCount = ulCount == espTO_THE_END ? ulLeft : ulCount;

    if( ( eStatus = ulCount > ulLeft ? eEspNoRecord : prvPrepare( &xSending, ulFirst, ulCount ) ) !=
        eEspOk )
    {
        return eStatus;
    }

    pxReport->ulCount = ulCount;
    pxReport->ulSequence = xSending.ulSequence;
    pxReport->ulIv[ 0 ] = ( uint32_t ) xSending.ullIv;
    pxReport->ulIv[ 1 ] = ( uint32_t ) ( xSending.ullIv >> 32 );

    for( uint32_t ulIndex = 0; ulIndex < ulCount; ulIndex++ )
    {
        eStatus = eEspFetch( &xSending.xFile, ulFirst + ulIndex );

        if( eStatus == eEspMissing )
        {
            pxReport->ulMissing++;
        }
        else if( eStatus != eEspOk || ( eMode != eEspModeD && !prvRework( &xSending, ulIndex ) ) )
        {
            pxReport->ulDamaged++;
        }
        else
        {
            vEspTransmit( &xEspPacket, xSending.pxOnWire, xSending.pucTo );
        }
    }

    return pxReport->ulDamaged ? eEspDamaged : pxReport->ulMissing ? eEspMissing : eEspOk;
}
