/*
 * The host's request for a range of records, and the answer that follows them. Both are sealed: a
 * stranger who could choose mode C's destination would learn the records' checksums.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "private/device.h"
#include "private/records.h"

#define requestsFORMAT 1U

typedef struct
{
    uint8_t ucFormat, ucMode, ucFile;
    uint8_t ucStatus; /* 0 in a request */
    uint32_t ulChallenge[ 2 ];
} Head_t;

typedef struct
{
    Head_t xHead;
    uint32_t ulFirst, ulCount;
    uint8_t ucTo[ espADDRESS_BYTES ]; /* only for mode C */
} Request_t;

typedef struct
{
    Head_t xHead;
    EspReport_t xReport;
} Answer_t;

_Static_assert( sizeof( Request_t ) == 36 && sizeof( Answer_t ) == 44, "format 1" );

static bool prvIsAuthentic( const EspAssociation_t * pxAssociation )
{
    if( !xEspReceive( &xEspPacket, pxAssociation ) )
    {
        return false;
    }

    vEspLoadKeys( eEspOpening, pxAssociation );
    return xEspOpen( &xEspPacket );
}

static EspStatus_t
prvObey( Answer_t * pxAnswer, const EspAssociation_t * pxAssociation, EspStatus_t eStore )
{
    Request_t xRequest;

    prvCopyWords( &xRequest, espPAYLOAD( &xEspPacket ), sizeof( xRequest ) / 4U );

    if( iEspUnwrap( &xEspPacket, pxAssociation, espCONTROL_PORT ) != sizeof( xRequest ) ||
        xRequest.xHead.ucFormat != requestsFORMAT || xRequest.xHead.ucStatus != 0U )
    {
        return eEspMalformed;
    }

    /* Mode D is to send without them. */
    vEspForgetKeys();
    pxAnswer->xHead = xRequest.xHead;

    return eStore != eEspOk
               ? eStore
               : eEspSendRange( xRequest.xHead.ucFile, xRequest.ulFirst, xRequest.ulCount,
                                xRequest.xHead.ucMode,
                                xRequest.xHead.ucMode == eEspModeC ? xRequest.ucTo : NULL,
                                &pxAnswer->xReport );
}

static EspStatus_t prvTell( const Answer_t * pxAnswer )
{
    EspOpened_t xTransport;
    EspStatus_t eStatus;
    uint32_t ulAge;

    /* A later format may count its nonces elsewhere. */
    if( ulEspVaultFormat() > espFORMAT )
    {
        return eEspLaterFormat;
    }

    /* Answers outlive the files and mode A, so that they can say what is spent. */
    if( ( eStatus = eEspOpenTransport( &xTransport ) ) != eEspOk ||
        ( eStatus = eEspReserve( &xTransport, 1, UINT32_MAX, &ulAge ) ) != eEspOk )
    {
        return eStatus;
    }

    prvCopyWords( espPAYLOAD( &xEspPacket ), pxAnswer, sizeof( *pxAnswer ) / 4U );
    xEspPacket.uxTextWords = espTEXT_WORDS( sizeof( *pxAnswer ) );
    vEspWrap( &xEspPacket, xTransport.pxAssociation, espCONTROL_PORT, sizeof( *pxAnswer ) );
    vEspNumber( &xEspPacket, ulAge, ullEspIv( &xTransport, ulAge ) );
    vEspLoadKeys( eEspSealing, xTransport.pxAssociation );
    vEspSeal( &xEspPacket );
    vEspTransmit( &xEspPacket, xTransport.pxAssociation, xTransport.pxAssociation->ucDestination );
    return pxAnswer->xHead.ucStatus;
}

EspStatus_t eEspServeRequest( EspStatus_t eStore )
{
    const EspAssociation_t * pxAssociation = pxEspAssociation( configESP_REQUEST_SPI );
    EspStatus_t eStatus = pxAssociation == NULL ? eEspNoAssociation : eEspMalformed;

    if( deviceRECEIVED == 0U )
    {
        return eEspNoRequest;
    }

    /* A stranger gets no answer, since each would cost a nonce and a write to the vault. */
    if( pxAssociation != NULL && prvIsAuthentic( pxAssociation ) )
    {
        Answer_t xAnswer = { .xHead.ucFormat = requestsFORMAT };

        eStatus = prvObey( &xAnswer, pxAssociation, eStore );
        xAnswer.xHead.ucStatus = eStatus;
        eStatus = prvTell( &xAnswer );
    }

    /* Only now, so the next request waits with its sender. */
    deviceRECEIVED = 0;
    return eStatus;
}
