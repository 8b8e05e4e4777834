/*
 * Attestation: a MAC over memory as it was at one instant, while tasks keep running.
 * docs/attestation.md is the manual.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ATTEST_H
#define ATTEST_H

#include "FreeRTOS.h"
#include "task.h"

#include "attest_options.h"

#ifndef attestIN_USE
    #error "QuietSwitch: set configUSE_ATTESTATION to 1."
#endif
#ifndef portSCA_DUMMY_OPS
    #error "QuietSwitch: attestation needs QuietSwitch's port."
#endif

/* Code and constants can be attested, and variables with this attribute. Any other RAM may hold
 * shares or the key. */
#define attestVARIABLE __attribute__( ( section( ".attested" ) ) )

#ifdef __cplusplus
extern "C"
{
#endif

    /* Creates the task that answers challenges, and a helper of the highest priority. */
    void vAttestStart( UBaseType_t uxPriority );

    /* The interrupt handler calls this when a packet has arrived. */
    void vAttestPacketFromISR( void );

    /* The exception handler calls this first. pdTRUE: it was a store to a locked block, and the
     * handler must just return. */
    BaseType_t xAttestHandleException( uint32_t ulCause );

    /* Optional, under attestSTOP_WRITER. The helper has suspended this task before its store. It
     * runs in that helper, on a small stack, and must not block. */
    void vApplicationAttestStoppedHook( TaskHandle_t xWriter );

#ifdef __cplusplus
}
#endif

#endif /* ATTEST_H */
