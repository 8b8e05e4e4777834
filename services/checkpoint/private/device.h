/*
 * All that the service needs of the chip, as the simulated SoC has it. Another chip needs another
 * version of this file, and of ciphers/accelerator.h or else AES in software.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef CHECKPOINT_DEVICE_H
#define CHECKPOINT_DEVICE_H

#include <stdint.h>

#include "FreeRTOSConfig.h"
#include "qs_map.h"

#define deviceWORDS( uxAddress ) ( ( volatile uint32_t * ) ( uxAddress ) )

/* Mapped memory of which each byte is written whole or not at all, in the order of the stores. */
#define deviceNVM       QS_NVM_BASE
#define deviceNVM_BYTES QS_NVM_SIZE

/* At the end of each half. */
#if configUSE_ESP_STORE == 1
    #include "../../esp_store/esp_options.h"
    #define deviceOTHERS_BYTES ( ( configESP_STORE_BYTES ) / 2U )
#else
    #define deviceOTHERS_BYTES 0U
#endif

/* The same, but out of an attacker's reach, and zero on a new device. */
#define deviceVAULT QS_VAULT_DATA

#define deviceKEY      deviceWORDS( QS_VAULT_KEY )    /* 32 secret bytes, this device's alone */
#define deviceSERIAL   deviceWORDS( QS_VAULT_SERIAL ) /* 8 public bytes, likewise */
#define deviceIMAGE_ID deviceWORDS( QS_IMAGE_ID )     /* 16 bytes that name the firmware */

/* The warning comes once, on this line, when the charge is below the level. */
#define deviceCHARGE        ( *deviceWORDS( QS_POWER_CHARGE ) )
#define deviceWARNING_LEVEL ( *deviceWORDS( QS_POWER_WARN_AT ) )
#define deviceWARNING_LINE  QS_POWER_LINE

/* From the linker script, aligned to 32 bytes. The C library's heap begins where main's stack
 * ends. */
extern uint32_t __variables_start[], __variables_end[];

#endif /* CHECKPOINT_DEVICE_H */
