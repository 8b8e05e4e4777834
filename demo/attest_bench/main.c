/*
 * Answers the challenge that waits at boot, and prints two counts of cycles: of the answer, and of
 * the store that an external interrupt asks for meanwhile.
 * SPDX-License-Identifier: Apache-2.0
 */

#include <stdio.h>
#include <stdlib.h>

#include "FreeRTOS.h"
#include "task.h"

#include "attest.h"
#include "board.h"

/* The nonce begins with the address to store to. */
#define mainTARGET ( *( volatile uint32_t * volatile * ) ( QS_LINK_IN + 8 ) )

enum
{
    eAttestPriority = 1,
    eWriterPriority
};

attestVARIABLE __attribute__( (
    aligned( configATTEST_BLOCK_BYTES ) ) ) uint32_t ulArena[ configATTEST_COPY_BYTES / 4 ];

static TaskHandle_t xWriter;
static volatile uint32_t ulBegan, ulAnswerCycles, ulStoreCycles;

void vBegin( void )
{
    ulBegan = ulBoardCycles();
}

void vEnd( void )
{
    ulAnswerCycles = ulBoardCycles() - ulBegan;
}

void freertos_risc_v_application_interrupt_handler( uint32_t ulCause, uint32_t ulAddress )
{
    ( void ) ulAddress;

    if( ( ulCause & 31U ) == boardIRQ_LINK )
    {
        vAttestPacketFromISR();
    }
    else
    {
        vTaskNotifyGiveFromISR( xWriter, NULL );
        portYIELD_FROM_ISR( pdTRUE );
    }
}

void freertos_risc_v_application_exception_handler( uint32_t ulCause,
                                                    uint32_t ulAddress,
                                                    uint32_t ulValue )
{
    ( void ) ulAddress, ( void ) ulValue;

    if( !xAttestHandleException( ulCause ) )
    {
        abort();
    }
}

/* It stores what is already there. The locks cannot tell, and there is one right answer. */
static void prvWriter( void * pvParameters )
{
    volatile uint32_t * pulTarget;
    uint32_t ulValue, ulBefore;

    ( void ) pvParameters;
    ulTaskNotifyTake( pdTRUE, portMAX_DELAY );
    pulTarget = mainTARGET;
    ulValue = *pulTarget;
    ulBefore = ulBoardCycles();
    *pulTarget = ulValue;
    ulStoreCycles = ulBoardCycles() - ulBefore;
    vTaskSuspend( NULL );
}

/* A stalled writer stays ready, so the idle task runs only when all is done. */
void vApplicationIdleHook( void )
{
    printf( "%lu %lu\n", ( unsigned long ) ulAnswerCycles, ( unsigned long ) ulStoreCycles );
    exit( EXIT_SUCCESS );
}

int main( void )
{
    /* Nothing else names the arena, and the linker must keep it. */
    __asm__ volatile( "" ::"r"( ulArena ) );
    vAttestStart( eAttestPriority );
    xTaskCreate( prvWriter, "writer", 256, NULL, eWriterPriority, &xWriter );
    vTaskStartScheduler();
    return EXIT_FAILURE;
}
