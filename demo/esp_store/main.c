/*
 * A sensor task logs beside a masked task. The node then sends its whole log, and serves any
 * requests. Each boot adds to the log. The associations come from the file esp_sa.
 * SPDX-License-Identifier: Apache-2.0
 */

#include <stdio.h>
#include <stdlib.h>

#include "FreeRTOS.h"
#include "task.h"

#include "esp_sa.h"
#include "esp_store.h"
#include "sbox_task.h"

/* eEspGcm or eEspCtrXcbc. Modes B and C need the second. */
#ifndef SUITE
    #define SUITE eEspGcm
#endif
#ifndef MODE
    #define MODE eEspModeD
#endif
#ifndef READINGS
    #define READINGS 12
#endif

#define mainLOG          0
#define mainLOG_SPI      ( ( SUITE ) == eEspGcm ? 1U : 2U )
#define mainRECORD_BYTES 54
#define mainLISTEN_TICKS 5

static const EspAssociation_t xAssociations[] = { espASSOCIATIONS };

/* fd00:5153::2 */
static const uint8_t ucOtherHost[ 16 ] = { 0xfd, 0x00, 0x51, 0x53, [15] = 2 };

static TaskHandle_t xSensor;
static unsigned uxFailures;

void freertos_risc_v_application_interrupt_handler( uint32_t ulCause, uint32_t ulAddress )
{
    BaseType_t xSwitch = pdFALSE;

    ( void ) ulAddress;

    if( ( ulCause & 31U ) == boardIRQ_LINK )
    {
        vTaskNotifyGiveFromISR( xSensor, &xSwitch );
    }

    portYIELD_FROM_ISR( xSwitch );
}

static bool prvSucceeds( const char * pcWhat, EspStatus_t eStatus )
{
    if( eStatus != eEspOk )
    {
        printf( "%s: %s\n", pcWhat, pcEspExplain( eStatus ) );
        uxFailures++;
    }

    return eStatus == eEspOk;
}

/* A log from an earlier boot may have the other suite. */
static bool prvOpenLog( EspFile_t * pxLog )
{
    EspStatus_t eStatus =
        eEspStart( xAssociations, sizeof( xAssociations ) / sizeof( *xAssociations ) );

    if( eStatus == eEspOk && eEspDescribe( mainLOG, pxLog ) == eEspNoFile )
    {
        eStatus = eEspCreate( mainLOG, mainLOG_SPI, mainRECORD_BYTES );
    }

    return prvSucceeds( "open", eStatus ) &&
           prvSucceeds( "open", eEspDescribe( mainLOG, pxLog ) ) &&
           ( pxLog->ulSpi == mainLOG_SPI ||
             prvSucceeds( "re-key", eEspRekey( mainLOG, mainLOG_SPI ) ) );
}

static void prvLog( uint32_t ulNumber )
{
    char cRecord[ mainRECORD_BYTES + 1 ];

    for( int iLeft = READINGS; iLeft > 0; iLeft-- )
    {
        unsigned uxTenths = 200U + ulBoardRandom() % 50U;
        int iBytes = snprintf( cRecord, sizeof( cRecord ), "reading %u at tick %u: %u.%u C",
                               ( unsigned ) ++ulNumber, ( unsigned ) xTaskGetTickCount(),
                               uxTenths / 10U, uxTenths % 10U );

        if( !prvSucceeds( "append", eEspAppend( mainLOG, cRecord, iBytes ) ) )
        {
            return;
        }

        printf( "logged %s\n", cRecord );
        vTaskDelay( 1 );
    }
}

static void prvSensorTask( void * pvParameters )
{
    EspFile_t xLog;
    EspSent_t xSent;

    ( void ) pvParameters;

    if( prvOpenLog( &xLog ) )
    {
        prvLog( xLog.ulRecords );
        prvSucceeds( "send", eEspSend( mainLOG, 1, espTO_THE_END, MODE,
                                       ( MODE ) == eEspModeC ? ucOtherHost : NULL, &xSent ) );
        printf( "sent %u records in mode %c\n", ( unsigned ) xSent.ulSent, MODE );
    }

    vBoardEnableInterrupt( boardIRQ_LINK );

    while( ulTaskNotifyTake( pdTRUE, mainLISTEN_TICKS ) != 0U )
    {
        ( void ) eEspAnswer();
    }

    exit( xReportSboxTask() && uxFailures == 0U ? EXIT_SUCCESS : EXIT_FAILURE );
}

int main( void )
{
    xTaskCreate( prvSensorTask, "sensor", 768, NULL, 1, &xSensor );
    xTaskCreate( vSboxTask, "masked", 256, NULL, 1, NULL );
    vTaskStartScheduler();
    return EXIT_FAILURE;
}
