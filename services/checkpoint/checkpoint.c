/*
 * Checkpoints of a whole FreeRTOS application. When a task takes one, the port has saved every
 * other task in RAM. So RAM, a few registers and the timer are all that there is to keep.
 * SPDX-License-Identifier: Apache-2.0
 */

#include <unistd.h>

#include "FreeRTOS.h"
#include "semphr.h"
#include "task.h"

#include "../common/service.h"
#include "checkpoint.h"
#include "private/device.h"
#include "private/store.h"

#if configUSE_MUTEXES != 1 || configUSE_RECURSIVE_MUTEXES != 1 || configUSE_TASK_NOTIFICATIONS != 1
    #error \
        "QuietSwitch: checkpoints need configUSE_MUTEXES, configUSE_RECURSIVE_MUTEXES and configUSE_TASK_NOTIFICATIONS, each as 1."
#endif

#pragma weak vApplicationCheckpointSaveHook
#pragma weak vApplicationCheckpointResumeHook
#pragma weak xApplicationCheckpointRefusedHook

#define checkpointASIDE_BYTES 4096U
#define checkpointTASK_WORDS  ( ( configMINIMAL_STACK_SIZE ) + 48U )
#define checkpointREGIONS     3U

#define checkpointROUND_DOWN( pv ) ( ( uintptr_t ) ( pv ) & -( uintptr_t ) checkpointUNIT )

extern int iCheckpointCallAside( int ( *pxFunction )( void ), void * pvStackTop );
extern void * sbrk( ptrdiff_t xIncrement );

/* The ciphers' stack, and so the one part of RAM with the key in it. No checkpoint holds it. */
static __attribute__( ( aligned( checkpointUNIT ),
                        section( ".noinit" ) ) ) uint8_t ucAside[ checkpointASIDE_BYTES ];

static uintptr_t uxMainStack;
static TaskHandle_t xService;
static SemaphoreHandle_t xHold;
static UBaseType_t uxHolds;

#include "private/processor.h"
#include "private/renew.h"

static CheckpointRegion_t prvRegion( uintptr_t uxStart, uintptr_t uxEnd )
{
    return ( CheckpointRegion_t ){ ( uint32_t * ) uxStart, uxEnd - uxStart };
}

/* The variables on either side of ucAside; then what main has on its stack, and malloc's heap. */
static void prvListRegions( CheckpointRegion_t * pxRegions )
{
    uintptr_t uxAside = ( uintptr_t ) ucAside;
    uintptr_t uxBreak = ( uintptr_t ) sbrk( 0 );

    pxRegions[ 0 ] = prvRegion( ( uintptr_t ) __variables_start, uxAside );
    pxRegions[ 1 ] = prvRegion( uxAside + sizeof( ucAside ), ( uintptr_t ) __variables_end );
    pxRegions[ 2 ] = prvRegion( uxMainStack, checkpointROUND_DOWN( uxBreak + checkpointUNIT - 1 ) );
}

static int prvSeal( void )
{
    CheckpointRegion_t xRegions[ checkpointREGIONS ];

    prvListRegions( xRegions );
    return iCheckpointSeal( xRegions, checkpointREGIONS );
}

static int prvOpen( void )
{
    CheckpointRegion_t xRegions[ checkpointREGIONS ];
    int iResult;

    prvListRegions( xRegions );
    iResult = iCheckpointOpen( xRegions, checkpointREGIONS );

    /* There is no caller left to return to. */
    if( iResult == checkpointUNSTEADY )
    {
        prvStop( "checkpoint refused: the memory changed while it was read" );
    }

    return iResult;
}

static int prvAside( int ( *pxFunction )( void ) )
{
    return iCheckpointCallAside( pxFunction, ucAside + sizeof( ucAside ) );
}

static void prvResume( BaseType_t xRestored )
{
    if( vApplicationCheckpointResumeHook != NULL )
    {
        vApplicationCheckpointResumeHook( xRestored );
    }
}

/* Returns pdTRUE if a restore has come back here instead. */
static BaseType_t prvTry( void )
{
    int iResult;

    if( vApplicationCheckpointSaveHook != NULL )
    {
        vApplicationCheckpointSaveHook();
    }

    prvSaveProcessor();
    iResult = prvAside( prvSeal );

    if( iResult == checkpointTOO_LARGE )
    {
        prvStop( deviceOTHERS_BYTES == 0U
                     ? "the application's state does not fit half of the non-volatile memory"
                     : "the application's state does not fit beside configESP_STORE_BYTES" );
    }

    if( iResult == checkpointOPENED )
    {
        prvRestoreProcessor();
    }

    prvResume( iResult == checkpointOPENED );
    return iResult == checkpointOPENED;
}

/* Work that no checkpoint could follow would only be done again after the cut, so none is begun. */
static void prvWatchCharge( uint32_t ulCost )
{
    uint32_t ulLevel = ulCost + ulCost / 8U + ( configCHECKPOINT_MARGIN );

    while( deviceCHARGE < ulLevel )
    {
    }

    deviceWARNING_LEVEL = ulLevel;
}

BaseType_t xCheckpointTake( void )
{
    BaseType_t xRestored = pdFALSE;
    uint32_t ulBefore, ulAfter;

    /* The hold lies within the critical section, so that no task can delete this one under it. */
    taskENTER_CRITICAL();
    vCheckpointHold();

    if( uxHolds > 1U )
    {
        prvStop( "xCheckpointTake was called under vCheckpointHold" );
    }

    /* A restore ends with a new checkpoint: of the renewed shares, and under the next count. */
    for( ulBefore = deviceCHARGE; prvTry(); ulBefore = deviceCHARGE )
    {
        xRestored = pdTRUE;
        prvRenew();
    }

    ulAfter = deviceCHARGE;
    prvWatchCharge( ulBefore > ulAfter ? ulBefore - ulAfter : 0U );
    vCheckpointRelease();

    /* The port draws the mask for a task's next save as it resumes the task. Every other task is
     * yet to be resumed. This one spends its old mask here, on registers that hold no share. */
    if( xRestored )
    {
        taskYIELD();
    }

    taskEXIT_CRITICAL();
    return xRestored;
}

void vCheckpointHold( void )
{
    if( xHold == NULL || !prvIsInTask() )
    {
        prvStop( "only a task takes or holds checkpoints, and only after vCheckpointStart" );
    }

    while( xSemaphoreTakeRecursive( xHold, portMAX_DELAY ) != pdPASS )
    {
    }

    uxHolds++;
}

void vCheckpointRelease( void )
{
    if( uxHolds-- == 0U || xSemaphoreGiveRecursive( xHold ) != pdPASS )
    {
        prvStop( "vCheckpointRelease was called without the hold" );
    }
}

void vCheckpointWarningFromISR( void )
{
    /* The kernel would not switch away from a task of the same priority. */
    vTaskNotifyGiveFromISR( xService, NULL );
    portYIELD_FROM_ISR( pdTRUE );
}

static void prvService( void * pvParameters )
{
    ( void ) pvParameters;
    __asm__ volatile( "csrs mie, %0" ::"r"( 1UL << deviceWARNING_LINE ) );

    for( ;; )
    {
        ( void ) xCheckpointTake();

        while( ulTaskNotifyTake( pdTRUE, portMAX_DELAY ) == 0U )
        {
        }
    }
}

static void prvCreateService( void )
{
#if configSUPPORT_STATIC_ALLOCATION == 1
    static StaticSemaphore_t xMutex;

    xHold = xSemaphoreCreateRecursiveMutexStatic( &xMutex );
#else
    xHold = xSemaphoreCreateRecursiveMutex();
#endif
    serviceCREATE_TASK( xService, prvService, "checkpoint", checkpointTASK_WORDS,
                        configMAX_PRIORITIES - 1 );

    if( xHold == NULL || xService == NULL )
    {
        prvStop( "configTOTAL_HEAP_SIZE is too small for the checkpoint task" );
    }
}

static void prvRefuse( CheckpointRefusal_t eCause )
{
    static const char * const pcCauses[] = {
        [eCheckpointOtherFirmware] = "checkpoint refused: it is another firmware's",
        [eCheckpointOtherDevice] = "checkpoint refused: it is another device's",
        [eCheckpointOlder] = "checkpoint refused: it is older than the last one taken",
        [eCheckpointSwapped] = "checkpoint refused: the two slots have been swapped",
        [eCheckpointErased] = "checkpoint refused: the memory is erased, but the device is not new",
        [eCheckpointDamaged] = "checkpoint refused: it has been changed or damaged",
        [eCheckpointLaterFormat] = "checkpoint refused: it is of a later format",
        [eCheckpointSpent] = "checkpoint refused: too many restores of it were cut short",
    };

    if( xApplicationCheckpointRefusedHook == NULL || !xApplicationCheckpointRefusedHook( eCause ) )
    {
        prvStop( pcCauses[ eCause ] );
    }
}

/* Inlined, its frame would be main's, and main's variables would lie below uxMainStack. */
__attribute__( ( noinline ) ) void vCheckpointStart( void )
{
    uintptr_t uxStart = ( uintptr_t ) __variables_start, uxEnd = ( uintptr_t ) __variables_end;
    int iResult;

    if( xHold != NULL || uxTaskGetNumberOfTasks() != 0U )
    {
        prvStop( "vCheckpointStart is called once, and before any task is created" );
    }

    if( ( uxStart | uxEnd ) % checkpointUNIT != 0U ||
        ( uintptr_t ) ucAside - uxStart >= uxEnd - uxStart )
    {
        prvStop( "__variables_start and __variables_end must be 32-byte aligned, around .noinit" );
    }

#ifdef configSCA_GET_RANDOM
    /* A generator with its state in RAM would give the same masks after each restore. */
    if( vApplicationCheckpointResumeHook == NULL )
    {
        prvStop( "with configSCA_GET_RANDOM, vApplicationCheckpointResumeHook must seed it anew" );
    }
#endif

    portDISABLE_INTERRUPTS();
    uxMainStack = checkpointROUND_DOWN( __builtin_frame_address( 0 ) );
    iResult = prvAside( prvOpen );

    if( iResult != checkpointEMPTY )
    {
        prvRefuse( ( CheckpointRefusal_t ) iResult );
    }

    prvCreateService();
}
