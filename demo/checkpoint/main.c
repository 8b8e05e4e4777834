/*
 * Two tasks that finish across power cuts. One counts the steps of Collatz sequences, and sends its
 * sums through a queue. The other folds them into a masked state, with the masked S-box.
 * SPDX-License-Identifier: Apache-2.0
 */

#include <stdio.h>
#include <stdlib.h>

#include "FreeRTOS.h"
#include "queue.h"
#include "task.h"

#include "checkpoint.h"
#include "keccak_sbox.h"
#include "sca_ops.h"
#include "sca_probe.h"
#include "sharing.h"

#ifndef BATCHES
    #define BATCHES 120
#endif

#define mainNUMBERS_IN_BATCH 32U

/* For cuts that come without a warning. */
#define mainBATCHES_IN_CHECKPOINT 20U

static QueueHandle_t xSums;
static uint32_t ulShares[ sboxSHARES * sboxLANES ];

void freertos_risc_v_application_interrupt_handler( uint32_t ulCause, uint32_t ulAddress )
{
    ( void ) ulAddress;

    if( ( ulCause & 31U ) == boardIRQ_POWER )
    {
        vCheckpointWarningFromISR();
    }
}

static uint32_t prvSteps( uint32_t ulNumber )
{
    uint32_t ulSteps = 0;

    for( ; ulNumber != 1U; ulSteps++ )
    {
        ulNumber = ulNumber % 2U ? 3U * ulNumber + 1U : ulNumber / 2U;
    }

    return ulSteps;
}

static void prvCountingTask( void * pvParameters )
{
    ( void ) pvParameters;

    for( uint32_t ulBatch = 0; ulBatch < BATCHES; ulBatch++ )
    {
        uint32_t ulSum = 0;

        for( uint32_t ul = 1; ul <= mainNUMBERS_IN_BATCH; ul++ )
        {
            ulSum = 31U * ulSum + prvSteps( ulBatch * mainNUMBERS_IN_BATCH + ul );
        }

        xQueueSend( xSums, &ulSum, portMAX_DELAY );

        if( ( ulBatch + 1U ) % mainBATCHES_IN_CHECKPOINT == 0U )
        {
            xCheckpointTake();
        }
    }

    vTaskDelete( NULL );
}

/* Under the hold, so no checkpoint has a step half done, with masks that a restore would replay. */
static void prvFold( uint32_t ulBatch, uint32_t ulSum )
{
    static uint32_t ulMasks[ sboxMASKS ];

    vCheckpointHold();
    vFillRandom( ulMasks, sboxMASKS );

    if( ulBatch == 0U )
    {
        vScaMarkShares( ulShares, sboxSHARES, sizeof( ulShares ) / sboxSHARES );
        vScaMarkRandom( ulMasks, sizeof( ulMasks ) );
        vScaBegin();
    }

    scaXOR( ulShares[ ulBatch % sboxLANES ], ulShares[ ulBatch % sboxLANES ], ulSum );
    vMaskedKeccakSbox( ulShares, ulMasks );

    if( ulBatch == 0U )
    {
        vScaEnd();
    }

    vCheckpointRelease();
}

static void prvMaskedTask( void * pvParameters )
{
    uint32_t ulState[ sboxLANES ], ulResult = 0, ulSum;

    ( void ) pvParameters;
    portTASK_USES_MASKING();

    for( uint32_t ulBatch = 0; ulBatch < BATCHES; ulBatch++ )
    {
        xQueueReceive( xSums, &ulSum, portMAX_DELAY );
        prvFold( ulBatch, ulSum );
    }

    /* A restore in mid-line would print only the rest of it. */
    vCheckpointHold();
    vUnshare( ulState, ulShares, sboxSHARES, sboxLANES );

    for( size_t ux = 0; ux < sboxLANES; ux++ )
    {
        ulResult = 31U * ulResult + ulState[ ux ];
    }

    printf( "result: %08lx\n", ( unsigned long ) ulResult );
    exit( EXIT_SUCCESS );
}

int main( void )
{
    static const uint32_t ulKey[ sboxLANES ] = { 0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344,
                                                 0xa4093822 };
    static CheckpointEntry_t xEntry;

    vCheckpointStart();
    puts( "starting on a new device" );

    vShare( ulShares, ulKey, sboxSHARES, sboxLANES );
    vCheckpointRenewShares( &xEntry, ulShares, sboxSHARES, sizeof( ulKey ) );

    xSums = xQueueCreate( 4, sizeof( uint32_t ) );
    xTaskCreate( prvMaskedTask, "masked", 2 * configMINIMAL_STACK_SIZE, NULL, 1, NULL );
    xTaskCreate( prvCountingTask, "counting", configMINIMAL_STACK_SIZE, NULL, 1, NULL );
    vTaskStartScheduler();
    return EXIT_FAILURE;
}
