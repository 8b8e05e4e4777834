/*
 * Writes to attested memory as each challenge's nonce directs: see Order in tests/attesting.py.
 * SPDX-License-Identifier: Apache-2.0
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "FreeRTOS.h"
#include "task.h"

#include "attest.h"
#include "board.h"
#include "sca_probe.h"

#ifndef ATTESTER
    #define ATTESTER 1
#endif
#ifndef WRITER
    #define WRITER 3
#endif

enum
{
    eTask,
    eHandler,
    eCritical,
    eSchedulerSuspended,
    eIdle,
    eWild
};

typedef struct
{
    uint32_t ulDelay; /* cycles from the beginning, or 0 */
    uint8_t ucBlocks; /* read, or 0 */
    uint8_t ucWho, ucTimes, ucHogs;
    uint8_t ucWords[ 2 ];
    char cSeal[ 16 ];
} Order_t;

attestVARIABLE __attribute__( ( aligned( 128 ) ) ) volatile uint32_t ulArena[ 5 * 32 ] = { 1 };

static volatile Order_t xOrder;
static volatile uint32_t ulStamp = 0x1000, ulRead, ulHogging, ulIdleWrites;
static TaskHandle_t xWriter, xHog;

static void prvWrite( void )
{
    ulArena[ xOrder.ucWords[ 0 ] ] = ++ulStamp;
    ulArena[ xOrder.ucWords[ 1 ] ] = ++ulStamp;
}

void vBegin( const void * pvNonce )
{
    const Order_t * pxOrder = pvNonce;

    /* The nonce of `attest` is random. As an order, it would write over the kernel's variables. */
    xOrder = memcmp( pxOrder->cSeal, "this is an order", 16 ) == 0 ? *pxOrder : ( Order_t ){ 0 };
    ulRead = 0;

    if( xOrder.ulDelay != 0U )
    {
        vBoardRaiseInterruptIn( boardIRQ_EXTERNAL, xOrder.ulDelay );
    }
}

void vBlockRead( void )
{
    if( ++ulRead == xOrder.ucBlocks && xOrder.ucTimes > 0U )
    {
        xOrder.ucTimes--;
        ulRead = 0;
        vBoardRaiseInterrupt( boardIRQ_EXTERNAL );

        /* The interrupt is taken here, and a writer of equal priority gets its turn. */
        __asm__ volatile( "nop; nop; nop; nop" );
        taskYIELD();
    }
}

void freertos_risc_v_application_interrupt_handler( uint32_t ulCause, uint32_t ulAddress )
{
    ( void ) ulAddress;

    if( ( ulCause & 31U ) == boardIRQ_LINK )
    {
        vAttestPacketFromISR();
    }
    else if( xOrder.ucWho == eHandler )
    {
        prvWrite();
    }
    else if( xOrder.ucWho == eIdle )
    {
        ulIdleWrites = 1;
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
    ( void ) ulAddress;

    if( !xAttestHandleException( ulCause ) )
    {
        printf( "not the lock's: %lx\n", ( unsigned long ) ulValue );
    }
}

void vApplicationAttestStoppedHook( TaskHandle_t xTask )
{
    puts( pcTaskGetName( xTask ) );
}

void vApplicationIdleHook( void )
{
    if( ulIdleWrites )
    {
        ulIdleWrites = 0;
        prvWrite();
    }
}

/* Between the attestation's priority and the writer's, and busy until the writer is done. */
static void prvHog( void * pvParameters )
{
    for( ( void ) pvParameters;; ulTaskNotifyTake( pdTRUE, portMAX_DELAY ) )
    {
        while( ulHogging )
        {
        }
    }
}

static void prvWriter( void * pvParameters )
{
    for( ( void ) pvParameters;; )
    {
        ulTaskNotifyTake( pdTRUE, portMAX_DELAY );

        if( ( ulHogging = xOrder.ucHogs ) )
        {
            xTaskNotifyGive( xHog );
        }

        switch( xOrder.ucWho )
        {
            case eCritical:
                taskENTER_CRITICAL();
                prvWrite();
                taskEXIT_CRITICAL();
                break;

            case eSchedulerSuspended:
                vTaskSuspendAll();
                prvWrite();
                xTaskResumeAll();
                break;

            case eWild:
                boardREGISTER( 0x70000 ) = 0;
                break;

            default:
                prvWrite();
        }

        ulHogging = 0;
    }
}

#ifdef STACK
/* So that the port's own saves reach a locked block. */
attestVARIABLE __attribute__( ( aligned( 128 ) ) ) StackType_t xStack[ 256 ];
#else
static StackType_t xStack[ 256 ];
#endif

int main( void )
{
    static StaticTask_t xTask;

#ifdef IN_MAIN
    IN_MAIN;
#endif
    vAttestStart( ATTESTER );
    xWriter = xTaskCreateStatic( prvWriter, "writer", 256, NULL, WRITER, xStack, &xTask );
    xTaskCreate( prvHog, "hog", 256, NULL, 2, &xHog );
    vTaskStartScheduler();
    return EXIT_FAILURE;
}
