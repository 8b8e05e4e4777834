/*
 * A periodic task and a masked task run on while the device is attested. With -D MARKER=..., a
 * third plays malware: it plants a pattern in attested memory, and tries to hide it from the
 * measurement. SPDX-License-Identifier: Apache-2.0
 */

#include <stdio.h>
#include <stdlib.h>

#include "FreeRTOS.h"
#include "task.h"

#include "attest.h"
#include "sbox_task.h"

#define MARKER_NONE   1
#define MARKER_STAYS  2
#define MARKER_MOVES  3 /* into a block that has been read */
#define MARKER_ERASES 4 /* before its block is read */

#ifndef MARKER
    #define MARKER MARKER_NONE
#endif
#if MARKER < MARKER_NONE || MARKER > MARKER_ERASES
    #error "MARKER is MARKER_NONE, MARKER_STAYS, MARKER_MOVES or MARKER_ERASES."
#endif

#define mainPATTERN 0xbadc0de5UL
#define mainBLOCKS  4
#define mainPERIODS 100U

/* A period is two ticks. Its work must be done this many cycles after it begins. */
#define mainPERIOD_TICKS  2U
#define mainPERIOD_CYCLES ( mainPERIOD_TICKS * configCPU_CLOCK_HZ / configTICK_RATE_HZ )
#ifndef DEADLINE
    #define DEADLINE 2500U
#endif

enum
{
    eAttestPriority = 1,
    eMarkerPriority,
    ePeriodicPriority
};

attestVARIABLE __attribute__( ( aligned( configATTEST_BLOCK_BYTES ) ) ) volatile uint32_t
    ulArena[ mainBLOCKS ][ configATTEST_BLOCK_BYTES / 4 ];

static TaskHandle_t xMarker;
static volatile int iMeasuringNow;

void freertos_risc_v_application_interrupt_handler( uint32_t ulCause, uint32_t ulAddress )
{
    ( void ) ulAddress;

    if( ( ulCause & 31U ) == boardIRQ_LINK )
    {
        vAttestPacketFromISR();
    }
}

void freertos_risc_v_application_exception_handler( uint32_t ulCause,
                                                    uint32_t ulAddress,
                                                    uint32_t ulValue )
{
    if( !xAttestHandleException( ulCause ) )
    {
        vApplicationPortFaultHook( "unhandled trap", ulCause, ulAddress, ulValue );
        abort();
    }
}

void vMeasuring( int iMeasuring )
{
    iMeasuringNow = iMeasuring;
}

void vBlockRead( unsigned uxStart )
{
    if( xMarker != NULL && uxStart == ( uintptr_t ) ulArena[ 1 ] )
    {
        xTaskNotifyGive( xMarker );
    }
}

static void prvMarkerTask( void * pvParameters )
{
    ( void ) pvParameters;
    ulArena[ mainBLOCKS - 1 ][ 0 ] = mainPATTERN;
    ulTaskNotifyTake( pdTRUE, portMAX_DELAY );

    if( MARKER == MARKER_MOVES )
    {
        ulArena[ 0 ][ 0 ] = mainPATTERN;
    }

    if( MARKER != MARKER_STAYS )
    {
        ulArena[ mainBLOCKS - 1 ][ 0 ] = 0;
    }

    vTaskSuspend( NULL );
}

static void prvPeriodicTask( void * pvParameters )
{
    static volatile uint32_t ulSamples[ 16 ];
    TickType_t xLast = 0;
    uint32_t ulDue = boardREGISTER( QS_MTIMECMP ) - mainPERIOD_CYCLES / mainPERIOD_TICKS;
    unsigned uxPeriods = 0, uxMissed = 0;

    ( void ) pvParameters;

    while( uxPeriods < mainPERIODS || iMeasuringNow )
    {
        xTaskDelayUntil( &xLast, mainPERIOD_TICKS );
        ulSamples[ uxPeriods++ % 16U ] = ulBoardCycles();
        ulDue += mainPERIOD_CYCLES;
        uxMissed += boardREGISTER( QS_MTIME ) - ulDue > DEADLINE;
    }

    ( void ) ulSamples;
    printf( "periodic: missed %u of %u deadlines\n", uxMissed, uxPeriods );
    exit( xReportSboxTask() && uxMissed == 0U ? EXIT_SUCCESS : EXIT_FAILURE );
}

int main( void )
{
#ifndef ATTEST_PRIORITY
    #define ATTEST_PRIORITY eAttestPriority
#endif
    vAttestStart( ATTEST_PRIORITY );
    xTaskCreate( prvPeriodicTask, "periodic", 256, NULL, ePeriodicPriority, NULL );
    xTaskCreate( vSboxTask, "masked", 256, NULL, eAttestPriority, NULL );

    if( MARKER != MARKER_NONE )
    {
        xTaskCreate( prvMarkerTask, "marker", 256, NULL, eMarkerPriority, &xMarker );
    }

    vTaskStartScheduler();
    return EXIT_FAILURE;
}
