/*
 * All that the service needs of the chip, as the simulated SoC has it. Another chip needs another
 * version of this file, and of ciphers/accelerated.h or else AES in software.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ESP_DEVICE_H
#define ESP_DEVICE_H

#include <stdint.h>

#include "../esp_options.h"
#include "qs_map.h"

#define deviceWORDS( uxAddress ) ( ( volatile uint32_t * ) ( uxAddress ) )

/* Out of an attacker's reach, and zero on a new device. Each byte is written whole or not at all,
 * in the order of the stores. Checkpoints have the part before. */
#define deviceVAULT       ( QS_VAULT_DATA + 192U )
#define deviceVAULT_BYTES 256U

/* 8 public bytes, drawn at random for each device. */
#define deviceSERIAL deviceWORDS( QS_VAULT_SERIAL )

/* A packet stays at deviceINBOX until its length is written. */
#define deviceINBOX    ( ( const volatile uint8_t * ) QS_LINK_IN )
#define deviceRECEIVED ( *deviceWORDS( QS_LINK_RECEIVED ) )
#define deviceOUTBOX   deviceWORDS( QS_LINK_OUT )
#define deviceSEND     ( *deviceWORDS( QS_LINK_SEND ) )

/* An append copies the file's last block, so small blocks are quick. */
#define deviceBLOCK_BYTES 512U
#define deviceBLOCKS      ( ( configESP_STORE_BYTES ) / deviceBLOCK_BYTES )

/* littlefs's block_cycles: this memory does not wear. */
#define deviceBLOCK_CYCLES ( -1 )

/* Mapped memory, in which a block counts as erased when it is all ones. */
static inline volatile uint32_t * pulDeviceBlock( uint32_t ulBlock )
{
    uint32_t ulGaps = 1U + ( ulBlock >= deviceBLOCKS / 2U );
    uint32_t ulGapBytes = ( QS_NVM_SIZE - ( configESP_STORE_BYTES ) ) / 2U;

    return deviceWORDS( QS_NVM_BASE + ulGaps * ulGapBytes + ulBlock * deviceBLOCK_BYTES );
}

#endif /* ESP_DEVICE_H */
