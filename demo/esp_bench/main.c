/*
 * Calls the ESP store as the host orders, and reports the cycles of each call over the link.
 * scripts/quietswitch/esp/bench/device.py is the other end.
 * SPDX-License-Identifier: Apache-2.0
 */

#include <stdlib.h>

#include "FreeRTOS.h"
#include "task.h"

#include "board.h"
#include "esp_sa.h"
#include "esp_store.h"

/* The same program without the service shows what that adds. */
#ifndef WITH_STORE
    #define WITH_STORE 1
#endif

#define mainPAINT         0xa5a5a5a5UL
#define mainPAINTED_WORDS 1024
#define mainRECORD_WORDS  16

typedef struct
{
    uint32_t ulVerb, ulOne, ulOther, ulTimes;
    uint8_t ucTo[ 16 ];
} Order_t;

typedef struct
{
    uint8_t ucZero, ucStatus; /* no packet of the store's begins with 0 */
    uint32_t ulValue, ulRecord[ mainRECORD_WORDS ];
} Report_t;

static EspAssociation_t xAssociations[] = { espASSOCIATIONS };
static uint32_t ulRecord[ mainRECORD_WORDS ], ulAppended;

#define mainASSOCIATIONS ( sizeof( xAssociations ) / sizeof( *xAssociations ) )

#define mainTIMED( eCall ) \
    ( *pulCycles = ulBoardCycles(), eStatus = ( eCall ), *pulCycles = ulBoardCycles() - *pulCycles )

static inline EspStatus_t prvCall( const Order_t * pxOrder, uint32_t * pulCycles )
{
    uint32_t ulVerb = pxOrder->ulVerb, ulOne = pxOrder->ulOne, ulOther = pxOrder->ulOther;
    const uint8_t * pucTo = ulVerb == eEspModeC ? pxOrder->ucTo : NULL;
    size_t uxRoom = sizeof( ulRecord );
    EspStatus_t eStatus;

    /* So that the linker keeps the whole service. */
    __asm__ volatile( "" ::"r"( eEspErase ), "r"( eEspDescribe ), "r"( eEspDelete ),
                      "r"( eEspAnswer ), "r"( pcEspExplain ) );

    /* A record is its number, over and over. */
    ulAppended += ulVerb == '+';

    for( size_t ux = 0; ux < mainRECORD_WORDS; ux++ )
    {
        ulRecord[ ux ] = ulVerb == '+' ? ulAppended : 0U;
    }

    switch( ulVerb )
    {
        case 's':
            for( size_t ux = 0; ux < mainASSOCIATIONS; ux++ )
            {
                xAssociations[ ux ].eSuite = ( EspSuite_t ) ulOne;
            }

            mainTIMED( eEspStart( xAssociations, mainASSOCIATIONS ) );
            break;

        case 'c':
            mainTIMED( eEspCreate( 0, ulOne, ulOther ) );
            break;

        case '+':
            mainTIMED( eEspAppend( 0, ulRecord, ulOne ) );
            break;

        case 'r':
            mainTIMED( eEspRead( 0, ulOne, ulRecord, &uxRoom ) );
            break;

        case 'k':
            mainTIMED( eEspRekey( 0, ulOne ) );
            break;

        default:
            mainTIMED( eEspSend( 0, ulOne, ulOther, ( EspMode_t ) ulVerb, pucTo, NULL ) );
    }

    return eStatus;
}

static void prvReport( EspStatus_t eStatus, uint32_t ulValue )
{
    volatile Report_t * pxReport = ( Report_t * ) QS_LINK_OUT;

    configASSERT( xTaskGetTickCount() == 0U );
    pxReport->ucZero = 0;
    pxReport->ucStatus = eStatus;
    pxReport->ulValue = ulValue;

    for( size_t ux = 0; ux < mainRECORD_WORDS; ux++ )
    {
        pxReport->ulRecord[ ux ] = ulRecord[ ux ];
    }

    boardREGISTER( QS_LINK_SEND ) = sizeof( *pxReport );
}

static void prvTask( void * pvParameters )
{
    const Order_t * pxOrder = ( const Order_t * ) QS_LINK_IN;
    volatile uint32_t * pulStack;

    ( void ) pvParameters;
    __asm__ volatile( "mv %0, sp" : "=r"( pulStack ) );

    for( int i = mainPAINTED_WORDS; i > 0; i-- )
    {
        pulStack[ -i ] = mainPAINT;
    }

    for( ;; boardREGISTER( QS_LINK_RECEIVED ) = 0 )
    {
        EspStatus_t eStatus = eEspOk;

        while( boardREGISTER( QS_LINK_RECEIVED ) == 0U )
        {
        }

        portMEMORY_BARRIER();

        /* The most stack that any call has taken. */
        if( pxOrder->ulVerb == 'u' )
        {
            int iWords = mainPAINTED_WORDS;

            while( pulStack[ -iWords ] == mainPAINT )
            {
                iWords--;
            }

            prvReport( eEspOk, 4 * iWords );
            continue;
        }

        for( uint32_t ul = 0; WITH_STORE && eStatus == eEspOk && ul < pxOrder->ulTimes; ul++ )
        {
            uint32_t ulCycles;

            eStatus = prvCall( pxOrder, &ulCycles );
            prvReport( eStatus, ulCycles );
        }
    }
}

int main( void )
{
    xTaskCreate( prvTask, "bench", mainPAINTED_WORDS + 256, NULL, 1, NULL );
    vTaskStartScheduler();
    return EXIT_FAILURE;
}
