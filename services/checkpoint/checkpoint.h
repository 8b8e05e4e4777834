/*
 * Checkpoints: a FreeRTOS application goes on after a power cut, from a state that cannot be forged
 * or replayed and, by default, not read. docs/checkpoints.md is the manual.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef CHECKPOINT_H
#define CHECKPOINT_H

#include <stddef.h>

#include "FreeRTOS.h"

#include "checkpoint_options.h"

#ifndef checkpointIN_USE
    #error "QuietSwitch: set configUSE_CHECKPOINTS to 1."
#endif
#ifndef portSCA_DUMMY_OPS
    #error "QuietSwitch: checkpoints need QuietSwitch's port."
#endif

#ifdef __cplusplus
extern "C"
{
#endif

    typedef enum
    {
        eCheckpointOtherFirmware = 1, /* by the vault's own record, so no attacker can feign it */
        eCheckpointOtherDevice,
        eCheckpointOlder,
        eCheckpointSwapped,
        eCheckpointErased,
        eCheckpointDamaged,
        eCheckpointLaterFormat,
        eCheckpointSpent /* see configCHECKPOINT_MOST_RESTORES */
    } CheckpointRefusal_t;

    /* The service's note of some shares or masks. Its members are private. */
    typedef struct CheckpointEntry
    {
        struct CheckpointEntry * pxNext;
        uint32_t * pulWords;
        size_t uxWords, uxCount;
    } CheckpointEntry_t;

    /* Call it first in main. With a checkpoint, the application goes on from there and the call
     * does not return. On a new device it returns, and the first checkpoint is taken as the
     * scheduler starts. If the memory is refused, the firmware stops as for a fault of the port. */
    void vCheckpointStart( void );

    /* From a task. Returns pdFALSE at first, and pdTRUE whenever a restore comes back here. */
    BaseType_t xCheckpointTake( void );

    /* The interrupt handler calls this for the power-fail warning. */
    void vCheckpointWarningFromISR( void );

    /* No checkpoint is taken between these two, which nest. Other tasks still run, but one at a
     * time has the hold: it is a mutex. */
    void vCheckpointHold( void );
    void vCheckpointRelease( void );

    /* Each restore shares this secret anew, or draws these masks anew. Use them under the hold. The
     * arguments are those of the marks in sca_probe.h, in whole words. Entry and data must last. */
    void vCheckpointRenewShares( CheckpointEntry_t * pxEntry,
                                 uint32_t * pulShares,
                                 size_t uxCount,
                                 size_t uxBytesPerShare );
    void vCheckpointRenewRandom( CheckpointEntry_t * pxEntry, uint32_t * pulData, size_t uxBytes );

    /* Optional, for peripherals, and called with interrupts masked. The first copies their state
     * into variables. The second follows each checkpoint, and each restore with pdTRUE. */
    void vApplicationCheckpointSaveHook( void );
    void vApplicationCheckpointResumeHook( BaseType_t xRestored );

    /* Optional. Returns pdTRUE to start as a new device would, and so to give up the old state. */
    BaseType_t xApplicationCheckpointRefusedHook( CheckpointRefusal_t eCause );

#ifdef __cplusplus
}
#endif

#endif /* CHECKPOINT_H */
