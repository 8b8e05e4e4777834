/*
 * Calls the ESP store as the host's orders say, and reports over the link. tests/esp_node.py is the
 * other end. Any packet that is no order is a request for the store.
 * SPDX-License-Identifier: Apache-2.0
 */

#include <stdlib.h>
#include <string.h>

#include "FreeRTOS.h"
#include "task.h"

#include "board.h"
#include "esp_store.h"
#include "private/packet.h"

#if configUSE_CHECKPOINTS == 1
    #include "checkpoint.h"
#endif

#define mainMARK 0xc0U

typedef struct
{
    uint8_t ucMark, ucVerb, ucStatus, ucUnused;
    uint32_t ulNumbers[ 4 ];
    uint8_t ucData[];
} Message_t;

static const Message_t * const pxOrder = ( const Message_t * ) QS_LINK_IN;

static void prvReport(
    char cVerb, EspStatus_t eStatus, const void * pvNumbers, const void * pvData, size_t uxBytes )
{
    Message_t * pxReport = ( Message_t * ) QS_LINK_OUT;

    *pxReport = ( Message_t ){ mainMARK, cVerb, eStatus, 0, { 0 } };
    prvCopyWords( pxReport->ulNumbers, pvNumbers, 4 );
    memcpy( pxReport->ucData, pvData, uxBytes );
    portMEMORY_BARRIER();
    boardREGISTER( QS_LINK_SEND ) = sizeof( *pxReport ) + uxBytes;
}

/* The link wraps the real one, so the host sees each nonce before it is used. */
void __real_vEspSeal( EspPacket_t * pxPacket );

void __wrap_vEspSeal( EspPacket_t * pxPacket )
{
    prvReport( 'N', eEspOk, pxPacket->ulWords, "", 0 );
    __real_vEspSeal( pxPacket );
}

/* Until one fails. Each record is its number, over and over. */
static EspStatus_t prvFill( size_t uxFile, uint32_t ulCount, uint32_t * pulDone )
{
    uint32_t ulRecord[ 64 ];
    EspFile_t xFile;
    EspStatus_t eStatus = eEspDescribe( uxFile, &xFile );

    while( eStatus == eEspOk && *pulDone < ulCount )
    {
        for( size_t ux = 0; ux < 64U; ux++ )
        {
            ulRecord[ ux ] = xFile.ulRecords + *pulDone + 1U;
        }

        *pulDone += ( eStatus = eEspAppend( uxFile, ulRecord, xFile.ulRecordBytes ) ) == eEspOk;
    }

    return eStatus;
}

static void prvObey( size_t uxBytes )
{
    static EspAssociation_t xAssociations[ 20 ];
    static uint8_t ucRecord[ 256 ];
    const uint32_t * pul = pxOrder->ulNumbers;
    size_t uxRead = 0;
    EspStatus_t eStatus = eEspOk;
    union
    {
        uint32_t ul[ 4 ];
        EspFile_t xFile;
        EspSent_t xSent;
    } xResult = { { 0 } };

    switch( pxOrder->ucVerb )
    {
        case 'S':
            prvCopyWords( xAssociations, pxOrder->ucData, uxBytes / 4U );
            eStatus = eEspStart( xAssociations, uxBytes / sizeof( *xAssociations ) );
            break;

        case 'E':
            eStatus = eEspErase();
            break;

        case 'C':
            eStatus = eEspCreate( pul[ 0 ], pul[ 1 ], pul[ 2 ] );
            break;

        case 'I':
            eStatus = eEspDescribe( pul[ 0 ], &xResult.xFile );
            break;

        case 'D':
            eStatus = eEspDelete( pul[ 0 ] );
            break;

        case 'K':
            eStatus = eEspRekey( pul[ 0 ], pul[ 1 ] );
            break;

        case 'A':
            eStatus = eEspAppend( pul[ 0 ], pxOrder->ucData, uxBytes );
            xResult.ul[ 0 ] = pul[ 1 ];
            break;

        case 'F':
            eStatus = prvFill( pul[ 0 ], pul[ 1 ], xResult.ul );
            break;

        case 'R':
            uxRead = pul[ 2 ];
            eStatus = eEspRead( pul[ 0 ], pul[ 1 ], ucRecord, &uxRead );
            xResult.ul[ 0 ] = uxRead;
            break;

        case 'T':
            eStatus = eEspSend( pul[ 0 ], pul[ 1 ], pul[ 2 ], pul[ 3 ],
                                uxBytes ? pxOrder->ucData : NULL, &xResult.xSent );
            break;

        case 'U':
            xResult.ul[ 0 ] = 4U * uxTaskGetStackHighWaterMark( NULL );
            break;

#if configUSE_CHECKPOINTS == 1
        case 'P':
            if( xCheckpointTake() )
            {
                return;
            }

            break;
#endif

        default:
            abort();
    }

    prvReport( pxOrder->ucVerb, eStatus, &xResult, ucRecord, eStatus == eEspOk ? uxRead : 0U );
    boardREGISTER( QS_LINK_RECEIVED ) = 0;
}

static void prvTask( void * pvParameters )
{
    ( void ) pvParameters;

    for( ;; )
    {
        size_t uxBytes = boardREGISTER( QS_LINK_RECEIVED );

        portMEMORY_BARRIER();

        if( uxBytes >= sizeof( *pxOrder ) && pxOrder->ucMark == mainMARK )
        {
            prvObey( uxBytes - sizeof( *pxOrder ) );
        }
        else if( uxBytes != 0U )
        {
            prvReport( 'Q', eEspAnswer(), ( uint32_t[ 4 ] ){ 0 }, "", 0 );
        }
    }
}

int main( void )
{
#if configUSE_CHECKPOINTS == 1
    vCheckpointStart();
#endif
    xTaskCreate( prvTask, "node", 1024, NULL, 1, NULL );
    vTaskStartScheduler();
    return EXIT_FAILURE;
}
