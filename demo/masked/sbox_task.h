/*
 * The masked task that runs beside a service: one trial of the S-box at each tick.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef SBOX_TASK_H
#define SBOX_TASK_H

#include <stdbool.h>
#include <stdio.h>

#include "FreeRTOS.h"
#include "task.h"

#include "keccak_sbox_trial.h"

static volatile unsigned uxTrials, uxCorrect;

static inline void vSboxTask( void * pvParameters )
{
    ( void ) pvParameters;
    portTASK_USES_MASKING();

    for( ;; )
    {
        bool xCorrect = xKeccakSboxTrial( vMaskedKeccakSbox, uxTrials == 0U );

        taskENTER_CRITICAL();
        uxTrials++;
        uxCorrect += xCorrect;
        taskEXIT_CRITICAL();
        vTaskDelay( 1 );
    }
}

/* Prints the counts, and returns whether every trial was correct. */
static inline bool xReportSboxTask( void )
{
    unsigned uxAll, uxGood;

    taskENTER_CRITICAL();
    uxAll = uxTrials;
    uxGood = uxCorrect;
    taskEXIT_CRITICAL();
    printf( "masked S-box: %u of %u correct\n", uxGood, uxAll );
    return uxGood == uxAll;
}

#endif /* SBOX_TASK_H */
